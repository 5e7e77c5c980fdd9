"""What the report needs of the segment tables, read in batches: they may have millions of rows."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, fields
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from bnqa.conversations.parts import SEGMENTS_A_PART, read_batches, read_rows
from bnqa.release.report.sections import Rejection

KINDS = ("story", "question", "answer")
EDGES = np.arange(51) / 50


@dataclass(frozen=True)
class Histogram:
    """Counts of translated segments between EDGES, by kind. The outer bins are open."""

    counts: dict[str, NDArray[np.int64]]
    below: int  # Under the threshold, which need not be an edge.


def score_histogram(segments: Path, column: str, threshold: float) -> Histogram:
    counts = np.zeros((len(KINDS), len(EDGES) - 1), np.int64)
    below = 0
    for batch in _batches(segments, "kind", "fixed", column):
        translated = batch.filter(pc.and_(pc.invert(batch["fixed"]), pc.is_finite(batch[column])))
        scores = translated[column].to_numpy()
        kinds = pc.index_in(translated["kind"], pa.array(KINDS)).to_numpy()
        cells = kinds * counts.shape[1] + np.searchsorted(EDGES[1:-1], scores, "right")
        counts += np.bincount(cells, minlength=counts.size).reshape(counts.shape)
        below += int((scores < threshold).sum())
    return Histogram(dict(zip(KINDS, counts, strict=True)), below)


def rejected_examples(rejects: Path, each: int) -> dict[str, tuple[int, list[Rejection]]]:
    """For each reason, how many segments were at fault, and a few of them from all through the file."""
    at_fault = _rows_at_fault(rejects)
    if not at_fault:
        return {}
    chosen = [np.unique(rows[np.linspace(0, len(rows) - 1, each).astype(int)]) for rows in at_fault.values()]
    table = read_rows(rejects, pd.Index(np.concatenate(chosen)))[[field.name for field in fields(Rejection)]]
    return {
        reason: (len(rows), [Rejection(*row) for row in table.loc[shown].itertuples(index=False)])
        for (reason, rows), shown in zip(at_fault.items(), chosen, strict=True)
    }


def _rows_at_fault(rejects: Path) -> dict[str, NDArray[np.int64]]:
    """By reason, the commonest first. Most rejects are sound, and only fell with their `cause`."""
    parts = defaultdict(list)
    start = 0
    for batch in _batches(rejects, "id", "cause", "kind", "reason"):
        own = pc.and_(pc.equal(batch["id"], batch["cause"]), pc.not_equal(batch["kind"], "conversation"))
        reasons = batch["reason"].filter(own).to_numpy(zero_copy_only=False)
        places = start + np.flatnonzero(own)
        for reason in set(reasons):
            parts[reason].append(places[reasons == reason])
        start += len(batch)
    rows = {reason: np.concatenate(parts[reason]) for reason in sorted(parts)}
    return dict(sorted(rows.items(), key=lambda item: -len(item[1])))


def _batches(path: Path, *columns: str) -> Iterator[pa.RecordBatch]:
    return (batch for batch, _ in read_batches(path, "Reporting", SEGMENTS_A_PART, columns))
