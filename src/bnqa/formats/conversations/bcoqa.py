"""BCoQA: a story with questions and answers in order. Our splits add references and evidence to it."""

from typing import Any

from bnqa.errors import BnqaError
from bnqa.formats.conversations.records import Answer, Conversation, Fields, Translator, Turn
from bnqa.params.load import checked


class _Question(Fields):
    question: str


class _Answer(Fields):
    answer: str
    turn_id: int | None = None
    evidence_start: int = -1
    evidence_end: int = -1
    references: tuple[str, ...] = ()


class _Story(Fields):
    id: str
    story: str
    questions: list[_Question]
    answers: list[_Answer]
    title: str | None = None
    domain: str | None = None


def fits(record: dict[str, Any]) -> bool:
    return "story" in record and "questions" in record


def read(record: dict[str, Any], where: str, language: str) -> list[Conversation]:
    fields = checked(_Story, record, where)
    if len(fields.questions) != len(fields.answers):
        counts = f"{len(fields.questions)} questions and {len(fields.answers)} answers"
        raise BnqaError(f"{where}: {counts}. Give one answer for each question.")
    turns = []
    for number, (question, answer) in enumerate(zip(fields.questions, fields.answers, strict=True), 1):
        evidence = (answer.evidence_start, answer.evidence_end) if answer.evidence_start >= 0 else None
        others = list(answer.references)
        if answer.answer in others:
            others.remove(answer.answer)
        answers = (Answer(answer.answer, evidence), *map(Answer, others))
        turns.append(Turn(number if answer.turn_id is None else answer.turn_id, question.question, answers))
    return [Conversation(fields.id, fields.story, tuple(turns), fields.title or "", fields.domain or "")]


def translate(record: dict[str, Any], into: Translator) -> None:
    record["story"] = into.story(str(record["story"]))
    for question in record["questions"]:
        question["question"] = into.text(str(question["question"]))
    for answer in record["answers"]:
        answer["answer"] = into.answer(str(answer["answer"]))
        if "references" in answer:
            answer["references"] = [into.answer(str(reference)) for reference in answer["references"]]
