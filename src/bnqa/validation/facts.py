"""What is true of each row, as columns for the suites in expectations/ to judge.

The rows may come from anyone's file, so a missing or mistyped field is a fact to report, never a crash.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd

from bnqa.text.answers import holds_answer
from bnqa.text.bijoy import looks_like_bijoy
from bnqa.text.languages import LANGUAGES
from bnqa.text.normalize import is_normalized, tidy

Row = Mapping[str, Any]
Facts = Iterator[dict[str, Any]]


def passage_facts(rows: Iterable[Row], language: str) -> Facts:
    for row in rows:
        text = _text(row, "text")
        yield {
            "complete": bool(_id(row) and text.strip()),
            "text_key": _key(text, language),
            **_encoding([text, _text(row, "title")], language),
        }


def benchmark_facts(rows: Iterable[Row], language: str) -> Facts:
    for row in rows:
        code = _text(row, "language") if _text(row, "language") in LANGUAGES else language
        documents = _list(row, "documents")
        titles = [_text(document, "title") for document in documents]
        contents = [_text(document, "content") for document in documents]
        question, answer = _text(row, "question"), _text(row, "answer")
        answers = {answer, *(other for other in _list(row, "answers") if isinstance(other, str))}
        gold = row.get("relevant_document_index")
        gold = gold if type(gold) is int and 0 <= gold < len(documents) else None
        distractors = [text for texts in (titles, contents) for at, text in enumerate(texts) if at != gold]
        yield {
            "complete": all(text.strip() for text in (question, answer, *contents)),
            "documents": len(documents),
            "context_length_matches": row.get("context_length") == len(documents),
            "gold_index_in_range": gold is not None,
            # Without a gold, the next two would only repeat that fault.
            "gold_holds_answer": gold is None or holds_answer(contents[gold], answer, code),
            "answer_in_distractor": gold is not None
            and any(holds_answer(text, wanted, code) for wanted in answers for text in distractors),
            "repeated_documents": len(contents) - len({_key(content, code) for content in contents}),
            **_encoding([question, *answers, *titles, *contents], code),
        }


def translation_facts(rows: Iterable[Row], language: str) -> Facts:
    for row in rows:
        translated = isinstance(row.get("translation"), str)
        yield {
            "complete": bool(_id(row) and _text(row, "source").strip() and translated),
            "normalized": is_normalized(_text(row, "translation"), language),
        }


def score_facts(rows: Iterable[Row], language: str) -> Facts:
    for row in rows:
        score = row.get("score")
        yield {
            "score": float(score) if isinstance(score, int | float) else float("nan"),
            "normalized": is_normalized(_text(row, "translation"), language),
        }


def split_facts(rows: Iterable[Row], language: str) -> Facts:
    for row in rows:
        questions, answers = _list(row, "questions"), _list(row, "answers")
        texts = [
            _text(row, "story"),
            *(_text(turn, "question") for turn in questions),
            *(_text(turn, "answer") for turn in answers),
        ]
        references = [
            other for turn in answers for other in _list(turn, "references") if isinstance(other, str)
        ]
        turns = list(range(1, len(questions) + 1))
        yield {
            "complete": bool(_id(row) and questions and all(text.strip() for text in texts)),
            "consecutive_turns": _turn_ids(questions) == turns == _turn_ids(answers),
            "split_key": hash(_text(row, "split")),
            "story_id_key": hash(_text(row, "story_id")),
            "story_key": hash(tidy(_text(row, "story"), language)),
            **_encoding(texts + references, language),
        }


FACTS: dict[str, Callable[[Iterable[Row], str], Facts]] = {
    "passages": passage_facts,
    "benchmark": benchmark_facts,
    "translations": translation_facts,
    "scores": score_facts,
    "splits": split_facts,
}


def across_rows(facts: pd.DataFrame) -> pd.DataFrame:
    """Add what only all the rows together can tell."""
    if "split_key" not in facts:
        return facts
    counts = [
        facts.groupby(key)["split_key"].transform("nunique").where(facts[key] != hash(""), 0)
        for key in ("story_id_key", "story_key")
    ]
    return facts.assign(splits_with_story=np.maximum(*counts))


def ids(rows: Iterable[Row]) -> list[str | None]:
    """None where a row has no id, as in bnContextQA's own files."""
    return [_id(row) or None for row in rows]


def _id(row: Row) -> str:
    return "" if row.get("id") is None else str(row["id"])


def _turn_ids(turns: Sequence[Any]) -> list[Any]:
    """BCoQA numbers only its answers, so a turn with no number has that of its place."""
    return [turn.get("turn_id", at) if isinstance(turn, dict) else None for at, turn in enumerate(turns, 1)]


def _text(record: Any, field: str) -> str:
    value = record.get(field) if isinstance(record, dict) else None
    return value if isinstance(value, str) else ""


def _list(record: Any, field: str) -> list[Any]:
    value = record.get(field) if isinstance(record, dict) else None
    return list(value) if isinstance(value, list | tuple | np.ndarray) else []


def _encoding(texts: Sequence[str], language: str) -> dict[str, bool]:
    return {"normalized": all(_is_well_encoded(text, language) for text in texts)}


@lru_cache(maxsize=2**16)  # A passage is a distractor for many questions.
def _is_well_encoded(text: str, language: str) -> bool:
    return is_normalized(text, language) and not looks_like_bijoy(text)


@lru_cache(maxsize=2**16)
def _key(text: str, language: str) -> int:
    """Equal for texts that differ only in encoding or spacing. Numbers keep users' text out of Data Docs."""
    return hash(tidy(text, language))
