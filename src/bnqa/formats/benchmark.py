"""Long-context benchmarks: ours, bnContextQA and Lost in the Middle, all in the fields of bnContextQA."""

import hashlib
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from bnqa.errors import BnqaError
from bnqa.formats.plain import iter_objects
from bnqa.limits import check_segment

Instance = dict[str, Any]

_WHOLE_NUMBER = re.compile(r" *[0-9]{1,9}(?:\.0)? *")  # Also as text, or as pandas writes it.


def read_benchmark(path: Path) -> list[Instance]:
    """Every instance with its text as it stands, and with an id, `answers` and `metadata.passage_id`."""
    records = enumerate(iter_objects(path), 1)
    instances = [as_instance(record, f"{path}, record {number}") for number, record in records]
    if not instances:
        raise BnqaError(f"{path}: holds no instances. Give a benchmark, such as one from `bnqa build`.")
    return instances


def is_instance(record: Mapping[str, Any]) -> bool:
    return "documents" in record or "ctxs" in record


def as_instance(record: Mapping[str, Any], where: str) -> Instance:
    if not is_instance(record):
        raise BnqaError(
            f"{where}: has neither `documents` nor `ctxs`. Give a file in the layout of bnContextQA "
            "or Lost in the Middle, or make one with `bnqa build`."
        )
    try:
        return _completed(_from_lost_in_the_middle(record, where) if "ctxs" in record else record, where)
    except KeyError as error:
        raise BnqaError(f"{where}: the field {error} is missing. Add it.") from error
    except (TypeError, AttributeError) as error:
        raise BnqaError(
            f"{where}: a field has the wrong type. The documents are a list of objects, "
            "`metadata` is an object, and every text is a string."
        ) from error


def credits_of(instance: Instance) -> list[dict[str, str]]:
    """What is known of each document's origin, which may be more than it shows to a reader."""
    shown = [
        {"title": each["title"], "url": each["source"] if "://" in each["source"] else ""}
        for each in instance["documents"]
    ]
    given = instance["metadata"].get("credits")
    if not isinstance(given, list) or [type(credit) for credit in given] != [dict] * len(shown):
        return shown
    return [seen | credit for seen, credit in zip(shown, given, strict=True)]


def content_id(*texts: str) -> str:
    """An id for what came without one, the same in any file and at any place in it."""
    return hashlib.sha256("\n".join(texts).encode()).hexdigest()[:12]


def _from_lost_in_the_middle(record: Mapping[str, Any], where: str) -> Instance:
    marked = [at for at, passage in enumerate(record["ctxs"]) if passage.get("isgold")]
    if len(marked) != 1:
        raise BnqaError(f"{where}: {len(marked)} passages have `isgold`. Mark exactly one.")
    return {
        "language": "en",
        **{key: value for key, value in record.items() if key not in ("ctxs", "nq_annotated_gold")},
        "documents": [
            {"title": passage.get("title"), "content": passage["text"]} for passage in record["ctxs"]
        ],
        "relevant_document_index": marked[0],
    }


def _completed(record: Mapping[str, Any], where: str) -> Instance:
    documents = [
        {**document, **{key: str(document.get(key) or "") for key in ("title", "source")}}
        for document in record["documents"]
    ]
    if not all(document["content"].strip() for document in documents):
        raise BnqaError(f"{where}: a document has no content. Fill it in or remove it.")
    gold = record["relevant_document_index"]
    gold = int(float(gold)) if _WHOLE_NUMBER.fullmatch(str(gold)) else gold
    if type(gold) is not int or not 0 <= gold < len(documents):
        raise BnqaError(
            f"{where}: relevant_document_index is {gold!r:.40}. "
            f"Give a number from 0 to {len(documents) - 1}, one of its {len(documents)} documents."
        )
    given = [*_listed(record.get("answer")), *_listed(record.get("answers"))]
    if any(isinstance(answer, dict | list) for answer in given):
        raise BnqaError(f"{where}: an answer is a list or an object. Give each as one string.")
    answers = list(dict.fromkeys(str(answer) for answer in given if str(answer).strip()))
    if not answers or not record["question"].strip():
        raise BnqaError(f"{where}: the question or its answer is empty. Fill it in.")
    for text in (record["question"], *answers):
        check_segment(text, where, "the question or an answer")
    content = documents[gold]["content"]
    return {
        **record,
        "id": content_id(record["question"], content) if record.get("id") is None else str(record["id"]),
        "language": str(record.get("language") or "bn").strip().lower(),
        "documents": documents,
        "answer": answers[0],
        "answers": answers,
        "relevant_document_index": gold,
        "context_length": length if type(length := record.get("context_length")) is int else len(documents),
        "metadata": {"passage_id": content_id(content), **(record.get("metadata") or {})},
    }


def _listed(value: Any) -> list[Any]:
    return [] if value is None else value if isinstance(value, list) else [value]
