"""Putting segments together again as conversations: BCoQA's layout, with a trace beside every text."""

from collections import namedtuple
from collections.abc import Iterator
from itertools import groupby
from operator import attrgetter
from typing import Any

import pandas as pd

from bnqa.conversations.segments import join_story
from bnqa.formats.conversations.records import Span

_TRACE = {"english": "string", "score": "float64", "origin": "string"}
_ANSWER = {
    "turn_id": "int64",
    "answer": "string",
    **_TRACE,
    **dict.fromkeys(("type", "form", "english_span", "evidence"), "string"),
    "evidence_start": "int64",
    "evidence_end": "int64",
    "english_evidence": "string",
    "matches_evidence": "bool",
    "references": ["string"],
    "reference_traces": [_TRACE],  # Never empty, or a loader could not infer its type from the first file.
}
FIELDS = {  # The type of everything in a line, for the dataset card.
    **dict.fromkeys(("id", "split", "source", "domain", "title", "story_id", "story"), "string"),
    "questions": [{"turn_id": "int64", "question": "string", **_TRACE}],
    "answers": [_ANSWER],
    "sentences": [{"start": "int64", "end": "int64", **_TRACE}],
}
_COLUMNS = [
    *("id", "conversation", "kind", "turn", "position", "gap", "source", "translation", "score", "origin"),
    *("form", "span", "answer_type", "evidence_start", "evidence_stop", "matches_evidence"),
]
_Row = namedtuple("_Row", _COLUMNS)  # type: ignore[misc]


def assemble(segments: pd.DataFrame, roster: pd.DataFrame) -> Iterator[dict[str, Any]]:
    present = roster[roster["id"].isin(segments["conversation"].unique())]
    about = present.set_index("id")[["split", "source", "domain", "title", "story_id"]].to_dict("index")
    table = segments[_COLUMNS].assign(
        matches_evidence=segments["matches_evidence"].to_numpy(object, na_value=None)
    )
    records = map(_Row._make, zip(*(table[name].tolist() for name in _COLUMNS), strict=True))
    for name, rows in groupby(records, attrgetter("conversation")):
        yield {"id": name, **about[name], **_conversation(list(rows))}


def _conversation(rows: list[Any]) -> dict[str, Any]:
    sentences = [row for row in rows if row.kind == "story"]
    story, spans = join_story((row.translation for row in sentences), (row.gap for row in sentences))
    questions: list[dict[str, Any]] = []
    answers: list[dict[str, Any]] = []
    for row in rows[len(sentences) :]:
        if row.kind == "question":
            questions.append({"turn_id": row.turn, "question": row.translation, **_trace(row)})
        elif row.position:
            answers[-1]["references"].append(row.translation)
            answers[-1]["reference_traces"].append(_trace(row))
        else:
            answers.append(_answer(row, story, spans, sentences))
    traces = [
        {"start": start, "end": end, **_trace(row)}
        for row, (start, end) in zip(sentences, spans, strict=True)
    ]
    return {"story": story, "questions": questions, "answers": answers, "sentences": traces}


def _answer(row: Any, story: str, spans: list[Span], sentences: list[Any]) -> dict[str, Any]:
    evidence = slice(row.evidence_start, row.evidence_stop)
    start, end = (spans[evidence.start][0], spans[evidence.stop - 1][1]) if evidence.stop else (-1, -1)
    return {
        "turn_id": row.turn,
        "answer": row.translation,
        **_trace(row),
        "type": row.answer_type,
        "form": row.form,
        "english_span": row.span,
        "evidence": story[start:end],
        "evidence_start": start,
        "evidence_end": end,
        "english_evidence": " ".join(sentence.source for sentence in sentences[evidence]),
        "matches_evidence": row.matches_evidence,
        "references": [row.translation],
        "reference_traces": [_trace(row)],
    }


def _trace(row: Any) -> dict[str, Any]:
    return {"english": row.source, "score": row.score, "origin": row.origin}
