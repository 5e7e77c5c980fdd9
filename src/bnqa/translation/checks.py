"""Faults in a translation that no quality score can overrule. None of these checks needs a model."""

import re
from collections.abc import Callable

from bnqa.text.chatter import has_chatter
from bnqa.text.numbers import Number, numbers, unmatched
from bnqa.translation.completeness import dropped_content, loops
from bnqa.translation.pair import Pair
from bnqa.translation.scripts import mixed_script_word, untranslated, wrong_script

_PLACEHOLDER = re.compile(
    r"""<\s*/?\s*[^\s<>]{1,24}(?:\s*\d+)?\s*/?>          # <unk>, </s>, <extra_id_0>, < আইডি ১ >
      | [\[({<]\s*(?:ID|আইডি|आईडी)\s*\d+ | \[(?:UNK|PAD|MASK|SEP|CLS|[A-Z_]{3,}_?\d*)\]
      | \{\{?\s*\w*\s*\}\}? | %(?:\d\$)?[sd]\b | __\w+__    # template slots
      | [a-z]{3}_[A-Z][a-z]{3}\b | [a-z]{2}_(?:XX|IN)\b | extra_id_\d   # language tags
      | &\s?(?:quot|amp|apos|\#\s?\d+)\s?; | \\u[0-9a-f]{4}      # broken escapes
      | @@ | @-@ | [▁⁇\ufffd]                              # subword marks and unknown characters
    """,
    re.VERBOSE,
)
_PLACEHOLDER_HINT = re.compile(r"[<\[({%_&\\@▁⁇\ufffd]")


def flags(source: str, translation: str, language: str = "bn") -> list[str]:
    """The names of the checks that a translation into `language` fails, in the order of FLAGS."""
    pair = Pair.of(source, translation, language)
    if not pair.translation_words:
        is_empty = bool(pair.source_words) or (bool(pair.source) and not pair.translation)
        return ["empty"] if is_empty else []
    return [name for name, fails in _CHECKS.items() if fails(pair)]


def _changed_number(pair: Pair) -> bool:
    given = numbers(pair.source, pair.source_language.code)
    written = numbers(pair.translation, pair.language.code)
    lost, gained = _definite(unmatched(given, written)), _definite(unmatched(written, given))
    if lost and gained:
        return True
    # A number word is often rephrased ("the two men", উভয়), so alone only a numeral's coming or going counts.
    reads_words = bool(pair.language.number_words.cardinals)
    reads_source_words = pair.knows_source and bool(pair.source_language.number_words.cardinals)
    return any(_stands_alone(number, reads_words) for number in lost) or any(
        _stands_alone(number, reads_source_words) for number in gained
    )


def _definite(found: list[Number]) -> list[Number]:
    """Without the words that need not be numbers, among them "one", which is also an article."""
    return [
        number
        for number in found
        if number.form == "digits" or (number.form == "words" and number.value != 1)
    ]


def _stands_alone(number: Number, other_side_words_known: bool) -> bool:
    if number.form != "digits":
        return False
    # Where we cannot read number words, a small or round number may be there in words.
    return other_side_words_known or (
        number.value is not None and number.value > 100 and number.value % 100 != 0
    )


def _placeholder(pair: Pair) -> bool:
    if not _PLACEHOLDER_HINT.search(pair.translation):
        return False
    return len(_PLACEHOLDER.findall(pair.translation)) > len(_PLACEHOLDER.findall(pair.source))


_CHECKS: dict[str, Callable[[Pair], bool]] = {
    "untranslated": untranslated,
    "wrong_script": wrong_script,
    "mixed_script_word": mixed_script_word,
    "loop": loops,
    "dropped_content": dropped_content,
    "changed_number": _changed_number,
    "placeholder": _placeholder,
    "chatter": lambda pair: has_chatter(pair.translation, pair.source, pair.language.code),
}
FLAGS = ("empty", *_CHECKS)
