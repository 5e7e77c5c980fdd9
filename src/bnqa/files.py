"""Where things are kept, and writing them so that a file is either whole or absent."""

import csv
import hashlib
import os
import shutil
import uuid
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import orjson

from bnqa.errors import BnqaError

if TYPE_CHECKING:
    import pandas as pd


def project_root() -> Path:
    """The user's repository, also from within the temporary copy of a queued experiment."""
    return Path(os.environ.get("DVC_ROOT", ".")).resolve()


def cache_folder() -> Path:
    """The home of the result cache, converted models and training checkpoints."""
    default = Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache") / "bnqa"
    return project_root() / Path(os.environ.get("BNQA_CACHE") or default).expanduser()


def project_file(name: str) -> Path:
    """The current project's file of this name, or else the one that came with bnqa."""
    package = Path(__file__).parent
    places = (Path(name), package.parents[1] / name, package / "project" / name)
    return next((place for place in places if place.exists()), places[0])


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a path to write a file or folder at; it takes the place of `path` once the block ends well."""
    if path.exists() and not (path.is_file() or path.is_dir()):
        yield path  # A device or pipe, such as /dev/stdout, must not be renamed over.
        return
    if not path.name:
        raise BnqaError(f"{path}: is a folder. Give the output a name of its own.")
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".draft-{uuid.uuid4().hex[:8]}{path.suffix}")
    try:
        yield draft
        if draft.is_dir() and path.is_dir():
            shutil.rmtree(path)
        draft.replace(path)
    except OSError as error:
        raise BnqaError(f"{path}: not written ({error.strerror or error}). Fix that and rerun.") from error
    finally:
        if draft.is_dir():
            shutil.rmtree(draft)
        draft.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    with replacing(path) as draft:
        draft.write_bytes(text.encode())


def write_json(path: Path, value: Any) -> None:
    options = orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE | orjson.OPT_SERIALIZE_NUMPY
    write_text(path, orjson.dumps(value, option=options).decode())


def write_jsonl(path: Path, records: Iterable[Any]) -> None:
    options = orjson.OPT_APPEND_NEWLINE | orjson.OPT_SERIALIZE_NUMPY
    with replacing(path) as draft, draft.open("wb") as file:
        file.writelines(orjson.dumps(record, option=options) for record in records)


def write_parquet(path: Path, table: "pd.DataFrame") -> None:
    with replacing(path) as draft:
        table.to_parquet(draft, index=False, compression="zstd")


def write_curves(path: Path, points: Iterable[Mapping[str, Any]]) -> None:
    """Plot data, in the one shape that DVC and MLflow both draw: series, x, y, and optionally low, high."""
    with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, ["series", "x", "y", "low", "high"], lineterminator="\n")
        writer.writeheader()
        writer.writerows({"low": point["y"], "high": point["y"], **point} for point in points)
