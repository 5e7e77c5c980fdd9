"""Repair before dropping: a weak translation competes with other candidates, and the best one is kept."""

import re
from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from bnqa.models.scorers import default_threshold
from bnqa.models.translators import candidate_translations
from bnqa.params.conversations import Estimate, Repair
from bnqa.params.translator import SystemSpec
from bnqa.text.answers import find_answer
from bnqa.text.normalize import tidy
from bnqa.text.numerals import regrouped
from bnqa.translation.checks import flags
from bnqa.translation.evidence import respelt
from bnqa.translation.quality import Assessment, assess

_CLAUSE_END = re.compile(r"(?<=[,;:]) ")
_SHORTEST_CLAUSE = 4  # Words. Anything shorter is an item of a list or an aside.
_EVIDENCE_BONUS = 0.15  # No more, or a candidate could get into the evidence by leaving a word out.
_LONGEST_PHRASE = 6  # Words. A longer answer may well be worded otherwise than its evidence.


class Candidate(NamedTuple):
    translation: str
    score: float
    flags: list[str]
    origin: str = "first"  # Or alternative, clauses, evidence, or the key of another system.


def judge(
    sources: Sequence[str], translations: Sequence[str], estimate: Estimate, language: str
) -> list[Assessment]:
    """Scores as they are stored and compared with thresholds, and flags if the checks are on."""
    found = assess(sources, translations, estimate.scorer, language, estimate.checks)
    return [each._replace(score=round(min(max(each.score, -1.0), 1.0), 4)) for each in found]


def repair_level(below: float | Literal["default"], estimate: Estimate) -> float:
    return default_threshold(estimate.scorer) if below == "default" else below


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
    below = repair_level(settings.below, estimate)
    contexts = [
        context if len(source.split()) <= _LONGEST_PHRASE else ""
        for source, context in zip(sources, evidence or [""] * len(sources), strict=True)
    ]

    def passes(candidate: Candidate) -> bool:
        return not candidate.flags and candidate.score >= below

    def fits(row: int, candidate: Candidate) -> bool:
        return not contexts[row] or find_answer(contexts[row], candidate.translation, language) is not None

    def rank(row: int, candidate: Candidate) -> tuple[bool, bool, float]:
        bonus = _EVIDENCE_BONUS if fits(row, candidate) else 0
        return not candidate.flags, passes(candidate), candidate.score + bonus

    def compete(rivals: Mapping[int, Mapping[str, str]]) -> None:
        entries = [
            (row, text) for row in rivals for text in rivals[row] if text and text != best[row].translation
        ]
        # Rivals are always checked, or a copy of the source would win, as it scores best.
        checking = estimate.model_copy(update={"checks": True})
        judged = judge(
            [sources[row] for row, _ in entries], [text for _, text in entries], checking, language
        )
        for (row, text), found in zip(entries, judged, strict=True):
            rival = Candidate(text, found.score, found.flags, rivals[row][text])
            if not rival.flags and rank(row, rival) > rank(row, best[row]):
                best[row] = rival

    best = list(first)
    if not settings.enabled:
        return best
    # The first system is at hand. Others cost a model or a fee, so they get only what it cannot mend.
    own = {"alternative": (system, settings.alternatives + 1)} if settings.alternatives else {}
    weak = list(range(len(best)))
    for makers in (own, {key: (spec, 1) for key, spec in settings.systems.items()}):
        weak = [row for row in weak if not passes(best[row]) or not fits(row, best[row])]
        offers = _other_translations([sources[row] for row in weak], makers, language) if weak else {}
        compete(
            {row: _with_respellings(best[row], offers[sources[row]], contexts[row], language) for row in weak}
        )
    if settings.by_clause and (failing := [row for row in weak if not passes(best[row])]):
        pieced = _by_clause([sources[row] for row in failing], system, settings.alternatives + 1, language)
        compete({row: {text: "clauses"} for row, text in zip(failing, pieced, strict=True)})
    return best


def _other_translations(
    sources: Sequence[str], makers: Mapping[str, tuple[SystemSpec, int]], language: str
) -> dict[str, dict[str, str]]:
    """For each source, its distinct candidates with their origins."""
    offers: dict[str, dict[str, str]] = {source: {} for source in sources}
    for origin, (spec, count) in makers.items():
        for source, texts in zip(
            offers, candidate_translations(spec, list(offers), language, count), strict=True
        ):
            for text in texts:
                offers[source].setdefault(regrouped(tidy(text, language), source, language), origin)
    return offers


def _with_respellings(
    first: Candidate, offers: Mapping[str, str], context: str, language: str
) -> dict[str, str]:
    """The evidence has the story's own spelling of a name, which a lone translation may only come near."""
    spellings = [respelt(text, context, language) for text in (first.translation, *offers) if context]
    return {**offers, **{text: "evidence" for text in spellings if text and text not in offers}}


def _by_clause(sources: Sequence[str], system: SystemSpec, count: int, language: str) -> list[str]:
    """Each source from the first unflagged candidate for each of its clauses, or "" if it has only one.

    A system that skips or loops in a long sentence often manages its clauses. They read less well, so
    this comes last.
    """
    parts = {source: _clauses(source) for source in sources}
    wanted = [part for each in parts.values() if len(each) > 1 for part in each]
    found = {
        clause: sorted(texts, key=lambda text: bool(flags(clause, tidy(text, language), language)))
        for clause, texts in zip(wanted, candidate_translations(system, wanted, language, count), strict=True)
    }

    def joined(clauses: list[str]) -> str:
        if len(clauses) < 2 or not all(found[clause] for clause in clauses):
            return ""
        opening = (tidy(found[clause][0], language).rstrip(".।,;: ") + clause[-1] for clause in clauses[:-1])
        return tidy(" ".join([*opening, found[clauses[-1]][0]]), language)

    return [joined(parts[source]) for source in sources]


def _clauses(sentence: str) -> list[str]:
    clauses: list[str] = []
    for piece in _CLAUSE_END.split(sentence):
        if clauses and min(len(clauses[-1].split()), len(piece.split())) < _SHORTEST_CLAUSE:
            clauses[-1] += f" {piece}"
        else:
            clauses.append(piece)
    return clauses
