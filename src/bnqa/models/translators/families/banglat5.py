"""BanglaT5: a T5 with no instruction, which learnt from text in a normal form of its own."""

import re
import unicodedata
from dataclasses import replace

from bnqa.models.translators.families import Family, Prepared, t5
from bnqa.text.normalize import normalize

_PLAIN_FORMS = {
    "'": "‘’‚‛❛❜`´",
    '"': "“”„‟«»‹›❝❞❮❯〝〞〟《》「」",
    "-": "–━",
    " - ": "—",
    ",": "、",
    ":": "∶",
    "<": "〈",
    ">": "〉",
    "[": "【",
    "]": "】",
}
_PLAIN = str.maketrans(
    {mark: plain for plain, marks in _PLAIN_FORMS.items() for mark in marks}
    | dict(zip("ÐĐðđĦħıɨŁłØøŦŧ", "DDddHhiiLlOoTt", strict=True))  # Unicode does not take these apart.
)
_ACCENTS = re.compile(r"(?<=[A-Za-z])[\u0300-\u036f]+")


def normalize_input(text: str) -> str:
    """Repair mojibake, make quotes, dashes and Latin letters plain, and apply NFKC."""
    from ftfy import fix_text

    text = normalize(fix_text(text), "bn").translate(_PLAIN)
    text = _ACCENTS.sub("", unicodedata.normalize("NFKD", text)).translate(_PLAIN)
    return " ".join(unicodedata.normalize("NFC", text).split())


FAMILY = replace(
    t5.FAMILY,
    name="banglat5",
    languages=("bn",),
    instruction=Family.instruction,
    preparations=(lambda sentence: Prepared(normalize_input(sentence)),),
)
