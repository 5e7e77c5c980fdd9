"""Sections as HTML. All text goes through Jinja's escaping."""

import base64
import io
import re
from collections.abc import Sequence
from importlib.metadata import distribution

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from bnqa.formats.typeset import Figure, Table
from bnqa.release.report.published import PAPER
from bnqa.release.report.run import Run
from bnqa.release.report.sections import Section
from bnqa.text.languages import language

# The Bengali block, the dandas that it shares with Devanagari, and the joiners.
_LETTER = "\u0980-\u09ff\u0964\u0965\u200c\u200d"
_BANGLA = re.compile(rf"([\u0980-\u09ff](?:[{_LETTER}\s,?!-]*[{_LETTER}])?)")
_NUMBER = re.compile(r"(under )?-?\d[\d,.e%() -]*|none|-|True|False|")
_LONGEST_TEXT = 600
FONT = "fontpkg_hind_siliguri/files/HindSiliguri-Regular.ttf"
_FONT_SLOT = "<!-- font -->"


def render(run: Run, sections: Sequence[Section]) -> str:
    templates = Environment(
        loader=PackageLoader(__package__, "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {"marked": marked, "shortened": _shortened, "numeric_columns": _numeric_columns}
    templates.globals |= {"kind": lambda block: type(block).__name__, "PAPER": PAPER}
    page = templates.get_template("page.html").render(
        run=run, sections=sections, language=language(run.params.language)
    )
    return page.replace(_FONT_SLOT, _font_face(page), 1)


def marked(text: str) -> Markup:
    """Tell the browser which stretches are Bangla, for its choice of font and for screen readers."""
    parts = _BANGLA.split(text)
    bangla = Markup('<span lang="bn">{}</span>')
    return Markup().join(bangla.format(part) if at % 2 else escape(part) for at, part in enumerate(parts))


def _shortened(text: str) -> str:
    if len(text) <= _LONGEST_TEXT:
        return text
    start = text[:_LONGEST_TEXT].rsplit(" ", 1)[0]
    return f"{start} … [{len(text) - len(start):,} more characters]"


def _numeric_columns(table: Table) -> list[bool]:
    return [
        at > 0
        and all(isinstance(row[at], Figure) or bool(_NUMBER.fullmatch(str(row[at]))) for row in table.rows)
        for at in range(len(table.header))
    ]


def _font_face(page: str) -> str:
    """Bangla's letters and conjuncts, for a reader whose machine has none."""
    if not _BANGLA.search(page):
        return ""
    from fontTools import subset
    from fontTools.ttLib import TTFont

    font = TTFont(distribution("fontpkg-hind-siliguri").locate_file(FONT), recalcTimestamp=False)
    # The name table holds the copyright notice and the licence, which must stay with the font.
    subsetter = subset.Subsetter(subset.Options(layout_features=["*"], name_IDs=["*"], hinting=False))
    # Not only the page's letters: a browser draws some signs from parts that the text never holds.
    subsetter.populate(unicodes=subset.parse_unicodes("0964-0965, 0980-09FF, 200C-200D, 25CC"))
    subsetter.subset(font)
    font.flavor = "woff"
    font.save(file := io.BytesIO())
    address = f"data:font/woff;base64,{base64.b64encode(file.getvalue()).decode()}"
    return f'<style>@font-face {{ font-family: "Embedded Bangla"; src: url({address}); }}</style>'
