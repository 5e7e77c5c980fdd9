"""BCoQA: a story with questions and answers in order. Our splits add references and evidence to it."""

from typing import Any

from bnqa.errors import BnqaError
from bnqa.formats.conversations.records import Answer, Conversation, Fields, Span, Translator, Turn
from bnqa.params.load import checked


class _Question(Fields):
    question: str
    turn_id: int | None = None


class _Answer(Fields):
    answer: str
    turn_id: int | None = None
    evidence_start: int = -1
    evidence_end: int = -1
    references: tuple[str, ...] = ()

    @property
    def span(self) -> Span | None:
        return (self.evidence_start, self.evidence_end) if self.evidence_start >= 0 else None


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
    turns: list[Turn] = []
    for number, (question, answer) in enumerate(zip(fields.questions, fields.answers, strict=True), 1):
        turn_id = next((part.turn_id for part in (answer, question) if part.turn_id is not None), number)
        if question.turn_id not in (None, turn_id) or (turns and turn_id <= turns[-1].turn_id):
            raise BnqaError(
                f"{where}: turn_id {turn_id} is out of place. List questions and answers in rising order."
            )
        others = list(answer.references)
        if answer.answer in others:
            others.remove(answer.answer)
        answers = (Answer(answer.answer, answer.span), *map(Answer, others))
        turns.append(Turn(turn_id, question.question, answers))
    return [Conversation(fields.id, fields.story, tuple(turns), fields.title or "", fields.domain or "")]


def translate(record: dict[str, Any], into: Translator) -> None:
    english = str(record["story"])
    story = record["story"] = into.story(english)
    for question in record["questions"]:
        question["question"] = into.text(str(question["question"]))
    for answer in record["answers"]:
        answer["answer"] = into.answer(str(answer["answer"]))
        if span := _Answer.model_validate(answer).span:
            start, end = into.evidence(english, span)
            answer.update(evidence_start=start, evidence_end=end)
            if "evidence" in answer:
                answer["evidence"] = story[start:end]
        if "references" in answer:
            answer["references"] = [into.answer(str(reference)) for reference in answer["references"]]
