"""Reading rows straight from the pages of a damaged cache, as https://sqlite.org/fileformat2.html lays out.

SQL reaches no row behind a damaged header or inner page, and Python's sqlite3 has no `.recover`.
"""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from bnqa.progress import progress

_PAGE = 4096
_MOST_IN_A_PAGE, _LEAST_IN_A_PAGE = 1002, 489  # Of a row's bytes. The rest go to a chain of other pages.
_LAYOUTS = {0x0A: (8, 0), 0x02: (12, 4)}  # Leaf and inner pages: the bytes before cell list and cell.


def surviving_rows(path: Path) -> Iterator[tuple[bytes, bytes]]:
    """All that has the shape of a key and a value. Whether they are right is for the caller to check."""
    pages = path.stat().st_size // _PAGE
    with path.open("rb") as file:
        for number in progress(range(2, pages + 1), "Reading the damaged cache"):
            page = _page(file, number)
            if page[0] not in _LAYOUTS:
                continue
            header, child = _LAYOUTS[page[0]]
            for at in range(header, min(header + 2 * int.from_bytes(page[3:5]), _PAGE), 2):
                with suppress(IndexError, ValueError):
                    yield _row(_payload(file, page, int.from_bytes(page[at : at + 2]) + child, pages))


def _page(file: BinaryIO, number: int) -> bytes:
    file.seek((number - 1) * _PAGE)
    return file.read(_PAGE)


def _payload(file: BinaryIO, page: bytes, at: int, pages: int) -> bytes:
    size, at = _varint(page, at)
    if size <= _MOST_IN_A_PAGE:
        return page[at : at + size]
    here = _LEAST_IN_A_PAGE + (size - _LEAST_IN_A_PAGE) % (_PAGE - 4)
    here = here if here <= _MOST_IN_A_PAGE else _LEAST_IN_A_PAGE
    payload, following = bytearray(page[at : at + here]), page[at + here : at + here + 4]
    while len(payload) < size <= pages * _PAGE and 1 < int.from_bytes(following) <= pages:
        page = _page(file, int.from_bytes(following))
        following = page[:4]
        payload += page[4:]
    return bytes(payload[:size])


def _row(payload: bytes) -> tuple[bytes, bytes]:
    start, at = _varint(payload, 0)
    key_type, at = _varint(payload, at)
    value_type, at = _varint(payload, at)
    middle = start + (key_type - 12) // 2  # A blob of n bytes has the type 2n + 12.
    if at != start or middle + (value_type - 12) // 2 != len(payload):
        raise ValueError("not a row of two blobs")
    return payload[start:middle], payload[middle:]


def _varint(data: bytes, at: int) -> tuple[int, int]:
    value = 0
    for place in range(at, at + 5):
        value = value << 7 | data[place] & 0x7F
        if data[place] < 0x80:
            return value, place + 1
    raise ValueError("too large a number")
