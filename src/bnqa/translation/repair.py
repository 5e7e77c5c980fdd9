"""Repair before dropping: a weak translation competes with other candidates, and the best one is kept."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from bnqa.models.scorers import default_threshold, score_pairs
from bnqa.models.translators import candidate_translations
from bnqa.params.conversations import Estimate, Repair
from bnqa.params.translator import SystemSpec
from bnqa.text.answers import find_answer
from bnqa.text.normalize import tidy
from bnqa.translation.evidence import respelt
from bnqa.translation.quality import Assessment, assess

_EVIDENCE_BONUS = 0.15  # No more, or a candidate could get into the evidence by leaving a word out.
_LONGEST_PHRASE = 6  # Words. A longer answer may well be worded otherwise than its evidence.


class Candidate(NamedTuple):
    translation: str
    score: float
    flags: list[str]
    origin: str = "first"  # Or alternative (the first system's), evidence, or the key of another system.


def judge(
    sources: Sequence[str], translations: Sequence[str], estimate: Estimate, language: str
) -> list[Assessment]:
    """Scores as they are stored and compared with thresholds, and flags if the checks are on."""
    if estimate.checks:
        found = assess(sources, translations, estimate.scorer, language)
    else:
        pairs = list(zip(sources, translations, strict=True))
        found = [Assessment(score, []) for score in score_pairs(estimate.scorer, pairs)]
    return [Assessment(round(min(max(score, -1.0), 1.0), 4), flags) for score, flags in found]


def repair(
    sources: Sequence[str],
    first: Sequence[Candidate],
    system: SystemSpec,
    settings: Repair,
    estimate: Estimate,
    language: str,
    evidence: Sequence[str] | None = None,
) -> list[Candidate]:
    """The best translation of each source. `evidence` is a text that a short one should occur in, or "".

    An unflagged candidate beats a flagged one, and one that reaches `below` beats one that does not. Then
    the higher score wins, with a bonus for being in the evidence. A flagged one replaces nothing.
    """
    below = default_threshold(estimate.scorer) if settings.below == "default" else settings.below
    contexts = [
        context if len(source.split()) <= _LONGEST_PHRASE else ""
        for source, context in zip(sources, evidence or [""] * len(sources), strict=True)
    ]

    def fits(row: int, candidate: Candidate) -> bool:
        return not contexts[row] or find_answer(contexts[row], candidate.translation, language) is not None

    def rank(row: int, candidate: Candidate) -> tuple[bool, bool, float]:
        bonus = _EVIDENCE_BONUS if fits(row, candidate) else 0
        return not candidate.flags, candidate.score >= below, candidate.score + bonus

    weak = [row for row, each in enumerate(first) if each.flags or each.score < below or not fits(row, each)]
    if not settings.enabled or not weak:
        return list(first)
    offers = _other_translations([sources[row] for row in weak], system, settings, language)
    entries = [
        (row, translation, origin)
        for row in weak
        for translation, origin in _rivals(
            sources[row], first[row], offers[sources[row]], contexts[row], language
        )
    ]
    judged = judge(
        [sources[row] for row, _, _ in entries], [text for _, text, _ in entries], estimate, language
    )

    best = list(first)
    for (row, translation, origin), (score, flags) in zip(entries, judged, strict=True):
        rival = Candidate(translation, score, flags, origin)
        if not flags and rank(row, rival) > rank(row, best[row]):
            best[row] = rival
    return best


def _other_translations(
    sources: Sequence[str], system: SystemSpec, settings: Repair, language: str
) -> dict[str, dict[str, str]]:
    """For each source, its distinct candidates with their origins."""
    offers: dict[str, dict[str, str]] = {source: {} for source in sources}
    makers = [(key, spec, 1) for key, spec in settings.systems.items()]
    if settings.alternatives:
        makers.insert(0, ("alternative", system, settings.alternatives + 1))
    for origin, spec, count in makers:
        for source, texts in zip(
            offers, candidate_translations(spec, list(offers), language, count), strict=True
        ):
            for text in texts:
                offers[source].setdefault(tidy(text, language), origin)
    return offers


def _rivals(
    source: str, first: Candidate, offers: Mapping[str, str], context: str, language: str
) -> Iterator[tuple[str, str]]:
    rivals = dict(offers)
    if context:
        # The evidence has the story's own spelling of a name, which a lone translation may only come near.
        for likeness in (first.translation, source, *offers):
            if spelling := respelt(likeness, context, language):
                rivals.setdefault(spelling, "evidence")
    return ((text, origin) for text, origin in rivals.items() if text and text != first.translation)
