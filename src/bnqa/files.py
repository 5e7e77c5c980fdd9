"""Where things are kept, and writing them so that a file is either whole or absent."""

import csv
import hashlib
import os
import re
import shutil
import uuid
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import orjson

from bnqa.errors import BnqaError

if TYPE_CHECKING:
    import pandas as pd

# In the words of the system, SQLite and torch.save.
_NO_ROOM = "No space left on device|Disk quota exceeded|disk is full|file write failed|unexpected pos"


def project_root() -> Path:
    """The user's repository, also from within the temporary copy of a queued experiment."""
    return Path(os.environ.get("DVC_ROOT", ".")).resolve()


def cache_folder() -> Path:
    """The home of the result cache, converted models and training checkpoints."""
    default = Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache") / "bnqa"
    return project_root() / Path(os.environ.get("BNQA_CACHE") or default).expanduser()


def project_file(name: str) -> Path:
    """The current project's file of this name, or else the one that came with bnqa."""
    return Path(name) if Path(name).exists() or not shipped_file(name).exists() else shipped_file(name)


def shipped_file(name: str) -> Path:
    """The file that came with bnqa: inside an installed package, or at the top of a checkout."""
    package = Path(__file__).parent
    return (package / "project" if (package / "project").is_dir() else package.parents[1]) / name


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def code_digest(*parts: str) -> str:
    """Identifies bnqa's own code in these files or folders of the package."""
    places = [Path(__file__).parent / part for part in parts]
    files = sorted(file for place in places for file in (place.rglob("*.py") if place.is_dir() else [place]))
    return hashlib.sha256("".join(map(sha256, files)).encode()).hexdigest()[:12]


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a path to write a file or folder at; it takes the place of `path` once the block ends well."""
    if _is_stream(path):
        yield path  # It must not be renamed over.
        return
    if not path.name:
        raise BnqaError(f"{path}: is a folder. Give the output a name of its own.")
    with explained_writes(path), _drafts(path.parent) as drafts:
        draft = drafts / "new" / path.name
        try:
            yield draft
        except BnqaError as error:  # From writing a file into the folder.
            error.args = (str(error).replace(str(draft), str(path)),)
            raise
        if draft.is_dir() and path.is_dir():
            path.rename(drafts / "old")  # Deleting it in place could be stopped halfway.
        draft.replace(path)


def _is_stream(path: Path) -> bool:
    """A device or a pipe, or a name such as /dev/stdout even when the shell points it at a file."""
    is_descriptor = path.parent in map(Path, ("/dev", "/dev/fd", "/proc/self/fd"))
    return path.exists() and not path.is_dir() and (is_descriptor or not path.is_file())


@contextmanager
def explained_writes(path: Path) -> Iterator[None]:
    """Name the output that failed. ML libraries report a full disk as errors of their own."""
    try:
        yield
    except BnqaError:
        raise
    except Exception as error:
        if re.search(_NO_ROOM, str(error)):
            raise BnqaError(f"{path}: not written, as the disk is full. Make room and rerun.") from error
        if isinstance(error, OSError):
            raise BnqaError(
                f"{path}: not written ({error.strerror or error}). Fix that and rerun."
            ) from error
        raise


@contextmanager
def _drafts(parent: Path) -> Iterator[Path]:
    """A hidden folder, locked while in use. One that nobody holds is a killed run's, and is removed."""
    from filelock import FileLock  # Slow to import.

    for left in parent.glob(".draft-*/new"):
        with suppress(OSError), FileLock(left.with_name("lock"), timeout=0):
            shutil.rmtree(left.parent)
    folder = parent / f".draft-{uuid.uuid4().hex[:8]}"
    folder.mkdir(parents=True)
    try:
        with FileLock(folder / "lock"):
            (folder / "new").mkdir()
            try:
                yield folder
            finally:
                shutil.rmtree(folder / "new")
    finally:
        shutil.rmtree(folder, ignore_errors=True)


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
