"""CoQA: a story, with free-form answers that each point to their evidence."""

from typing import Any

from bnqa.errors import BnqaError
from bnqa.formats.conversations.records import Answer, Conversation, Fields, Span, Translator, Turn, locate
from bnqa.params.load import checked
from bnqa.text.normalize import tidy


class _Question(Fields):
    input_text: str
    turn_id: int


class _Answer(_Question):
    span_start: int = -1
    span_end: int = -1
    span_text: str = ""


class _Story(Fields):
    id: str
    story: str
    questions: list[_Question]
    answers: list[_Answer]
    additional_answers: dict[str, list[_Answer]] | None = None
    source: str | None = None


def fits(record: dict[str, Any]) -> bool:
    questions = record.get("questions")
    return isinstance(questions, list) and any(
        isinstance(each, dict) and "input_text" in each for each in questions
    )


def read(record: dict[str, Any], where: str, language: str) -> list[Conversation]:
    fields = checked(_Story, record, where)
    turn_ids = sorted(question.turn_id for question in fields.questions)
    if sorted({answer.turn_id for answer in fields.answers}) != turn_ids:
        raise BnqaError(f"{where}: give each question its own turn_id, and one answer with that turn_id.")
    answers: dict[int, list[Answer]] = {turn_id: [] for turn_id in turn_ids}
    others = fields.additional_answers or {}
    for answer_set in (fields.answers, *(others[key] for key in sorted(others))):
        for answer in answer_set:
            if answer.turn_id not in answers:
                raise BnqaError(f"{where}: turn {answer.turn_id} has an answer and no question. Add one.")
            answers[answer.turn_id].append(Answer(answer.input_text, _evidence(fields.story, answer)))
    questions = {question.turn_id: question.input_text for question in fields.questions}
    turns = tuple(Turn(turn_id, questions[turn_id], tuple(answers[turn_id])) for turn_id in turn_ids)
    return [Conversation(fields.id, fields.story, turns, domain=tidy(fields.source or "", "en").lower())]


def translate(record: dict[str, Any], into: Translator) -> None:
    english = str(record["story"])
    story = record["story"] = into.story(english)
    for question in record["questions"]:
        question["input_text"] = into.text(str(question["input_text"]))
    for answer_set in (record["answers"], *(record.get("additional_answers") or {}).values()):
        for answer in answer_set:
            fields = _Answer.model_validate(answer)
            answer["input_text"] = into.answer(fields.input_text)
            if span := _evidence(english, fields):
                start, end = into.evidence(english, span)
                answer.update(span_start=start, span_end=end, span_text=story[start:end])
            elif "span_start" in answer:
                answer.update(span_start=-1, span_end=-1, span_text=into.answer("unknown"))


def _evidence(story: str, answer: _Answer) -> Span | None:
    if answer.span_start < 0:
        return None
    by_offsets = story[answer.span_start : answer.span_end]
    return locate(story, answer.span_text, answer.span_start) or locate(story, by_offsets, answer.span_start)
