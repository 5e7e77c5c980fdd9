"""UTF-8 text and JSON, compressed or not."""

import gc
import io
import re
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from operator import length_hint
from pathlib import Path
from typing import Any

import orjson

from bnqa import limits
from bnqa.errors import BnqaError
from bnqa.formats.opening import BLOCK_BYTES, format_suffix, opened

JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")

_NOT_UTF8 = 'not UTF-8 text. Save the file as UTF-8 (in Excel: "CSV UTF-8"; in Notepad: Encoding, UTF-8).'
_AN_OBJECT_A_LINE = re.compile(rb"(?:\xef\xbb\xbf)?\s*+\{[^\r\n]*\}[ \t]*+[\r\n]\s*+\{")
_ONE_VALUE = re.compile(rb"(?:\xef\xbb\xbf)?\s*+(?:\[|\{[^\r\n]*+(?<=[\[{])[\r\n])")
_OPENS_JSON = re.compile(rb"\s*+(?:[\[{]|\Z)")
# bnContextQA is published with a trailing comma, and Python writes an empty cell as NaN.
_STRING_OR_SLIP = re.compile(r'("(?:[^"\\]++|\\.)*+"?)|,(?=\s*+[\]}])|(NaN)')


def text_blocks(file: io.BufferedReader, where: object) -> Iterator[tuple[int, str]]:
    """Whole lines, some megabytes at a time, each lot with the number of its first."""
    for number, block in _blocks(file, where):
        text = _decode(block, where, number)
        if len(text.partition("\n")[0]) > limits.TEXT_CHARACTERS:  # The others are shorter than a block.
            raise limits.too_long(f"{where}, line {number}", "the line")
        yield number, text


def lines_of(file: io.BufferedReader, where: object) -> Iterator[str]:
    """`splitlines` would also break at U+2028 or a stray CR, and so misalign parallel files."""
    return chain.from_iterable(text.removesuffix("\n").split("\n") for _, text in text_blocks(file, where))


def read_lines(path: Path) -> list[str]:
    with opened(path) as file:
        return list(lines_of(file, path))


def read_text(path: Path) -> str:
    """One text, such as a prompt."""
    with opened(path) as file:
        return text_of(lines_of(file, path), path)


def text_of(lines: Iterable[str], where: object) -> str:
    kept, size = [], -1
    for line in lines:
        kept.append(line)
        if (size := size + len(line) + 1) > limits.TEXT_CHARACTERS:
            raise limits.too_long(where, "the text")
    return "\n".join(kept).replace("\r", "\n")


def read_json(path: Path) -> Any:
    """One JSON value, or a list with the value of each line of JSON Lines, whatever the suffix."""
    with opened(path) as file:
        is_lines = _is_json_lines(file, path)
        values = list(_line_values(file, path) if is_lines else _whole_value(file, path))
    return values if is_lines or not values else values[0]


def iter_objects(path: Path) -> Iterator[dict[str, Any]]:
    """The objects of a JSON Lines file, which is streamed, of a JSON list, or of a list under `data`."""
    if format_suffix(path) == ".parquet":
        raise BnqaError(f"{path}: only JSON is read here. For a dataset's copy, give the .jsonl beside it.")
    with opened(path) as file:
        values = (_line_values if _is_json_lines(file, path) else _whole_value)(file, path)
        first = list(islice(values, 2))
        items = _popped(_listed(first.pop())) if len(first) == 1 else chain(first, values)
        for number, item in enumerate(items, 1):
            if not isinstance(item, dict):
                raise BnqaError(
                    f"{path}, record {number}: not a JSON object. Give one object for each record."
                )
            yield item


def read_objects(path: Path) -> list[dict[str, Any]]:
    return list(iter_objects(path))


def json_value(content: bytes | bytearray, where: object, first_line: int = 1) -> Any:
    try:
        value = orjson.loads(content)
    except orjson.JSONDecodeError:
        value = _forgiving(_decode(content, where, first_line), where, first_line)
    if _is_past_limits(value, len(content) > limits.TEXT_CHARACTERS):
        _refuse(value, f"{where}, line {first_line}" if b"\n" not in content else str(where))
    return value


def _blocks(file: io.BufferedReader, where: object) -> Iterator[tuple[int, bytes]]:
    """Whole lines that end in LF, whichever of LF, CRLF and CR alone the file uses."""
    block = file.read(BLOCK_BYTES).removeprefix(BOM_UTF8)
    is_cr_only = b"\r" in block and b"\n" not in block.rstrip(b"\r\n")
    number, rest = 1, b""
    while block:
        if block.endswith(b"\r") and file.peek(1).startswith(b"\n"):
            block += file.read(1)
        if b"\r" in block:
            block = block.replace(b"\r\n", b"\n")
            block = block.replace(b"\r", b"\n") if is_cr_only else block
        if end := block.rfind(b"\n") + 1:
            count = block.count(b"\n")
            limits.check_rows(number + count - 1, where)
            yield number, rest + block[:end]
            number, rest = number + count, b""
        rest += block[end:]
        if len(rest) > 4 * limits.TEXT_CHARACTERS:  # No character takes more than four bytes.
            raise limits.too_long(f"{where}, line {number}", "the line")
        block = file.read(BLOCK_BYTES)
    if rest:
        yield number, rest


