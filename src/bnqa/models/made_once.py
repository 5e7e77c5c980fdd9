"""Folders that are slow to make and kept in the cache, such as converted and trained models."""

import shutil
import zlib
from collections.abc import Callable
from pathlib import Path

import orjson
from filelock import FileLock

from bnqa.files import replacing, write_json
from bnqa.progress import note


def made_once(folder: Path, make: Callable[[Path], None]) -> Path:
    """The folder, which `make` writes to the path it is given unless it is there and undamaged."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    manifest = Path(f"{folder}.files.json")
    with FileLock(f"{folder}.lock"):
        if folder.exists() and manifest.exists() and (damaged := _damaged_file(folder, manifest)):
            note(f"{damaged} is damaged or missing, so {folder.name} is made again.")
            shutil.rmtree(folder)
        if not folder.exists():
            manifest.unlink(missing_ok=True)
            with replacing(folder) as draft:
                make(draft)
        if not manifest.exists():
            files = {str(path.relative_to(folder)): path for path in folder.rglob("*") if path.is_file()}
            write_json(manifest, {name: [_stamp(path), _checksum(path)] for name, path in files.items()})
    return folder


def _damaged_file(folder: Path, manifest: Path) -> Path | None:
    """Weights are read only if something wrote to them, since reading all would slow every start."""
    try:
        files = orjson.loads(manifest.read_bytes())
    except ValueError:
        return manifest
    for name, (stamp, checksum) in files.items():
        path = folder / name
        if not path.is_file() or (_stamp(path) != stamp and _checksum(path) != checksum):
            return path
    return None


def _stamp(path: Path) -> list[int]:
    return [path.stat().st_size, path.stat().st_mtime_ns]


def _checksum(path: Path) -> int:
    checksum = 0
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            checksum = zlib.crc32(block, checksum)
    return checksum
