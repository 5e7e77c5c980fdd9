"""Parallel text: two files in which line N of one translates line N of the other."""

from pathlib import Path

from bnqa.errors import BnqaError
from bnqa.formats.plain import read_lines


def read_parallel(source_path: Path, target_path: Path) -> tuple[list[str], list[str]]:
    sources, targets = read_lines(source_path), read_lines(target_path)
    if len(sources) != len(targets):
        raise BnqaError(
            f"{source_path} has {len(sources)} lines and {target_path} has {len(targets)}. "
            "Parallel files need one line each for every segment; an empty line counts as one."
        )
    if not any(source.strip() for source in sources):
        raise BnqaError(f"{source_path}: holds no text. Give a file with one segment on each line.")
    return sources, targets
