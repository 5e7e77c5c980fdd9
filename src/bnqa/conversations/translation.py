"""Translating, scoring and repairing the table of segments. Yes, no and unknown reach no model."""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import product

import pandas as pd

from bnqa.conversations.segments import evidence_texts, fixed_word
from bnqa.models.translators import translate_texts
from bnqa.params.conversations import Estimate, Repair
from bnqa.params.translator import SystemSpec
from bnqa.text.answers import answer_type
from bnqa.text.normalize import tidy
from bnqa.translation.evidence import occurs
from bnqa.translation.repair import Candidate, judge, repair, repair_level

_WORDS_TO_TELL_A_LONG_ANSWER = 5


def translate_segments(segments: pd.DataFrame, system: SystemSpec, language: str) -> pd.DataFrame:
    sources = segments["source"]
    texts = sources[_for_models(segments)].unique().tolist()
    translated = {
        text: tidy(translation, language)
        for text, translation in zip(texts, translate_texts(system, texts, language), strict=True)
    }
    words = {source: fixed_word(source, language) for source in sources[segments["fixed"]].unique()}
    translations = [
        words[source] if fixed else translated.get(source, "")
        for source, fixed in zip(sources, segments["fixed"], strict=True)
    ]
    return segments.assign(translation=translations)


def estimate_segments(segments: pd.DataFrame, estimate: Estimate, language: str) -> pd.DataFrame:
    """Add `score` and `flags`. A word from the language table scores 1."""
    wanted = _for_models(segments)
    rows = segments[wanted]
    judged = iter(judge(rows["source"].tolist(), rows["translation"].tolist(), estimate, language))
    found = [
        next(judged) if is_wanted else (1.0, []) if fixed else (0.0, ["empty"])
        for is_wanted, fixed in zip(wanted, segments["fixed"], strict=True)
    ]
    return segments.assign(score=[score for score, _ in found], flags=[flags for _, flags in found])


def repair_segments(
    segments: pd.DataFrame,
    roster: pd.DataFrame,
    system: SystemSpec,
    settings: Repair,
    estimate: Estimate,
    language: str,
) -> pd.DataFrame:
    """Repair what is weak, and keep what it was in columns named `first_...`.

    `matches_evidence` is null where the English answer is not in its own evidence.
    """
    is_answer, for_models = segments["kind"] == "answer", _for_models(segments)
    in_english, in_translation = _matcher("en"), _matcher(language)
    checked = _occurs(segments, "source", is_answer & for_models & estimate.checks, in_english).fillna(False)
    table = segments.assign(
        origin=segments["fixed"].map({True: "table", False: "first"}),
        first_translation=segments["translation"],
        first_score=segments["score"],
        first_flags=segments["flags"],
        first_matches_evidence=_occurs(segments, "translation", checked, in_translation),
    )
    in_test = segments["conversation"].isin(roster.loc[roster["split"] == "test", "id"])
    levels = in_test.map(
        {False: repair_level(settings.below, estimate), True: repair_level(settings.test_below, estimate)}
    )
    # Stories go first, since an answer has to match its evidence as that is finally worded.
    for kind, level in product((~is_answer, is_answer), levels.unique().tolist()):
        part, at_level = for_models & kind & (levels == level), settings.model_copy(update={"below": level})
        rows = table.loc[part, list(Candidate._fields)]
        first = [
            Candidate(text, score, list(flags)) for text, score, flags, _ in rows.itertuples(index=False)
        ]
        evidence = evidence_texts(table, "translation").where(checked, "")[part].tolist()
        best = repair(
            table.loc[part, "source"].tolist(), first, system, at_level, estimate, language, evidence
        )
        if best:
            table.loc[part, list(Candidate._fields)] = pd.DataFrame(best, rows.index)
    return table.assign(
        repaired=table["translation"] != table["first_translation"],
        matches_evidence=_occurs(table, "translation", checked, in_translation),
        answer_type=_answer_types(table["translation"].where(is_answer, "").tolist(), language),
    )


def _for_models(segments: pd.DataFrame) -> pd.Series:
    return ~segments["fixed"] & (segments["source"] != "")


def _matcher(language: str) -> Callable[[str, str], bool]:
    """It remembers, since repair leaves most answers and their evidence as they were."""
    return cache(lambda evidence, answer: occurs(answer, evidence, language))


def _occurs(
    segments: pd.DataFrame, column: str, rows: pd.Series, matches: Callable[[str, str], bool]
) -> pd.Series:
    """Whether the answer in each of these rows is in its evidence, case endings aside."""
    found = list(map(matches, evidence_texts(segments, column)[rows], segments.loc[rows, column]))
    return pd.Series(found, segments.index[rows], dtype="boolean").reindex(segments.index)


def _answer_types(answers: Sequence[str], language: str) -> list[str]:
    def type_of(answer: str) -> str:
        opening = " ".join(answer.split(" ")[:_WORDS_TO_TELL_A_LONG_ANSWER])
        found = answer_type(opening, language)
        return found if found == "long" or opening == answer else answer_type(answer, language)

    types = {answer: type_of(answer) for answer in set(answers) if answer}
    return [types.get(answer, "") for answer in answers]
