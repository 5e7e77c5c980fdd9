"""Tables of sources and their translations: segments to draw from, a sample to rate, or ready scores."""

import math
from pathlib import Path

import pandas as pd

from bnqa.errors import BnqaError
from bnqa.formats.ratings import OPTIONAL, REQUIRED, as_number, as_truth, as_weights, check_pair
from bnqa.formats.tables import read_table

PAIR = ["source", "translation"]
_SIDES = {side: REQUIRED[side] for side in PAIR}


def read_pairs(path: Path) -> pd.DataFrame:
    """Each row's id, kind, source, translation, weight, repaired and fixed. Only the texts are required."""
    optional = {"id": OPTIONAL["id"], "kind": [], "weight": [], "repaired": [], "fixed": []}
    table = read_table(path, _SIDES, optional).reindex(columns=[*PAIR, *optional], fill_value="").astype(str)
    if table.empty:
        raise BnqaError(f"{path}: has no rows under its header. Add sources and their translations.")
    places = [f"{path}, row {number}" for number in table.index]
    for source, translation, place in zip(table["source"], table["translation"], places, strict=True):
        check_pair(source, translation, place)
    return table.assign(
        id=[name.strip() or str(number) for number, name in enumerate(table["id"], 1)],
        kind=table["kind"].str.strip().str.lower(),
        weight=list(as_weights(table["weight"].to_dict(), path).values()),
        repaired=list(map(as_truth, table["repaired"], places)),
        fixed=table["fixed"].str.strip().str.lower() == "true",
    ).reset_index(drop=True)


def read_scores(path: Path, column: str) -> pd.Series:
    """The numbers in a column, indexed by source and translation."""
    table = read_table(path, {**_SIDES, column: []}).astype(str)
    scores = table[column].map(as_number)
    for number, score in scores.items():
        if not math.isfinite(score) or abs(score) > 1.5:  # CometKiwi can pass 1 by a little.
            raise BnqaError(
                f"{path}, row {number}: {column} is {table[column][number][:40]!r}. Give one from -1 to 1."
            )
    return scores.groupby([table[side] for side in PAIR]).mean()
