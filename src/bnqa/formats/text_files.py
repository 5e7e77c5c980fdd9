"""Text files, each an article named by its file, alone or in an archive that is read and never unpacked."""

import bz2
import re
import tarfile
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from bnqa.errors import BnqaError, some
from bnqa.formats import wikiextractor
from bnqa.formats.plain import decode, format_suffix, opened, read_text
from bnqa.progress import note
from bnqa.records import Passage

ARCHIVE_SUFFIXES = (".zip", ".tar", ".tgz")
_HOUSEKEEPING = re.compile(
    r"(?:^|/)(?:(?:readme|licen[cs]e|copying|changelog|requirements|robots)(?:\.\w+)?$|\._|\.[^/.]+/|__macosx/)",
    re.IGNORECASE,
)
# What browsers and crawlers add to a page's title when they save it.
_SAVED_PAGE_ENDING = re.compile(
    r"(?: [-–] (?:উইকিপিডি(?:\u09df|য\u09bc)া|বাংলাপিডি(?:\u09df|য\u09bc)া|Wikipedia|Banglapedia))?"
    r"(?:_+\d{4}-\d\d-\d\d[\d _:-]*)?(?:\.txt)?(?:\.(?:gz|bz2|xz))?$",
    re.IGNORECASE,
)


def is_text_file(name: str) -> bool:
    file = Path(name)
    return format_suffix(file) == ".txt" or bool(wikiextractor.FILE_NAME.fullmatch(file.name))


def is_housekeeping(name: str) -> bool:
    """Whether a path within a folder or archive is a README, a licence, or a tool's own file."""
    return bool(_HOUSEKEEPING.search(name))


def note_passed_over(path: Path, names: list[str]) -> None:
    if names:
        note(f"{path}: passed over {some([Path(name).name for name in names], 5)}: not articles.")


def read_text_file(path: Path) -> Iterator[Passage]:
    return _articles(read_text(path), path.name, str(path))


def read_archive(path: Path) -> Iterator[Passage]:
    others = []
    with opened(path) as file:
        try:
            for name, member in _zip_members(file) if format_suffix(path) == ".zip" else _tar_members(file):
                if is_text_file(name) and not is_housekeeping(name):
                    where = f"{path}: {name}"
                    content = bz2.decompress(member.read()) if name.endswith(".bz2") else member.read()
                    yield from _articles(decode(content, where).replace("\r\n", "\n"), Path(name).name, where)
                else:
                    others.append(name)
        except (tarfile.TarError, zipfile.BadZipFile, RuntimeError, ValueError) as error:
            reason = str(error).partition("\n")[0].rstrip(":")
            raise BnqaError(f"{path}: not a readable archive ({reason}). Get or pack it again.") from error
    note_passed_over(path, others)


def _articles(text: str, file_name: str, where: str) -> Iterator[Passage]:
    if wikiextractor.is_extracted(text):
        yield from wikiextractor.read_extracted(text, where)
    else:
        title = _SAVED_PAGE_ENDING.sub("", file_name).replace("_", " ")
        yield Passage(title or file_name, text, title)


def _zip_members(file: IO[bytes]) -> Iterator[tuple[str, IO[bytes]]]:
    with zipfile.ZipFile(file, metadata_encoding="utf-8") as archive:
        yield from (
            (entry.filename, archive.open(entry)) for entry in archive.infolist() if not entry.is_dir()
        )


def _tar_members(file: IO[bytes]) -> Iterator[tuple[str, IO[bytes]]]:
    with tarfile.open(fileobj=file, encoding="utf-8", errors="replace") as archive:
        for entry in archive:
            if entry.isfile() and (member := archive.extractfile(entry)):  # Links are not followed.
                yield entry.name, member
