"""Which imported questions can become instances, and why the others cannot."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from bnqa.formats.questions import ReviewedQuestion
from bnqa.long_context.cut import count_words
from bnqa.long_context.gold import gold_passage
from bnqa.long_context.standalone import needs_passage
from bnqa.params.passages import Curate
from bnqa.progress import progress
from bnqa.records import Question
from bnqa.text.answers import answer_tokens, answer_type, holds_answer
from bnqa.text.normalize import tidy
from bnqa.text.words import script_share

WITHOUT_SPAN = ("incomplete", "no_answer", "yes_or_no", "answer_not_in_passage")
_UNACCEPTED = {"reject": "rejected_in_review", "pending": "not_reviewed"}
_LEAST_SCRIPT_SHARE = 0.2


@dataclass(frozen=True)
class Reject:
    id: str
    source: str
    reason: str
    question: str
    answers: tuple[str, ...]


def reject(question: Question, reason: str) -> Reject:
    return Reject(question.id, question.source, reason, question.question, question.answers)


def screen(
    questions: Sequence[Question], settings: Curate, language: str
) -> tuple[list[Question], list[Reject]]:
    """The usable questions, each with an id of its own and its gold passage as context, and the rest."""
    decided = {_identity(each, language) for each in questions if decision(each) in ("accept", "reject")}
    usable, rejects = [], []
    for question in progress(questions, "Screening questions"):
        if decision(question) in _UNACCEPTED:
            outcome: Question | str = _UNACCEPTED[decision(question)]
        elif decided and not decision(question) and _identity(question, language) in decided:
            outcome = "replaced_by_review"
        else:
            outcome = examine(question, settings, language)
        if isinstance(outcome, str):
            rejects.append(reject(question, outcome))
        else:
            usable.append(outcome)
    kept, repeats = _without_repeats(usable, language)
    return _with_distinct_ids(kept), rejects + [reject(question, "duplicate") for question in repeats]


def examine(question: Question, settings: Curate, language: str) -> Question | str:
    """The question in normal form with its gold passage as context, or the reason that it is of no use."""
    asked, title = tidy(question.question, language), tidy(question.title, language)
    if not asked or not question.context.strip():
        return "incomplete"
    # A "না" somewhere in the passage is no evidence for the answer "না".
    spans = tuple(each for each in question.answers if answer_type(each, language) in ("short", "long"))
    if not spans:
        is_yes_or_no = any(answer_type(each, language) == "yes_no" for each in question.answers)
        return "yes_or_no" if is_yes_or_no else "no_answer"
    if script_share(question.context, language) < _LEAST_SCRIPT_SHARE:
        return "other_language"
    gold = gold_passage(replace(question, answers=spans), settings, language)
    if gold is None:
        return "answer_not_in_passage"
    if count_words(gold.text) > settings.max_words:
        return "passage_too_long"
    if decision(question) != "accept":  # A person's judgement outranks these two rules.
        if any(holds_answer(asked, answer, language) for answer in gold.answers):
            return "answer_in_question"
        if needs_passage(asked, title, language):
            return "needs_passage"
    return replace(question, question=asked, title=title, context=gold.text, answers=gold.answers)


def decision(question: Question) -> str:
    """Empty for a question that has been in no review sheet."""
    return question.decision if isinstance(question, ReviewedQuestion) else ""


def _identity(question: Question, language: str) -> tuple[str, str]:
    """What a question shares with its row in a review sheet, however the wording was edited."""
    return question.id, tidy(question.context, language)


def _without_repeats(questions: list[Question], language: str) -> tuple[list[Question], list[Question]]:
    """Of those with the same words and the same passage or answer, one with a title is kept."""
    seen: set[tuple[str, str]] = set()
    repeats = set()
    for at, question in sorted(enumerate(questions), key=lambda pair: not pair[1].title):
        asked, answer = (
            " ".join(answer_tokens(text, language)) for text in (question.question, question.answers[0])
        )
        keys = {(asked, question.context), (asked, answer)}
        if keys & seen:
            repeats.add(at)
        seen |= keys
    kept = [question for at, question in enumerate(questions) if at not in repeats]
    return kept, [questions[at] for at in sorted(repeats)]


def _with_distinct_ids(questions: list[Question]) -> list[Question]:
    names = distinct_ids(question.id for question in questions)
    return [replace(question, id=name) for question, name in zip(questions, names, strict=True)]


def distinct_ids(ids: Iterable[str]) -> list[str]:
    """Two files may well number their questions alike, so a repeat becomes ID~2."""
    taken: dict[str, None] = {}
    for given in ids:
        name, uses = given, 1
        while name in taken:
            uses += 1
            name = f"{given}~{uses}"
        taken[name] = None
    return list(taken)
