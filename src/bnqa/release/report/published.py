"""The papers' figures beside this run's, under the `paper` profile. published.yaml holds them."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from bnqa.formats.typeset import Cell, Figure, Table
from bnqa.params.load import read_yaml
from bnqa.release.report.charts import Point, Series
from bnqa.release.report.run import Record, Run
from bnqa.release.report.sections import Block, Folded, Section
from bnqa.translation.tables import winners

PAPER = "Paper"  # The heading of a column of published figures.


@dataclass(frozen=True)
class Published:
    """One table of a paper. published.yaml explains the fields."""

    source: str
    title: str
    ours: str
    columns: dict[str, str]
    rows: dict[Any, list[Any]]
    digits: int = 2
    note: str = ""
    counts_of: int | None = None
    folded: bool = False

    def figures(self, row: object) -> Iterator[tuple[str, Any]]:
        """Each figure of a row, with the path to its counterpart among a run's figures."""
        for column, value in zip(self.columns.values(), self.rows[row], strict=True):
            path = self.ours.format(*column.split("/"), row=row)
            yield path, 100 * value / self.counts_of if self.counts_of else value


@cache
def published_tables() -> list[Published]:
    return [Published(**table) for table in read_yaml(Path(__file__).with_name("published.yaml"))]


def published_curve(run: Run, reader: str, size: int, metric: str) -> list[Series]:
    points = [
        Point(position, value, value, value)
        for table in _tables(run)
        for position in table.rows
        for path, value in table.figures(position)
        if path == f"positions/{reader}/documents_{size}/position_{position}/{metric}"
    ]
    return [Series("Published", points, "paper", "dashed", marked=True)] if points else []


def beside_the_papers(run: Run) -> Section | None:
    if not (tables := _tables(run)):
        return None
    figures = {**run.figures, "wins": _wins(run)}
    pairs = [
        (_ours(figures, path, table.digits), value)
        for table in tables
        for row in table.rows
        for path, value in table.figures(row)
    ]
    inside = [ours.low <= value <= ours.high for ours, value in pairs if isinstance(ours, Figure)]
    finding = "The published figures stand beside ours."
    if inside:
        finding = f"The published figure lies inside our interval in {sum(inside)} of {len(inside)} cases."
    blocks: list[Block] = [_beside(table, figures) for table in tables if not table.folded]
    if more := [_beside(table, figures) for table in tables if table.folded]:
        blocks.append(Folded("Significant wins and score distributions", more))
    return Section("Beside the papers", finding, blocks)


def _tables(run: Run) -> list[Published]:
    if run.params.profile != "paper":
        return []
    stages = {*run.figures, *["wins"] * ("comparison" in run.figures)}
    return [table for table in published_tables() if table.ours.split("/")[0] in stages]


def _wins(run: Run) -> Record:
    reports = run.figures.get("comparison", {}).get("test_sets", {})
    return {name: winners(report) for name, report in reports.items()}


def _beside(table: Published, figures: Record) -> Table:
    rows = []
    for row in table.rows:
        cells: list[Cell] = [str(row)]
        for path, value in table.figures(row):
            cells += (
                ["", ""]
                if value is None
                else [_ours(figures, path, table.digits), _text(value, table.digits)]
            )
        rows.append(cells)
    header = ["", *(heading for column in table.columns for heading in (column, PAPER))]
    return Table(table.title, f"{table.source}. {table.note}".strip(), header, rows)


def _ours(figures: Record, path: str, digits: int) -> Cell:
    *parents, key = path.split("/")
    for name in parents:
        figures = figures.get(name, {})
    if figures.get(key) is None:
        return "none"
    return Figure.of(figures, key) if f"{key}_low" in figures else _text(figures[key], digits)


def _text(value: float | bool, digits: int) -> str:
    return str(value) if isinstance(value, bool) else f"{round(value, digits):,.10g}"
