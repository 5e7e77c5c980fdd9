"""Ratings of translations from 0 to 100: our app's, a spreadsheet's, or WMT's."""

import math
import re
import unicodedata
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from bnqa.errors import BnqaError
from bnqa.formats.tables import read_rows
from bnqa.limits import check_segment
from bnqa.progress import note
from bnqa.text.bijoy import refuse_bijoy
from bnqa.text.normalize import tidy

COLUMNS = ["id", "source", "translation", "rater", "rating", "kind", "weight", "repaired"]
GOOD_RATING = 70  # A translation rated above this is good enough, as in the BCoQA paper.

REQUIRED = {
    "source": ["original", "src", "english"],
    "translation": ["mt", "target", "hypothesis", "bangla"],
    "rating": ["ratings", "scores", "human_score", "mean", "score"],
}
OPTIONAL = {"id": ["index"], "rater": ["rater_id", "annotator"], "kind": [], "weight": [], "repaired": []}
_GROUPED = re.compile(r"\d{1,3}(?P<mark>[,. ])(?:\d{2,3}(?P=mark))*\d{3}(?!(?P=mark))[.,]\d+")
_THOUSANDS_OR_DECIMALS = re.compile(r"(?!0)\d{1,3},\d{3}")
_TRUTH = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False, "": False}


def read_ratings(path: Path) -> pd.DataFrame:
    """One row for each single rating, with all of `COLUMNS`. Text is as the file has it.

    Several raters' ratings may stand in one cell, as WMT's do, or in numbered columns. Without a rater
    column, the ratings of a segment go to raters "1", "2" and so on. Without ids, each distinct pair gets
    a number.
    """
    table = read_rows(path, REQUIRED, OPTIONAL, several="rating").records
    weights = as_weights({number: row.get("weight", "") for number, row in table.items()}, path)
    rows, unrated = [], 0
    raters: dict[str, str] = {}  # Each by its first spelling.
    numbers: dict[tuple[str, str], int] = {}
    for number, given_cells in table.items():
        row = dict.fromkeys(COLUMNS, "") | given_cells
        place = f"{path}, row {number}"
        pair = (str(row["source"]), str(row["translation"]))
        check_pair(*pair, place)
        rater = tidy(str(row["rater"]))
        segment = {
            "id": str(row["id"]).strip() or str(numbers.setdefault(pair, len(numbers) + 1)),
            "source": pair[0],
            "translation": pair[1],
            "rater": raters.setdefault(rater.casefold(), rater),
            "kind": str(row["kind"]).strip().lower(),
            "weight": weights[number],
            "repaired": as_truth(row["repaired"], place),
        }
        given = [rating for cell in row["rating"] for rating in _ratings(cell, place)]
        if given and not "".join(pair).strip():
            raise BnqaError(
                f"{place}: has a rating, but no source or translation. Add them, or delete the row."
            )
        rows += [{**segment, "rating": rating} for rating in given]
        unrated += not given
    if not rows:
        raise BnqaError(f"{path}: holds no ratings. Fill in the rating column, from 0 to 100.")
    if unrated:
        note(f"{path}: left out {unrated} of {len(table)} rows, which have no rating.")
    ratings = pd.DataFrame(rows, columns=COLUMNS)
    if len(ratings) >= 20 and ratings.rating.max() <= 10:
        raise BnqaError(f"{path}: no rating is above {ratings.rating.max():g}. Rescale them to 0 to 100.")
    turn = ratings.groupby(["id", "source", "translation"]).cumcount() + 1
    return ratings.assign(rater=ratings.rater.where(ratings.rater != "", turn.astype(str)))


def holds_ratings(path: Path) -> bool:
    """Whether someone may have typed ratings into a sheet. Only one that is sure to have none does not."""
    try:
        _, rows, added_columns = read_rows(path, REQUIRED, OPTIONAL, several="rating")
        cells = (cell for row in rows.values() for cell in row["rating"])
        return bool(added_columns) or any(str(cell).strip() for cell in cells)
    except BnqaError:
        return path.stat().st_size > 0


def check_pair(source: str, translation: str, place: str) -> None:
    check_segment(source, place, "the source")
    check_segment(translation, place, "the translation")
    refuse_bijoy(translation, place)


def _ratings(cell: Any, place: str) -> list[float]:
    text = str(cell).strip()
    parts = text.strip("[]").split(",") if text.startswith("[") else [text]
    ratings = [as_number(part) for part in parts if part.strip()]
    if not all(0 <= rating <= 100 for rating in ratings):
        raise BnqaError(f"{place}: the rating is {text[:40]!r}. Give a number from 0 to 100.")
    return ratings


def as_weights(cells: Mapping[int, Any], path: Path) -> dict[int, float]:
    """By row number. The comma in 1,234 is a decimal one only if another row shows that."""
    texts = {number: str(cell).strip() or "1" for number, cell in cells.items()}
    with_comma = [number for number, text in texts.items() if "," in text and "." not in text]
    if with_comma and all(_THOUSANDS_OR_DECIMALS.fullmatch(texts[number]) for number in with_comma):
        raise BnqaError(
            f"{path}, row {with_comma[0]}: the comma in the weight {texts[with_comma[0]]} could mark "
            "thousands or decimals. Write the weights with a decimal point, and no other mark."
        )
    weights = {number: as_number(text) for number, text in texts.items()}
    for number, weight in weights.items():
        if not 0 < weight < math.inf:
            raise BnqaError(
                f"{path}, row {number}: the weight is {texts[number]!r:.40}. "
                "Give a number above 0, or leave it empty."
            )
    return weights


def as_truth(cell: Any, place: str) -> bool:
    word = str(cell).strip().lower()
    if word not in _TRUTH:
        raise BnqaError(f"{place}: repaired is {cell!r:.40}. Give true or false.")
    return _TRUTH[word]


def as_number(text: str) -> float:
    """A spreadsheet may write a decimal comma, and marks between thousands."""
    text = unicodedata.normalize("NFKC", text[:100]).strip()
    if grouped := _GROUPED.fullmatch(text):
        text = text.replace(grouped["mark"], "")
    try:
        return float(text.replace(",", "."))
    except ValueError:
        return math.nan
