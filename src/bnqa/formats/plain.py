"""UTF-8 text and JSON, compressed or not."""

import bz2
import gzip
import lzma
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import orjson

from bnqa.errors import BnqaError

_OPENERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
_STRING_OR_TRAILING_COMMA = re.compile(r'("(?:[^"\\]++|\\.)*+")|,(?=\s*[\]}])')


def format_suffix(path: Path) -> str:
    """The suffix that names the format: `.jsonl` for `a.JSONL.gz`."""
    return (Path(path.stem) if path.suffix.lower() in _OPENERS else path).suffix.lower()


@contextmanager
def opened(path: Path) -> Iterator[IO[bytes]]:
    """Open a file to read, decompressing by its suffix."""
    try:
        with _OPENERS.get(path.suffix.lower(), open)(path, "rb") as file:
            yield file
    except (FileNotFoundError, IsADirectoryError, PermissionError) as error:
        raise BnqaError(f"{path}: {error.strerror}. Give the path of a readable file.") from error
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        raise BnqaError(f"{path}: damaged or cut short ({error}). Get the file again.") from error


def decode(content: bytes, where: object) -> str:
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise BnqaError(f"{where}, line {line}: not UTF-8 text. Save the file as UTF-8.") from error


def read_text(path: Path) -> str:
    with opened(path) as file:
        return decode(file.read(), path).replace("\r\n", "\n")


def read_lines(path: Path) -> list[str]:
    """Only a newline ends a line: `splitlines` would also break at U+2028, and misalign parallel files."""
    text = read_text(path)
    return text.removesuffix("\n").split("\n") if text else []


def read_json(path: Path) -> Any:
    """One JSON value, or a list with the value of each line of JSON Lines, whatever the suffix."""
    text = read_text(path)
    lines = [(number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    one_a_line = len(lines) > 1 and all(line.lstrip().startswith("{") for _, line in lines[:2])
    if not lines or one_a_line or format_suffix(path) in (".jsonl", ".ndjson"):
        return [_parse(line, path, number) for number, line in lines]
    return _parse(text, path, 1)


def read_objects(path: Path) -> list[dict[str, Any]]:
    """The objects of a JSON Lines file, of a JSON list, or of a list under the key `data`."""
    value = read_json(path)
    if isinstance(value, list) and len(value) == 1 and isinstance(value[0], list | dict):
        value = value[0]
    if isinstance(value, dict):
        value = value["data"] if isinstance(value.get("data"), list) else [value]
    for number, item in enumerate(value if isinstance(value, list) else [value], 1):
        if not isinstance(item, dict):
            raise BnqaError(f"{path}, record {number}: not a JSON object. Give one object for each record.")
    return value


def _parse(text: str, path: Path, first_line: int) -> Any:
    try:
        try:
            return orjson.loads(text)
        except orjson.JSONDecodeError:  # bnContextQA is published with a trailing comma.
            return orjson.loads(_STRING_OR_TRAILING_COMMA.sub(lambda found: found[1] or " ", text))
    except orjson.JSONDecodeError as error:
        place = f"line {first_line + error.lineno - 1}, column {error.colno}"
        raise BnqaError(f"{path}, {place}: not valid JSON ({error.msg}). Correct the file there.") from error
