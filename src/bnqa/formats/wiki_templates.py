"""The wiki templates that put words into a sentence. All others are boxes, notices or citations."""

import re
from collections.abc import Callable

GAP = "\ufffc"  # Stands for what plain text cannot show, so that curation can drop the sentence around it.

_RANGES = {"-": "–", "–": "–", "to": "–", "and": "–", "x": " × ", "by": " × ", "থেকে": " থেকে "}
_UNITS = {"km2": "km²", "m2": "m²", "m3": "m³", "sqmi": "sq mi", "C": "°C", "F": "°F"}
_NAME = re.compile(r"[^|:]*")
_NAMED_ARGUMENT = re.compile(r"[^=]{1,30}=")
_SIGNS = {
    "ndash": "–",
    "mdash": "—",
    "snd": " – ",
    "spaced ndash": " – ",
    "nbsp": " ",
    "'": "&#39;",
    "=": "=",
}


def _measure(arguments: list[str]) -> str:
    """The amount and its unit, without the conversion."""
    amount, *rest = arguments
    if len(rest) > 2 and rest[0] in _RANGES:
        amount, rest = amount + _RANGES[rest[0]] + rest[1], rest[2:]
    return f"{amount} {_UNITS.get(rest[0], rest[0])}" if rest else amount


_RENDERERS: list[tuple[str, Callable[[list[str]], str]]] = [
    ("convert,cvt,রূপান্তর", _measure),
    ("lang,transl,transliteration,ভাষা", lambda arguments: arguments[-1]),
    (
        "nowrap,nobr,small,big,abbr,formatnum,nihongo,ill,interlanguage link,flag,পতাকা,ছোট,নোর্যাপ",
        lambda arguments: arguments[0],
    ),
    ("frac,sfrac,ভগ্নাংশ", lambda parts: f"{' '.join(parts[:-1]) or 1}/{parts[-1]}"),
    ("chem", "".join),
    # What these show depends on the wiki's own code, or on today's date.
    (
        "math,mvar,val,e,#expr,as of,age,circa,coord,inflation,us$,usd,bdt,inr,currentyear,numberofarticles,"
        "birth date,death date,birth date and age,death date and age,start date,"
        "জন্ম তারিখ,মৃত্যু তারিখ,জন্ম তারিখ ও ব\u09dfস,জন্ম তারিখ ও বয\u09bcস,স্থানাঙ্ক",
        lambda _: GAP,
    ),
]
_RENDERER_BY_NAME = {name: render for names, render in _RENDERERS for name in names.split(",")}


def render_template(inner: str) -> str:
    """The text for what stands between {{ and }}."""
    name = _NAME.match(inner)[0]  # type: ignore[index]
    key = name.strip().lower().replace("_", " ")
    if key not in _RENDERER_BY_NAME:
        return _SIGNS.get(key, "")
    arguments = [part.strip().removeprefix("1=") for part in inner[len(name) + 1 :].split("|")]
    return _RENDERER_BY_NAME[key]([part for part in arguments if not _NAMED_ARGUMENT.match(part)] or [""])
