"""A translation's quality: a score, and flags that no score can overrule."""

from collections.abc import Sequence
from typing import NamedTuple

from bnqa.models.scorers import score_pairs
from bnqa.params.scorer import ScorerSpec
from bnqa.progress import progress
from bnqa.text.normalize import tidy
from bnqa.translation.checks import flags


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
    scores = score_pairs(spec, list(normal.values()))
    assessed = {
        pair: Assessment(score, flags(*normal[pair], language))
        for pair, score in zip(progress(normal, "Checking"), scores, strict=True)
    }
    return [assessed[pair] for pair in pairs]
