"""Numbers written in digits: where one ends, and one spelling for it."""

import re

from bnqa.text import languages
from bnqa.text.normalize import ascii_digits

_GROUPED_IN_ENGLISH = re.compile(r"(?<![\d.,])\d{1,3}(?:,\d{3})+(?:\.\d+)?(?!\d)")


def numeral_pattern(language: str) -> str:
    """A pattern, without groups, for one numeral with its sign, fraction or minutes."""
    point, comma = map(re.escape, _marks(language))
    sign = r"(?:(?<![^\s(\[=\"'“‘])(?<!\d\s)[-−])?"  # after a word or a number it is a hyphen
    grouped = rf"\d{{1,3}}(?:{comma}\d{{2,3}}){{0,12}}{comma}\d{{3}}(?!\d)"  # 120,000 and 1,20,000
    date_part = r"(?<=\d/)\d+|\d+(?=/\d+/\d)"
    return rf"(?:{date_part}|{sign}(?:{grouped}|\d+|(?<!\S)(?=\.\d))(?:(?:{point}|[.:/⁄])\d+)*)"


def plain_numeral(numeral: str, language: str) -> str:
    """A numeral in ASCII, with a decimal point and no grouping."""
    point, comma = _marks(language)
    digits = re.sub(rf"(?<=\d){re.escape(comma)}(?=(?:\d\d{re.escape(comma)})*\d{{3}}(?!\d))", "", numeral)
    plain = ascii_digits(digits).replace(point, ".").replace("−", "-")
    return plain.removeprefix("0") if len(plain) == 2 else plain  # the day in ০৬ মার্চ


def regrouped(translation: str, english: str, language: str) -> str:
    """Rewrite each 100,000 that was copied from the English into a language that would read it as 100."""
    if _marks(language) == _marks("en"):
        return translation
    copied = set(_GROUPED_IN_ENGLISH.findall(english))

    def rewrite(found: re.Match[str]) -> str:
        swapped = found[0].translate(str.maketrans(",.", ".,"))
        return swapped if found[0] in copied and swapped not in english else found[0]

    return _GROUPED_IN_ENGLISH.sub(rewrite, translation)


def _marks(language: str) -> tuple[str, str]:
    return (",", ".") if languages.language(language).decimal_mark == "," else (".", ",")
