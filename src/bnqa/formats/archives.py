"""The files in a zip or tar archive, as streams. A member's name is a label, and never a path to write to."""

import io
import tarfile
import zipfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO

from bnqa import limits
from bnqa.errors import BnqaError
from bnqa.formats.opening import DAMAGE, Meter, damaged, format_suffix, metered, opened, seekable

ARCHIVE_SUFFIXES = (".zip", ".tar")

Members = Iterator[tuple[str, io.BufferedReader | None]]
_Entries = Iterator[tuple[str, Callable[[], IO[bytes] | None]]]


def members(path: Path, wanted: Callable[[str], bool]) -> Members:
    """Each file's name, and its content if it is wanted. A link is never followed, so it has none."""
    meter = Meter(lambda: size)  # One for all members, or many small ones would pass.
    with opened(path) as file:
        size = path.stat().st_size
        try:
            for name, open_entry in (_tar if format_suffix(path) == ".tar" else _zip)(file, path):
                name = name.replace("\\", "/")  # As some Windows programs pack them.
                content = open_entry() if wanted(name) else None
                yield name, metered(content, f"{path}: {name}", meter, name) if content else None
        except UnicodeDecodeError as error:
            raise BnqaError(
                f"{path}: its files' names are not UTF-8. Unpack it, and give the folder."
            ) from error
        except RuntimeError as error:
            raise BnqaError(f"{path}: cannot be read ({error}). Unpack it, and give the folder.") from error
        except (*DAMAGE, ValueError) as error:
            raise damaged(path, error) from error


def _zip(file: IO[bytes], path: Path) -> _Entries:
    with zipfile.ZipFile(seekable(file), metadata_encoding="utf-8") as archive:

        def open_entry() -> IO[bytes] | None:
            if entry.external_attr >> 28 == 0o12:  # A symbolic link.
                return None
            if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise RuntimeError("packed by a method other than Deflate")  # Python expands those unbounded.
            limits.check_size(entry.file_size, f"{path}: {entry.filename}", entry.compress_size)
            return archive.open(entry.filename if entry.flag_bits & 1 else entry)  # Names what is encrypted.

        for entry in archive.infolist():
            if entry.filename and not entry.is_dir():
                yield entry.filename, open_entry


def _tar(file: IO[bytes], path: Path) -> _Entries:
    with tarfile.open(fileobj=file, mode="r|", encoding="utf-8", errors="replace") as archive:

        def open_entry() -> IO[bytes] | None:
            return archive.extractfile(entry) if entry.isfile() else None

        for entry in archive:
            if not entry.isdir():
                yield entry.name, open_entry
        while file.read(1 << 20):  # The checksum comes last.
            pass
