"""Questions with their passages: SQuAD and TyDi QA, BanglaRQA, benchmarks, tables and reviewed sheets."""

import ast
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import Any
from warnings import catch_warnings

from bnqa.errors import BnqaError, some
from bnqa.formats.benchmark import as_instance, content_id, credits_of, is_instance
from bnqa.formats.opening import format_suffix
from bnqa.formats.plain import JSON_SUFFIXES, iter_objects
from bnqa.formats.tables import read_rows
from bnqa.limits import SEGMENT_CHARACTERS, check_segment
from bnqa.progress import note
from bnqa.records import Question
from bnqa.text.bijoy import refuse_bijoy
from bnqa.text.normalize import tidy

_REQUIRED = {
    "question": ("question_text", "query", "প্রশ্ন"),
    "answers": ("answer", "correct_answer", "answer_text", "gold_answer", "উত্তর"),
    "context": ("passage", "passage_text", "paragraph", "content", "text", "অনুচ্ছেদ"),
}
_OPTIONAL = {
    "id": ("question_id", "qid"),
    "title": ("document_title", "শিরোনাম"),
    "url": ("document_url",),
    "licence": ("license",),
    "source": (),
    "decision": (),
}
_DECISIONS = {
    "accept": ("accept", "accepted", "edit", "edited", "keep", "ok", "yes", "y", "গ্রহণ", "হ্যাঁ"),
    "reject": ("reject", "rejected", "drop", "no", "n", "বাতিল", "না"),
    "pending": ("", "pending"),
}
# A column that may hold answers, unlike answer_start or is_answerable.
_OTHER_ANSWERS = re.compile(
    r"(?:answers?|উত্তর)(?![\s_-]*(?:s?_?start|end|type|able|index|id))", re.IGNORECASE
)
# NumPy prints array(['a'], dtype=object), or ['a' 'b'], which Python would read as the one answer ab.
_STRING_OR_NUMPY = re.compile(
    r"""('(?:[^'\\]|\\.)*+'?|"(?:[^"\\]|\\.)*+"?)(\s++(?=['"]))?|\barray(?=\()|,\s*+dtype=[^)]*"""
)


@dataclass(frozen=True, slots=True)
class ReviewedQuestion(Question):
    """A row of a review sheet, as the person left it."""

    decision: str = "pending"  # or accept, or reject


def read_questions(path: Path, source: str = "", licence: str = "") -> list[Question]:
    """Every question, also those without an answer. `source` and `licence` are for those that name none."""
    questions = list(_questions(path))
    if not questions:
        raise BnqaError(
            f"{path}: holds no questions. Give a file with a question, its answer and its passage."
        )
    for question in questions:
        for text in (question.question, question.context):
            refuse_bijoy(text, f"{path}, question {question.id}")
    source = source or path.name.partition(".")[0]
    return [
        replace(each, source=each.source or source, licence=each.licence or licence) for each in questions
    ]


def _questions(path: Path) -> Iterator[Question]:
    records = iter_objects(path) if format_suffix(path) in JSON_SUFFIXES else iter(())
    first = next(records, {})
    if not (is_instance(first) or first.keys() & {"paragraphs", "qas"}):
        yield from _from_table(path)
        return
    for number, record in enumerate(chain([first], records), 1):
        where = f"{path}, record {number}"
        try:
            rows = [_benchmark_fields(record, where)] if is_instance(record) else _squad_fields(record)
            yield from (_from_fields(row, where) for row in rows)
        except (KeyError, TypeError, AttributeError) as error:
            raise BnqaError(
                f"{where}: not in the layout of SQuAD or BanglaRQA ({error}). "
                "Each passage needs a `context`, and `qas` with a question and its answers."
            ) from error


def _from_table(path: Path) -> Iterator[Question]:
    table = read_rows(path, _REQUIRED, _OPTIONAL, several="answers")
    if others := [name for name in table.unread if _OTHER_ANSWERS.search(name)]:
        note(f"{path}: passed over {some(others)}. Further right answers go in answer2, answer3 and so on.")
    for number, row in table.records.items():
        answers = [answer for cell in row["answers"] for answer in _references(cell)]
        yield _from_fields(row | {"answers": answers}, f"{path}, row {number}")


def _squad_fields(article: Mapping[str, Any]) -> Iterator[dict[str, Any]]:
    """BanglaRQA is SQuAD with one paragraph to an article, and other names for the fields."""
    for paragraph in article.get("paragraphs", [article]):
        for asked in paragraph["qas"]:
            unanswerable = asked.get("is_impossible") or str(asked.get("is_answerable")) == "0"
            yield {
                "id": asked.get("id", asked.get("question_id")),
                "question": asked["question_text" if "question_text" in asked else "question"],
                "answers": [] if unanswerable else asked["answers"],
                "context": paragraph["context"],
                "title": (article.get("title") or "").replace("_", " "),
            }


def _benchmark_fields(record: Mapping[str, Any], where: str) -> dict[str, Any]:
    instance = as_instance(record, where)
    at = instance["relevant_document_index"]
    gold, credit = instance["documents"][at], credits_of(instance)[at]
    return {
        **{key: instance[key] for key in ("id", "question", "answers")},
        "context": gold["content"],
        **{key: credit.get(key) for key in ("title", "url", "licence")},
    }


def _from_fields(row: Mapping[str, Any], where: str) -> Question:
    for key in ("question", "context"):
        if isinstance(row[key], Mapping | list):
            raise BnqaError(f"{where}: the {key} is a list or an object. Give it as one string.")
    texts = {key: "" if cell is None else str(cell).strip() for key, cell in row.items() if key != "answers"}
    texts["id"] = texts.get("id") or content_id(texts["question"], texts["context"])
    answers = tuple(dict.fromkeys(filter(None, _references(row["answers"]))))
    for text in (texts["question"], *answers):
        check_segment(text, where, "the question or an answer")
    if "decision" not in texts:
        return Question(answers=answers, **texts)
    written = tidy(texts.pop("decision"))
    for decision, spellings in _DECISIONS.items():
        if written.casefold() in spellings:
            return ReviewedQuestion(answers=answers, decision=decision, **texts)
    raise BnqaError(f"{where}: the decision is {written!r}. Write accept, edit or reject, or leave it empty.")


def _references(value: Any) -> list[str]:
    """The answers in a list, in SQuAD's objects, or in a cell: one a line, or a list as pandas prints it."""
    if isinstance(value, Mapping):
        texts = value["answer_text"] if "answer_text" in value else value.get("text")
        return _references([texts] if isinstance(texts, str) else texts)
    if isinstance(value, list | tuple):
        nested = ([item.strip()] if isinstance(item, str) else _references(item) for item in value)
        return [answer for answers in nested for answer in answers]
    text = "" if value is None else str(value).strip()
    if len(text) <= SEGMENT_CHARACTERS and text.startswith(("['", '["', "[{", "[]", "{'", '{"')):
        with (
            suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError),
            catch_warnings(action="ignore"),
        ):
            literal = _STRING_OR_NUMPY.sub(lambda part: (part[1] or "") + "," * bool(part[2]), text)
            return [answer.encode().decode() for answer in _references(ast.literal_eval(literal))]
    return [line.strip() for line in text.split("\n")]
