"""The Great Expectations gate, which data passes before it becomes an output."""

from collections.abc import Iterable
from itertools import islice

import pandas as pd
import pyarrow as pa

from bnqa.errors import BnqaError, some
from bnqa.files import project_file, project_root
from bnqa.progress import progress
from bnqa.validation import judge
from bnqa.validation.facts import FACTS, Row, across_rows, ids

_ROWS_NAMED = 20
_ROWS_AT_ONCE = 2000


class Gate:
    """Takes rows part by part, and judges them as one table. It keeps their ids and facts, and no text."""

    def __init__(self, kind: str, where: object, language: str = "bn", documents: int = 30) -> None:
        judge.start()
        self.kind, self.where, self.language, self.documents = kind, where, language, documents
        self._facts: list[pd.DataFrame] = []
        self._ids: list[pa.Array] = []

    def __len__(self) -> int:
        return sum(map(len, self._ids))

    def add(self, rows: pd.DataFrame | Iterable[Row]) -> None:
        remaining = iter(_records(rows))
        while records := list(islice(remaining, _ROWS_AT_ONCE)):
            self._facts.append(self._facts_of(records))
            self._ids.append(pa.array(ids(records), pa.large_string()))

    def check(self, other_splits: Iterable[Row] = ()) -> int:
        """Run the suite, and return how many expectations it has.

        A failure names the rows, counted from 1, and leaves Data Docs. `other_splits` are rows that are not
        judged themselves, but with which these must share no story.
        """
        names = pa.chunked_array(self._ids, pa.large_string()).combine_chunks()
        facts = pd.concat([*self._facts, self._facts_of(other_splits)], ignore_index=True)
        facts = across_rows(facts).iloc[: len(names)].assign(id=names.dictionary_encode().indices.to_pandas())
        facts.index += 1
        suite = project_file(f"expectations/{self.kind}.json").absolute()
        data_docs = project_root() / "reports" / "data-docs" / self.kind
        verdict = judge.judge(judge.Case(facts, suite, {"documents": self.documents}, data_docs))
        if not verdict.failures:
            return verdict.expectations
        failures = sorted(_describe(rule, numbers, names) for rule, numbers in verdict.failures)
        heading = f"{self.where} fails the {self.kind} suite:"
        raise BnqaError("\n".join([heading, *failures, f"Data Docs: {data_docs / 'index.html'}"]))

    def _facts_of(self, rows: Iterable[Row]) -> pd.DataFrame:
        return pd.DataFrame(FACTS[self.kind](rows, self.language))


def validate(
    kind: str, rows: pd.DataFrame | Iterable[Row], where: object, language: str = "bn", documents: int = 30
) -> int:
    """`Gate.check`, for one table or one stream of rows."""
    gate = Gate(kind, where, language, documents)
    gate.add(progress(_records(rows), "Validating"))
    return gate.check()


def _records(rows: pd.DataFrame | Iterable[Row]) -> Iterable[Row]:
    if not isinstance(rows, pd.DataFrame):
        return rows
    columns = {name: rows[name].tolist() for name in rows}  # Several times faster than `to_dict`.
    return (dict(zip(columns, cells, strict=True)) for cells in zip(*columns.values(), strict=True))


def _describe(rule: str, numbers: list[int], names: pa.Array) -> str:
    if not numbers:
        return f"  - {rule}"
    first = ((number, names[number - 1].as_py()) for number in numbers[:_ROWS_NAMED])
    rows = [*(f"{number} ({name})" if name else number for number, name in first), *numbers[_ROWS_NAMED:]]
    return f"  - {rule} Not so in {'row' if len(rows) == 1 else 'rows'} {some(rows, _ROWS_NAMED)}."
