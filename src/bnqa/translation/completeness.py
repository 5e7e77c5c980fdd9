"""Checks for a translation that says too little, or the same thing again."""

import math
import re

from bnqa.text.sentences import sentences
from bnqa.translation.pair import Pair

_FINISHED = re.compile(r"[.!?।॥|…。？！][\s\"'”’“»)\]]*\Z")
_INNER_STOP = re.compile(r"[.!?।][\"'”’]?\s")
_STUTTER = re.compile(r"([^\d\s]{1,12}?)\1{3,}")
_LONGEST_PHRASE = 60


def shortfall(pair: Pair) -> float:
    """How much shorter the translation is than expected. Its spread grows with the root of the length."""
    expected = len(pair.source) * pair.language.relative_length / pair.source_language.relative_length
    return (expected - len(pair.translation)) / math.sqrt(expected + 1)


def dropped_content(pair: Pair) -> bool:
    """Too short by itself, or somewhat short with another sign of loss."""
    missing = shortfall(pair)
    if len(pair.source_words) < 2:
        return False
    if missing > 3.6:
        return True
    if _FINISHED.search(pair.source):
        dangles = pair.translation_words[-1].lower() in pair.language.dangling_words
        if not _FINISHED.search(pair.translation):
            if missing > 0.5 or dangles or pair.translation[-1] in ",-্":
                return True
        elif dangles and missing > 0.5:
            return True
    if missing > 1.5 and _INNER_STOP.search(pair.source):
        return len(sentences(pair.translation, pair.language.code)) < len(
            sentences(pair.source, pair.source_language.code)
        )
    return False


def loops(pair: Pair) -> bool:
    """A letter, word or phrase repeats more than anything in the source does."""
    written = pair.translation_words
    if _stutters(pair.translation) and not _STUTTER.search(pair.source):
        return True
    distinct = len(set(written))
    if distinct == len(written):
        return False
    given = [word.lower() for word in pair.source_words]
    if len(written) >= 12 and distinct / len(written) < 0.5 * len(set(given)) / max(1, len(given)):
        return True
    repeated = _repeated_words(written)
    # Doubling a word or two is grammar in Bangla: ধীরে ধীরে, এক এক করে.
    return repeated >= 2 and repeated > 2 * _repeated_words(given)


def _stutters(text: str) -> bool:
    return any(len(match[0]) >= 6 for match in _STUTTER.finditer(text))


def _repeated_words(found: list[str]) -> int:
    """The most words in a row that repeat the phrase just before them."""
    most = 0
    last_seen: dict[str, int] = {}
    for at, word in enumerate(found):
        period = at - last_seen.get(word, at)
        last_seen[word] = at
        if period:
            end = at
            while end < len(found) and found[end] == found[end - period]:
                end += 1
            if end - at >= period:
                most = max(most, end - at)
            if end == len(found) and most:
                break
    return most
