"""The check that a translation has its source's numbers."""

import math
import re

from bnqa.text.numbers import Number, numbers, unmatched
from bnqa.translation.pair import Pair

_DIGIT = re.compile(r"\d")
# A translator may turn these units into metric ones, multiplying by one of the factors.
_TO_METRIC = {
    r"miles?|mph": (1.609,),
    r"feet|foot|ft": (0.3048, 30.48),
    r"inch|inches": (2.54, 25.4),
    r"yards?": (0.9144,),
    r"pounds?|lbs?": (0.4536,),
    r"acres?": (0.4047,),
    r"gallons?": (3.785, 4.546),
}
_METRIC_UNIT = re.compile(
    r"(?i)meter|metre|kilo|\b[kcm]?m\b|kg|hekta|hecta|lit[er]|মিটার|[িে]মি|কেজি|কিলো|হেক্টর|লিটার"
)


def changed_number(pair: Pair) -> bool:
    """A numeral was lost or invented, or one number took another's place."""
    written = numbers(pair.translation, pair.language.code)
    is_one_word = len(pair.source_words) == len(pair.translation_words) == 1
    if not (is_one_word or _definite(written) or _DIGIT.search(pair.source)):
        return False
    given = numbers(pair.source, pair.source_language.code)
    # A word by itself is the answer, so even "one", "second" or নয় means its number.
    if is_one_word and given and written and any(each.form != "loose" for each in given + written):
        return bool(unmatched(given, written) or unmatched(written, given))
    lost, gained = _definite(unmatched(given, written)), _definite(unmatched(written, given))
    if gained:  # now "one" counts too
        lost = [number for number in unmatched(given, written) if number.form != "loose"]
        lost, gained = _without_conversions(lost, gained, pair)
    if lost and (gained or _has_surplus(written, given)):
        return True
    # A number word is often rephrased ("the two men", উভয়), so by itself only a numeral counts.
    reads_words = bool(pair.language.number_words.cardinals)
    reads_source_words = pair.knows_source and bool(pair.source_language.number_words.cardinals)
    return any(_needs_a_match(number, reads_words) for number in lost) or any(
        _needs_a_match(number, reads_source_words) for number in gained
    )


def _definite(found: list[Number]) -> list[Number]:
    """Without the words that need not be numbers, among them "one", which is also an article."""
    return [each for each in found if each.form == "digits" or (each.form == "words" and each.value != 1)]


def _has_surplus(written: list[Number], given: list[Number]) -> bool:
    """Whether a number is there more often than in the source, as when "four to six" became "six to six"."""
    values = [number.value for number in _definite(written)]
    return any(
        values.count(value) > max(1, sum(value in each.readings for each in given)) for value in values
    )


def _needs_a_match(number: Number, words_are_known: bool) -> bool:
    if number.form != "digits":
        return False
    # Where the table has no number words, a small or round number may be there as one.
    return words_are_known or (number.value is not None and number.value > 100 and number.value % 100 != 0)


def _without_conversions(
    lost: list[Number], gained: list[Number], pair: Pair
) -> tuple[list[Number], list[Number]]:
    if len(_METRIC_UNIT.findall(pair.translation)) <= len(_METRIC_UNIT.findall(pair.source)):
        return lost, gained
    factors = [
        factor
        for unit, each in _TO_METRIC.items()
        if re.search(rf"\b(?:{unit})\b", pair.source)
        for factor in each
    ]

    def converts(old: Number, new: Number) -> bool:
        before, after = old.value or math.nan, new.value or math.nan
        return any(math.isclose(before * factor, after, rel_tol=0.05) for factor in factors)

    return (
        [old for old in lost if not any(converts(old, new) for new in gained)],
        [new for new in gained if not any(converts(old, new) for old in lost)],
    )
