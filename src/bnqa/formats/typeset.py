"""Tables for people, in Markdown, LaTeX and CSV. Whatever a cell holds, it stays text."""

import csv
import io
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

FORMULA = r"'*[=+\-@\t\r]"  # What a spreadsheet would run, were it not behind an apostrophe.

_MARKDOWN_SIGNS = re.compile(r"[\\`*_\[\]<>|~$&#]")
_LATEX_SIGNS = str.maketrans(
    {sign: f"\\{sign}" for sign in "&%$#_{}"}
    | {sign: f"{{{sign}}}" for sign in "[]*-`"}  # Or they extend a line break, or form ligatures.
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
    }
)


@dataclass(frozen=True)
class Figure:
    """A number with its interval."""

    value: float
    low: float
    high: float
    bold: bool = False

    @classmethod
    def of(cls, record: Mapping[str, Any], key: str, bold: bool = False) -> Self:
        """From a metrics file, which has KEY, KEY_low and KEY_high."""
        return cls(record[key], record[f"{key}_low"], record[f"{key}_high"], bold)


Cell = str | Figure


@dataclass(frozen=True)
class Table:
    title: str
    caption: str
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]


def markdown(table: Table) -> str:
    def row(cells: Sequence[Cell]) -> str:
        return f"| {' | '.join(map(_markdown_cell, cells))} |"

    lines = [row(table.header), "|---" * len(table.header) + "|", *map(row, table.rows)]
    return (
        f"## {_markdown_cell(table.title)}\n\n{_markdown_cell(table.caption)}\n\n" + "\n".join(lines) + "\n"
    )


def latex(table: Table) -> str:
    """A float to `\\input`. It needs no package."""

    def row(cells: Sequence[Cell]) -> str:
        return " & ".join(map(_latex_cell, cells)) + r" \\"

    lines = [
        r"\begin{table*}",
        r"\centering\small",
        rf"\begin{{tabular}}{{{'l' * len(table.header)}}}",
        *(r"\hline", row(table.header), r"\hline", *map(row, table.rows), r"\hline"),
        r"\end{tabular}",
        rf"\caption{{{_latex_cell(f'{table.title}. {table.caption}')}}}",
        r"\end{table*}",
    ]
    return "\n".join(lines) + "\n"


def spreadsheet(records: Sequence[Mapping[str, object]]) -> str:
    """CSV with the byte-order mark that Excel needs to read Bangla."""

    def guarded(cell: object) -> object:
        return f"'{cell}" if isinstance(cell, str) and re.match(FORMULA, cell) else cell

    text = io.StringIO()
    rows = [*records[:1], *(record.values() for record in records)]
    csv.writer(text).writerows(map(guarded, row) for row in rows)
    return f"\ufeff{text.getvalue()}"


def markdown_text(text: str) -> str:
    return _MARKDOWN_SIGNS.sub(r"\\\g<0>", " ".join(text.split()))


def _markdown_cell(cell: Cell) -> str:
    if isinstance(cell, str):
        return markdown_text(cell)
    mark = "**" if cell.bold else ""
    return f"{mark}{cell.value:.2f}{mark} ({cell.low:.2f}, {cell.high:.2f})"


def _latex_cell(cell: Cell) -> str:
    if isinstance(cell, str):
        return " ".join(cell.split()).translate(_LATEX_SIGNS)
    value = rf"\mathbf{{{cell.value:.2f}}}" if cell.bold else f"{cell.value:.2f}"
    return rf"${value}$ {{\scriptsize $({cell.low:.2f}, {cell.high:.2f})$}}"
