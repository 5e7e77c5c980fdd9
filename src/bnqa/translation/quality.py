"""A translation's quality: a score, and flags that no score can overrule."""

from collections.abc import Sequence
from typing import NamedTuple

from bnqa.models.scorers import SCORERS, score_pairs
from bnqa.params.scorer import ScorerSpec
from bnqa.progress import progress
from bnqa.text.normalize import tidy
from bnqa.text.numbers import numbers
from bnqa.text.words import words
from bnqa.translation.checks import flags

_WORDS_OF_A_SHORT_SOURCE = 4


class Assessment(NamedTuple):
    score: float
    flags: list[str]

    def passes(self, threshold: float) -> bool:
        return self.score >= threshold and not self.flags


def assess(
    sources: Sequence[str], translations: Sequence[str], spec: ScorerSpec, language: str = "bn"
) -> list[Assessment]:
    """Score and check each translation. Both sides are normalized first, so spelling moves no score."""
    pairs = list(zip(sources, translations, strict=True))
    normal = {pair: (tidy(pair[0], language), tidy(pair[1], language)) for pair in dict.fromkeys(pairs)}
    scored = list(normal.values())
    if SCORERS[spec.name].wants_digits:
        scored = [(source, _with_digits(source, translation, language)) for source, translation in scored]
    scores = score_pairs(spec, scored)
    assessed = {
        pair: Assessment(score, flags(*normal[pair], language))
        for pair, score in zip(progress(normal, "Checking"), scores, strict=True)
    }
    return [assessed[pair] for pair in pairs]


def _with_digits(source: str, translation: str, language: str) -> str:
    """A short translation with the source's numbers as digits.

    Bangla has a word of its own for each number below 100, and LaBSE knows about half of them.
    """
    if source.count(" ") >= _WORDS_OF_A_SHORT_SOURCE:
        return translation
    given = {number.value for number in numbers(source, "en")} & set(range(9, 100))
    for word in words(translation) if given else ():
        for number in numbers(word, language):
            if number.form != "digits" and number.value in given:
                translation = translation.replace(word, f"{number.value:g}", 1)
    return translation
