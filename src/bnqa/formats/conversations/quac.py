"""QuAC and SQuAD: articles of paragraphs, whose answers are spans. A paragraph is one conversation."""

from typing import Any, Literal

from bnqa.formats.conversations.records import Answer, Conversation, Fields, Translator, Turn, locate
from bnqa.params.load import checked
from bnqa.text import languages

NO_ANSWER = "CANNOTANSWER"


class _Answer(Fields):
    text: str
    answer_start: int = -1


class _Question(Fields):
    question: str
    answers: list[_Answer]
    id: str = ""
    orig_answer: _Answer | None = None
    yesno: Literal["y", "n", "x"] | None = None


class _Paragraph(Fields):
    context: str
    qas: list[_Question]
    id: str | None = None


class _Article(Fields):
    paragraphs: list[_Paragraph]
    title: str | None = None


def fits(record: dict[str, Any]) -> bool:
    return "paragraphs" in record


def read(record: dict[str, Any], where: str, language: str) -> list[Conversation]:
    article = checked(_Article, record, where)
    conversations = []
    for number, paragraph in enumerate(article.paragraphs, 1):
        story = _story(paragraph.context)
        turns = tuple(
            Turn(turn_id, question.question, _answers(question, story, language))
            for turn_id, question in enumerate(paragraph.qas, 1)
        )
        first_question = paragraph.qas[0].id if paragraph.qas else ""
        name = paragraph.id or first_question or f"{article.title or 'paragraph'}-{number}"
        conversations.append(Conversation(name, story, turns, article.title or ""))
    return conversations


def translate(record: dict[str, Any], into: Translator) -> None:
    for key in ("title", "section_title", "background"):
        if isinstance(record.get(key), str):
            record[key] = into.story(record[key].replace("_", " "))
    for paragraph in record["paragraphs"]:
        context = str(paragraph["context"])
        english = _story(context)
        story = into.story(english)
        paragraph["context"] = story if english == context else f"{story} {NO_ANSWER}"
        for question in paragraph["qas"]:
            question["question"] = into.text(str(question["question"]))
            given = [
                *question["answers"],
                *(question.get("plausible_answers") or []),
                question.get("orig_answer"),
            ]
            for answer in filter(None, given):
                fields = _Answer.model_validate(answer)
                if fields.text == NO_ANSWER:
                    answer["answer_start"] = paragraph["context"].rfind(NO_ANSWER)
                elif span := locate(english, fields.text, fields.answer_start):
                    start, end = into.extract(english, span)
                    answer.update(text=story[start:end], answer_start=start)
                else:
                    answer.update(text=into.answer(fields.text), answer_start=-1)


def _story(context: str) -> str:
    bare = context.rstrip()
    return bare.removesuffix(NO_ANSWER).rstrip() if bare.endswith(NO_ANSWER) else context


def _answers(question: _Question, story: str, language: str) -> tuple[Answer, ...]:
    row = languages.language(language)
    spans = list(question.answers)
    if question.orig_answer:
        if question.orig_answer in spans:
            spans.remove(question.orig_answer)
        spans.insert(0, question.orig_answer)
    label = {"y": row.yes, "n": row.no}.get(question.yesno or "x")
    unknown = Answer(row.unknown, None, "label")
    answers = tuple(
        unknown
        if span.text == NO_ANSWER
        else Answer(
            label or span.text, locate(story, span.text, span.answer_start), "label" if label else "span"
        )
        for span in spans
    )
    return answers or (unknown,)  # SQuAD 2.0 gives an impossible question no answers.
