"""The records that formats read into, and that stages pass on."""

from collections.abc import Iterable
from dataclasses import dataclass, fields
from typing import Any, TypeVar

import pandas as pd

Record = TypeVar("Record")


@dataclass(frozen=True, slots=True)
class Passage:
    """A whole article as collected, or one piece of it once curated."""

    id: str
    text: str
    title: str = ""
    url: str = ""
    revision: str = ""
    topic: str = ""
    licence: str = ""
    source: str = ""  # The name of the source in the parameters.


@dataclass(frozen=True, slots=True)
class Question:
    """A question with every reference answer, and the passage that it was asked about."""

    id: str
    question: str
    answers: tuple[str, ...]
    context: str
    title: str = ""
    url: str = ""
    licence: str = ""
    source: str = ""


def to_table(records: Iterable[Record], kind: type[Record]) -> pd.DataFrame:
    names = [field.name for field in fields(kind)]  # type: ignore[arg-type]
    return pd.DataFrame([[getattr(record, name) for name in names] for record in records], columns=names)


def from_table(table: pd.DataFrame, kind: type[Record]) -> list[Record]:
    names = [field.name for field in fields(kind)]  # type: ignore[arg-type]
    return [kind(*map(_plain, row)) for row in table[names].itertuples(index=False, name=None)]


def _plain(cell: Any) -> Any:
    return tuple(cell.tolist()) if getattr(cell, "ndim", 0) else cell  # Parquet gives lists as arrays.
