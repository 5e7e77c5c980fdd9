"""The grid of context sizes and gold positions, and the documents that each of its cells shows."""

import hashlib
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from bnqa.errors import BnqaError
from bnqa.formats.benchmark import Instance
from bnqa.params.reading import Reader

Document = Mapping[str, str]

PAPER_POSITIONS = {5: (1, 3, 5), 10: (1, 3, 5, 7, 10), 20: (1, 5, 10, 15, 20), 30: (1, 5, 10, 15, 20, 25, 30)}


class Cell(NamedTuple):
    documents: int
    position: int  # From 1.


CLOSED_BOOK, GOLD_ONLY = Cell(0, 0), Cell(1, 1)


def grid(reader: Reader, available: int) -> list[Cell]:
    """The cells to read, given the most documents that an instance has."""
    fitting = [size for size in PAPER_POSITIONS if size <= available]
    sizes = sorted(set(reader.documents)) or fitting or [available]
    if sizes[-1] > available:
        raise BnqaError(
            f"Contexts of {sizes[-1]} documents were asked for, and no instance has more than {available}. "
            "Ask for fewer documents, or build the benchmark with more."
        )
    wanted = sorted(set(reader.positions))
    if wanted and wanted[-1] > sizes[-1]:
        raise BnqaError(f"Position {wanted[-1]} is past the last of {sizes[-1]} documents. Leave it out.")
    cells = [Cell(size, at) for size in sizes for at in wanted or _positions(size) if at <= size]
    controls = [CLOSED_BOOK, GOLD_ONLY] if reader.controls and not reader.key_value else []
    return list(dict.fromkeys([*controls, *cells]))


def contexts(instance: Instance, cells: Sequence[Cell], seed: int) -> dict[Cell, list[Document]]:
    """What each cell shows, for the cells that the instance can fill.

    The distractors get one seeded order, whatever order they came in. A shorter context takes the first of
    them, and between positions only the gold moves.
    """
    others = list(instance["documents"])
    gold = others.pop(instance["relevant_document_index"])
    others.sort(key=lambda other: _lot(seed, instance["question"], other["title"], other["content"]))
    return {
        cell: [*others[: cell.position - 1], gold, *others[cell.position - 1 : cell.documents - 1]]
        if cell.documents
        else []
        for cell in cells
        if cell.documents <= len(instance["documents"])
    }


def seeded_sample(instances: Sequence[Instance], count: int | None, seed: int) -> list[Instance]:
    """`count` instances, in their own order. A larger sample holds every smaller one."""
    drawn = sorted(range(len(instances)), key=lambda at: _lot(seed, instances[at]["id"]))[:count]
    return [instances[at] for at in sorted(drawn)]


def _positions(size: int) -> Sequence[int]:
    quarters = {1 + (size - 1) * quarter // 4 for quarter in range(5)}
    return PAPER_POSITIONS.get(size) or sorted(quarters)


def _lot(seed: int, *texts: str) -> bytes:
    return hashlib.sha256("\n".join([str(seed), *texts]).encode()).digest()
