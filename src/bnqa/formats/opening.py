"""Opening a file to read, compressed or not, within the limits on size and expansion."""

import bz2
import gzip
import io
import lzma
import os
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path, PurePath
from typing import IO, Any, cast

from bnqa import limits
from bnqa.errors import BnqaError

BLOCK_BYTES = 1 << 22
DAMAGE = (OSError, EOFError, lzma.LZMAError, zlib.error, zipfile.BadZipFile, tarfile.TarError)

_OPENERS: dict[str, Callable[..., Any]] = {
    ".gz": gzip.open,
    ".tgz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
}


class Meter:
    """Counts what comes out of a packed file against `packed_size()`, the bytes of it read so far."""

    def __init__(self, packed_size: Callable[[], int | None]) -> None:
        self.packed_size = packed_size
        self.size = 0

    def add(self, size: int, where: object) -> None:
        self.size += size
        limits.check_size(self.size, where, self.packed_size())


def format_suffix(path: PurePath) -> str:
    """The suffix that names the format: `.jsonl` for `a.JSONL.gz`."""
    if path.suffix.lower() == ".tgz":
        return ".tar"
    return (PurePath(path.stem) if path.suffix.lower() in _OPENERS else path).suffix.lower()


@contextmanager
def opened(path: Path) -> Iterator[io.BufferedReader]:
    """Open a file to read, decompressing by its suffix."""
    try:
        with path.open("rb", buffering=BLOCK_BYTES) as file:
            limits.check_size(os.fstat(file.fileno()).st_size, path)
            if file.seekable() and path.suffix.lower() not in _OPENERS:
                yield cast(io.BufferedReader, file)
            else:
                yield metered(file, path, Meter(file.tell if file.seekable() else lambda: None), path.name)
    except (FileNotFoundError, IsADirectoryError, NotADirectoryError, PermissionError) as error:
        raise BnqaError(f"{path}: {error.strerror}. Give the path of a readable file.") from error
    except MemoryError as error:
        raise BnqaError(f"{path}: too large for the memory there is. Split the file.") from error


def metered(file: IO[bytes], where: object, meter: Meter, name: str = "") -> io.BufferedReader:
    """The file, decompressed if its name says so, with every byte counted."""
    opener = _OPENERS.get(PurePath(name).suffix.lower())
    return io.BufferedReader(_Metered(opener(file) if opener else file, where, meter), BLOCK_BYTES)


def seekable(file: IO[bytes]) -> IO[bytes]:
    """For formats that keep their index at the end."""
    return file if file.seekable() else io.BytesIO(file.read())


def damaged(where: object, error: Exception) -> BnqaError:
    reason = str(error).partition("\n")[0].rstrip(".:")[:200]
    return BnqaError(f"{where}: damaged or cut short ({reason}). Get the file again.")


class _Metered(io.RawIOBase):
    def __init__(self, file: IO[bytes], where: object, meter: Meter) -> None:
        self.file, self.where, self.meter = file, where, meter

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            content = self.file.read(len(buffer))
        except DAMAGE as error:
            raise damaged(self.where, error) from error
        self.meter.add(len(content), self.where)
        buffer[: len(content)] = content
        return len(content)
