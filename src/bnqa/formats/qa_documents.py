"""The documents of a benchmark, and the contexts of a SQuAD-style file, as passages."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from bnqa.formats.benchmark import content_id, is_instance, read_benchmark
from bnqa.formats.questions import read_questions
from bnqa.records import Passage


def holds_documents(record: Mapping[str, Any]) -> bool:
    return is_instance(record) or "paragraphs" in record or "qas" in record


def read_documents(path: Path, first_record: Mapping[str, Any]) -> Iterator[Passage]:
    """Each distinct document once, however many questions share it."""
    if is_instance(first_record):
        documents = (document for instance in read_benchmark(path) for document in instance["documents"])
        found = [(document["content"], document["title"], document["source"]) for document in documents]
    else:
        found = [(question.context, question.title, question.url) for question in read_questions(path)]
    for text, title, source in dict.fromkeys(found):
        yield Passage(content_id(text), text, title, url=source if "://" in source else "")
