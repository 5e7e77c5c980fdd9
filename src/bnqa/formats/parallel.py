"""Parallel text: files in which line N of one translates line N of the other."""

from collections.abc import Sequence
from pathlib import Path

from bnqa.errors import BnqaError
from bnqa.files import write_parquet
from bnqa.formats.plain import read_lines
from bnqa.limits import check_segment
from bnqa.text.bijoy import refuse_bijoy


def read_parallel(source_path: Path, target_path: Path) -> tuple[list[str], list[str]]:
    sources = within_limit(read_lines(source_path), f"{source_path}, line")
    targets = read_translations(target_path, sources, str(source_path))
    if not any(source.strip() for source in sources):
        raise BnqaError(f"{source_path}: holds no text. Give a file with one segment on each line.")
    return sources, targets


def read_translations(path: Path, sources: Sequence[str], sources_name: str) -> list[str]:
    """A file that must have a line for each of the sources."""
    lines = read_lines(path)
    if len(lines) != len(sources):
        surplus = [*lines[len(sources) :], *sources[len(lines) :]]
        raise BnqaError(
            f"{sources_name} has {len(sources)} lines and {path} has {len(lines)}. "
            + (
                "Each file needs one line for every segment; an empty line counts as one."
                if any(map(str.strip, surplus))
                else "Remove the empty lines at the end of the longer one."
            )
        )
    return in_unicode(lines, f"{path}, line")


def within_limit(texts: list[str], place: str) -> list[str]:
    for number, text in enumerate(texts, 1):
        check_segment(text, f"{place} {number}")
    return texts


def in_unicode(texts: list[str], place: str) -> list[str]:
    """The texts, unless one is too long or in the Bijoy font encoding. `place` goes before its number."""
    for number, text in enumerate(within_limit(texts, place), 1):
        refuse_bijoy(text, f"{place} {number}")
    return texts


def write_recording(source_path: Path, target_path: Path, out: Path) -> None:
    """The table in which the `recorded` system looks translations up."""
    import pandas as pd

    sources, translations = read_parallel(source_path, target_path)
    write_parquet(out, pd.DataFrame({"source": sources, "translation": translations}))