def _decode(content: bytes | bytearray, where: object, first_line: int) -> str:
    if first_line == 1 and b"\0" in content[:4]:  # English in UTF-16 would pass as UTF-8.
        raise BnqaError(f"{where}, line 1: {_NOT_UTF8}")
    try:
        return content.decode()
    except UnicodeDecodeError as error:
        line = first_line + content.count(b"\n", 0, error.start)
        raise BnqaError(f"{where}, line {line}: {_NOT_UTF8}") from error


def _is_json_lines(file: io.BufferedReader, path: Path) -> bool:
    start = file.peek()
    is_named_so = format_suffix(path) in (".jsonl", ".ndjson") and not _ONE_VALUE.match(start)
    return is_named_so or bool(_AN_OBJECT_A_LINE.match(start))


def _line_values(file: io.BufferedReader, path: Path) -> Iterator[Any]:
    for first, block in _blocks(file, path):
        for number, line in enumerate(block.split(b"\n"), first):
            if (
                len(line) > limits.TEXT_CHARACTERS
                and len(_decode(line, path, number)) > limits.TEXT_CHARACTERS
            ):
                raise limits.too_long(f"{path}, line {number}", "the line")
            if line and not line.isspace():  # Files that were joined keep their byte order marks.
                yield json_value(line.removeprefix(BOM_UTF8), path, number)


def _whole_value(file: io.BufferedReader, path: Path) -> Iterator[Any]:
    content = bytearray(file.read(BLOCK_BYTES).removeprefix(BOM_UTF8))
    size = path.stat().st_size
    while (
        size <= limits.JSON_BYTES
        and _OPENS_JSON.match(content, 0, 4096)
        and (block := file.read(BLOCK_BYTES))
    ):
        content += block
        size = max(size, len(content))
    if size > limits.JSON_BYTES:
        raise BnqaError(
            f"{path}: larger than the limit of {limits.JSON_BYTES // 10**9} GB for one JSON value. "
            "Save it as JSON Lines, with a record on each line."
        )
    return iter([json_value(content, path)] if content and not content.isspace() else [])


def _forgiving(text: str, where: object, first_line: int) -> Any:
    try:
        return orjson.loads(
            _STRING_OR_SLIP.sub(lambda found: found[1] or ("null" if found[2] else " "), text)
        )
    except orjson.JSONDecodeError as error:
        place = f"{where}, line {first_line + error.lineno - 1}, column {error.colno}"
        if "memory" in error.msg:
            raise MemoryError from error
        if "depth" in error.msg:
            raise limits.too_deep(place) from error
        raise BnqaError(f"{place}: not valid JSON ({error.msg}). Correct the file there.") from error


def _is_past_limits(value: Any, may_be_long: bool, levels: int = limits.NESTING) -> bool:
    """`gc.get_referents` lists what a whole level of lists and objects holds, at the speed of C."""
    level = [value]
    for _ in range(levels + 1):
        if may_be_long and max(map(length_hint, level)) > limits.TEXT_CHARACTERS:
            return True
        if not (level := gc.get_referents(*level)):
            return False
    return True


def _refuse(value: Any, where: str) -> None:
    """Name the way to the part that is too long or too deep."""
    steps: list[str] = []
    while isinstance(value, dict | list) and len(steps) < 5:
        parts = value.items() if isinstance(value, dict) else enumerate(value, 1)
        levels = limits.NESTING - len(steps) - 1
        if not (found := next((part for part in parts if _is_past_limits(part[1], True, levels)), None)):
            break
        steps.append(f"item {found[0]}" if isinstance(value, list) else f"`{str(found[0])[:40]}`")
        value = found[1]
    place = ", ".join([where, *steps])
    if _is_past_limits(value, False, limits.NESTING - len(steps)):
        raise limits.too_deep(place)
    raise limits.too_long(place, "the text")


def _listed(value: Any) -> list[Any]:
    if isinstance(value, list) and len(value) == 1 and isinstance(value[0], list | dict):
        value = value[0]
    if isinstance(value, dict) and isinstance(value.get("data"), list):
        value = value["data"]
    return value if isinstance(value, list) else [value]


def _popped(items: list[Any]) -> Iterator[Any]:
    """Each item is let go of as it is handed out."""
    items.reverse()
    while items:
        yield items.pop()
