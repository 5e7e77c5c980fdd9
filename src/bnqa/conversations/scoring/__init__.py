"""EM and F1 as CoQA defines them. Intervals and tests treat a conversation's turns as one cluster."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, get_args

import numpy as np
from numpy.typing import NDArray

from bnqa.conversations.scoring.rules import RULES
from bnqa.errors import BnqaError, some
from bnqa.formats.conversations import Conversation, read_conversations
from bnqa.formats.predictions import Predictions, TurnKey, read_predictions
from bnqa.progress import note
from bnqa.stats import mean_score, paired_difference
from bnqa.text.answers import AnswerType, token_f1
from bnqa.text.bijoy import refuse_bijoy
from bnqa.text.words import script_share

MEASURES = ("em", "f1")
ANSWER_TYPES = get_args(AnswerType)


@dataclass(frozen=True)
class Scores:
    """A row for each turn that counts."""

    turns: list[TurnKey]
    types: NDArray[np.str_]
    values: dict[str, NDArray[np.float64]]  # By measure, from 0 to 1.
    missing: int

    @property
    def conversations(self) -> NDArray[np.str_]:
        return np.array([name for name, _ in self.turns])


def score_file(
    gold_path: Path,
    path: Path,
    language: str,
    rules: str,
    against: Path | None = None,
    only_answered: bool = False,
) -> dict[str, Any]:
    """The summary of one predictions file; with a second, also its summary and their paired difference."""
    gold = read_gold(gold_path, language)
    if script_share(" ".join(item.story for item in gold[:20]), language) < 0.2:
        note(f"{gold_path} does not look like `{language}`. Give its language with --language.")

    def scored(where: Path) -> Scores:
        scores = score_turns(gold, read_answers(where), language, rules, where, only_answered)
        if scores.missing:
            fate = "are left out, as in BCoQA's script" if RULES[rules].skips_missing else "count as wrong"
            note(f"{where}: {scores.missing} turns have no prediction, and {fate}.")
        return scores

    first = scored(path)
    result = summarize(first)
    if against:
        second = scored(against)
        result |= {"against": summarize(second), "difference": compare(first, second)}
    return result | {"signature": signature(language, rules) + "|only-answered" * only_answered}


def read_answers(path: Path) -> Predictions:
    """A user's predictions. One answer is too short to show Bijoy, so they are judged together."""
    predictions = read_predictions(path)
    by_conversation = defaultdict(list)
    for (name, _), answer in predictions.items():
        by_conversation[name].append(answer or "")
    for name, answers in by_conversation.items():
        refuse_bijoy(" ".join(answers), f"{path}, conversation {name}")
    refuse_bijoy(" ".join(filter(None, predictions.values())), str(path))
    return predictions


def read_gold(path: Path, language: str) -> list[Conversation]:
    gold = read_conversations(path, language)
    counts = Counter((conversation.id, turn.turn_id) for conversation in gold for turn in conversation.turns)
    if repeated := [f"{name} turn {number}" for (name, number), count in counts.items() if count > 1]:
        raise BnqaError(f"{path}: more than one {some(repeated, 5)}. Give each conversation its own id.")
    for conversation in gold:
        refuse_bijoy(conversation.story, f"{path}, conversation {conversation.id}")
    return gold


def score_turns(
    gold: Sequence[Conversation],
    predictions: Predictions,
    language: str,
    rules: str,
    where: object,
    only_answered: bool = False,
) -> Scores:
    """`where` names the predictions, for the message. `only_answered` skips conversations with no answer."""
    rule = RULES[rules]
    turns = {(conversation.id, turn.turn_id): turn for conversation in gold for turn in conversation.turns}
    if unknown := [f"{name} turn {number}" for name, number in predictions if (name, number) not in turns]:
        raise BnqaError(
            f"{where}: the gold file has no {some(unknown, 5)}. "
            "Give the gold file that these answers were made for; its turn ids are the ones that count."
        )
    answers = {key: answer for key, answer in predictions.items() if answer is not None}
    answered = {name for name, _ in answers}
    asked = [key for key in turns if key[0] in answered or not only_answered]
    counted = [key for key in asked if key in answers or not rule.skips_missing]
    if not counted:
        raise BnqaError(
            f"{where}: there is no turn to score. Give at least one question with its prediction."
        )
    values = np.zeros((len(counted), len(MEASURES)))
    for row, key in enumerate(counted):
        if key in answers:
            references = [rule.tokens(text, language) for text in turns[key].references]
            predicted = rule.tokens(answers[key], language)
            values[row] = (
                _leave_one_out([float(predicted == reference) for reference in references]),
                _leave_one_out([token_f1(predicted, reference) for reference in references]),
            )
    types = np.array(rule.answer_types([turns[key].answer for key in counted], language))
    return Scores(counted, types, dict(zip(MEASURES, values.T, strict=True)), len(asked) - len(answers))


def summarize(scores: Scores) -> dict[str, Any]:
    """Overall and for each answer type that occurs, from 0 to 100."""
    conversations = scores.conversations

    def figures(chosen: NDArray[np.bool_]) -> dict[str, float]:
        summary: dict[str, float] = {}
        for measure, values in scores.values.items():
            mean = mean_score(values[chosen], conversations[chosen])
            # With two decimals, 33.948 would become 33.95 and then be quoted as 34.0.
            summary |= mean.percent(measure) | {measure: round(100 * mean.value, 6)}
        return summary | {"turns": int(chosen.sum())}

    return figures(np.ones(len(conversations), bool)) | {
        "conversations": len(set(conversations)),
        "missing": scores.missing,
        "by_type": {name: figures(scores.types == name) for name in ANSWER_TYPES if name in scores.types},
    }


def compare(first: Scores, second: Scores) -> dict[str, float]:
    """First minus second, with its interval and p-value, over the turns that count for both."""
    places = {key: row for row, key in enumerate(second.turns)}
    ours = [row for row, key in enumerate(first.turns) if key in places]
    theirs = [places[first.turns[row]] for row in ours]
    if not ours:
        raise BnqaError("The two predictions files answer no turn in common. Give two for the same turns.")
    summary: dict[str, float] = {}
    for measure in MEASURES:
        gap = paired_difference(
            first.values[measure][ours], second.values[measure][theirs], first.conversations[ours]
        )
        bounded = {name: min(max(value, -100.0), 100.0) for name, value in gap.percent(measure).items()}
        summary |= bounded | {f"{measure}_p": float(f"{gap.p:.3g}")}
    return summary | {"turns": len(ours)}


def signature(language: str, rules: str) -> str:
    return f"rules:{rules}|language:{language}|references:leave-one-out|interval:95%-by-conversation"


def _leave_one_out(scores: list[float]) -> float:
    """The mean, over each reference left out, of the best of the rest. Only losing the best matters."""
    if len(scores) == 1:
        return scores[0]
    *_, second, best = sorted(scores)
    return (best * (len(scores) - 1) + second) / len(scores)
