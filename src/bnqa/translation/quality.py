"""A translation's quality: a score, and flags that no score can overrule."""

from collections.abc import Sequence
from typing import NamedTuple

from bnqa.models.scorers import SCORERS, score_pairs
from bnqa.models.scorers.digits import with_digits
from bnqa.params.scorer import ScorerSpec
from bnqa.progress import progress
from bnqa.text.normalize import tidy
from bnqa.translation.checks import flags_of_each


class Assessment(NamedTuple):
    score: float
    flags: list[str]

    def passes(self, threshold: float) -> bool:
        return self.score >= threshold and not self.flags


def assess(
    sources: Sequence[str],
    translations: Sequence[str],
    spec: ScorerSpec,
    language: str = "bn",
    checks: bool = True,
) -> list[Assessment]:
    """Score and check each translation. Both sides are normalized first, so spelling moves no score."""
    pairs = list(zip(sources, translations, strict=True))
    normal = {pair: (tidy(pair[0], language), tidy(pair[1], language)) for pair in dict.fromkeys(pairs)}
    scored = list(normal.values())
    if SCORERS[spec.name].wants_digits:
        scored = [(source, with_digits(source, translation, language)) for source, translation in scored]
    scores = score_pairs(spec, scored)
    found = flags_of_each(progress(normal.values(), "Checking"), language) if checks else ([] for _ in normal)
    assessed = dict(zip(normal, map(Assessment, scores, found), strict=True))
    return [assessed[pair] for pair in pairs]
