"""Passages from any supported file or folder. A new format is one module and one row of `_READERS`."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from bnqa.errors import BnqaError
from bnqa.formats import text_files
from bnqa.formats.archives import ARCHIVE_SUFFIXES
from bnqa.formats.opening import format_suffix
from bnqa.formats.passage_tables import read_passage_table
from bnqa.formats.plain import JSON_SUFFIXES, iter_objects
from bnqa.formats.qa_documents import holds_documents, read_documents
from bnqa.formats.tables import TABLE_SUFFIXES
from bnqa.formats.wiki_dump import read_dump, title_in_url
from bnqa.params.passages import PassageSource
from bnqa.records import Passage

Reader = Callable[[Path], Iterator[Passage]]

_DUMP_PART = re.compile(r"\.xml-p\d+p\d+")  # As large wikis name the parts of a dump.


def read_passages(path: Path) -> Iterator[Passage]:
    """Each article or passage of a file, or of the files in a folder, as it stands."""
    if not path.exists():
        raise BnqaError(f"{path}: no such file or folder. Give the path of your passages.")
    reader = _read_folder if path.is_dir() else _reader_for(path)
    if reader is None:
        raise BnqaError(f"{path}: not a kind of file that holds passages. Use one of: {' '.join(_READERS)}.")
    passages = reader(path)
    first = next(passages, None)
    if first is None:
        raise BnqaError(f"{path}: holds no articles or passages. See docs/formats.md for what is read.")
    yield first
    yield from passages


def read_source(source: PassageSource, key: str) -> Iterator[Passage]:
    """The passages of a source in the parameters, which fill in what the file does not say."""
    for passage in read_passages(Path(source.path)):
        yield replace(
            passage,
            url=passage.url or source.url.replace("{title}", title_in_url(passage.title)),
            topic=passage.topic or source.topic,
            licence=passage.licence or source.licence,
            source=key,
        )


def _read_folder(folder: Path) -> Iterator[Passage]:
    others = []
    for name in sorted(file.relative_to(folder).as_posix() for file in folder.rglob("*") if file.is_file()):
        reader = _reader_for(folder / name)
        if reader and not text_files.is_housekeeping(name):
            yield from reader(folder / name)
        else:
            others.append(name)
    text_files.note_passed_over(folder, others)


def _read_json(path: Path) -> Iterator[Passage]:
    first = next(iter_objects(path), {})
    return read_documents(path, first) if holds_documents(first) else read_passage_table(path)


def _reader_for(path: Path) -> Reader | None:
    if text_files.is_text_file(path.name):
        return text_files.read_text_file
    return _READERS.get(_DUMP_PART.sub(".xml", format_suffix(path)))


_READERS: dict[str, Reader] = {
    ".xml": read_dump,
    ".txt": text_files.read_text_file,
    **dict.fromkeys(ARCHIVE_SUFFIXES, text_files.read_archive),
    **dict.fromkeys(TABLE_SUFFIXES, read_passage_table),
    **dict.fromkeys(JSON_SUFFIXES, _read_json),
}
