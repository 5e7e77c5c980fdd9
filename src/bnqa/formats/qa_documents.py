"""The documents of a benchmark, and the contexts of a SQuAD-style file, as passages."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from bnqa.formats.benchmark import content_id, credits_of, is_instance, read_benchmark
from bnqa.formats.questions import read_questions
from bnqa.records import Passage

_CREDITED = ("title", "url", "revision", "topic", "licence")


def holds_documents(record: Mapping[str, Any]) -> bool:
    return is_instance(record) or "paragraphs" in record or "qas" in record


def read_documents(path: Path, first_record: Mapping[str, Any]) -> Iterator[Passage]:
    """Each distinct document once, however many questions share it."""
    if is_instance(first_record):
        found = (
            (document["content"], {key: str(credit.get(key) or "") for key in _CREDITED})
            for instance in read_benchmark(path)
            for document, credit in zip(instance["documents"], credits_of(instance), strict=True)
        )
    else:
        found = ((question.context, {"title": question.title}) for question in read_questions(path))
    yield from dict.fromkeys(Passage(content_id(text), text, **credit) for text, credit in found)
