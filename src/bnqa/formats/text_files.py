"""Text files, each an article named by its file, alone or in an archive that is read and never unpacked."""

import io
import re
from collections.abc import Iterator
from pathlib import Path

from bnqa.errors import some
from bnqa.formats import wikiextractor
from bnqa.formats.archives import members
from bnqa.formats.opening import format_suffix, opened
from bnqa.formats.plain import lines_of, text_of
from bnqa.progress import note
from bnqa.records import Passage

_HOUSEKEEPING = re.compile(
    r"(?:^|/)(?:(?:readme|licen[cs]e|copying|changelog|requirements|robots)(?:\.\w+)?$"
    r"|\._|~\$|\.[^/.]+/|__macosx/)",
    re.IGNORECASE,
)
# What browsers and crawlers add to a page's title when they save it.
_SAVED_PAGE_ENDING = re.compile(
    r"(?: [-–] (?:উইকিপিডি(?:\u09df|য\u09bc)া|বাংলাপিডি(?:\u09df|য\u09bc)া|Wikipedia|Banglapedia))?"
    r"(?:(?<!_)_++\d{4}-\d\d-\d\d[\d _:-]{0,30})?(?:\.txt)?(?:\.(?:gz|bz2|xz))?$",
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
    with opened(path) as file:
        yield from _articles(file, path.name, str(path))


def read_archive(path: Path) -> Iterator[Passage]:
    others = []
    for name, content in members(path, lambda name: is_text_file(name) and not is_housekeeping(name)):
        if content:
            yield from _articles(content, Path(name).name, f"{path}: {name}")
        else:
            others.append(name)
    note_passed_over(path, others)


def _articles(file: io.BufferedReader, file_name: str, where: str) -> Iterator[Passage]:
    if wikiextractor.is_extracted(file.peek()):
        yield from wikiextractor.read_extracted(lines_of(file, where), where)
    else:
        name = file_name.encode(errors="replace").decode()  # A folder's names need not be UTF-8.
        title = _SAVED_PAGE_ENDING.sub("", name).replace("_", " ")
        yield Passage(title or name, text_of(lines_of(file, where), where), title)
