"""Translation test sets as their publishers ship them: a folder, an archive or one table."""

import glob
import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path, PurePath
from tempfile import TemporaryDirectory

from bnqa.errors import BnqaError, some
from bnqa.formats.archives import ARCHIVE_SUFFIXES, members
from bnqa.formats.opening import format_suffix
from bnqa.formats.parallel import in_unicode, read_parallel, within_limit
from bnqa.formats.tables import TABLE_SUFFIXES, read_table
from bnqa.params.comparison import ParallelSet
from bnqa.text import languages

Sides = tuple[list[str], list[str]]  # Sources and references.


@dataclass(frozen=True)
class Published:
    """Where to get a set, and the names of its files in each of its releases."""

    home: str
    per_language: tuple[str, ...]
    both_languages: tuple[str, ...] = ()
    archive: str = ""  # The one that the downloaded folder keeps them in.


_GATED = "accept its terms at https://huggingface.co/datasets/"
LAYOUTS = {
    "banglanmt": Published(
        "download https://huggingface.co/datasets/csebuetnlp/BanglaNMT",
        ("RisingNews.test.{code}",),
        ("test.jsonl",),
        "data/BanglaNMT.tar.bz2",
    ),
    "flores": Published(
        f"{_GATED}openlanguagedata/flores_plus and download it",
        ("{split}/{tag}.jsonl", "{split}/{tag}.parquet", "{split}.{tag}", "{tag}.{split}"),
    ),
    "in22-gen": Published(
        f"{_GATED}ai4bharat/IN22-Gen and download it", ("*gen/test.{tag}",), ("*gen/*.parquet",)
    ),
    "in22-conv": Published(
        f"{_GATED}ai4bharat/IN22-Conv and download it", ("*conv/test.{tag}",), ("*conv/*.parquet",)
    ),
    "ntrex": Published(
        "clone https://github.com/MicrosoftTranslator/NTREX", ("newstest2019-{side}.{iso}.txt",)
    ),
}


def read_test_set(spec: ParallelSet, language: str) -> Sides:
    """The set's text as it stands, from `skip` up to `limit`."""
    sources, references = _read(spec, Path(spec.path).expanduser(), language)
    if spec.skip >= len(sources):
        raise BnqaError(f"{spec.path}: {len(sources)} segments, so none is left after skipping {spec.skip}.")
    part = slice(spec.skip, spec.skip + spec.limit if spec.limit else None)
    return sources[part], references[part]


def _read(spec: ParallelSet, path: Path, language: str) -> Sides:
    if path.suffix.lower() in TABLE_SUFFIXES and spec.layout and path.is_file():
        return _read_both(path, language)
    if not spec.layout:
        names = [str(spec.source), str(spec.reference)]
        if not _is_archive(path):
            return read_parallel(path / names[0], path / names[1])
        with _files(path, [glob.escape(PurePath(name).as_posix()) for name in names]) as files:
            if missing := [name for name in names if path / name not in files]:
                raise BnqaError(
                    f"{path}: holds no file {missing[0]}. Give its whole path within the archive."
                )
            return read_parallel(files[path / names[0]], files[path / names[1]])
    if (archive := path / LAYOUTS[spec.layout].archive).is_file():
        path = archive
    releases = _releases(spec, language)
    with _files(path, [pattern for release in releases for pattern in release]) as files:
        for release in releases:
            found = [file for pattern in release for file in _find(pattern, files)]
            if len(found) == len(release):
                return _read_both(found[0], language) if len(found) == 1 else _read_pair(*found)
    names = [" with ".join(release) for release in releases]
    raise BnqaError(
        f"{path}: no {spec.layout} test set here (looked for {'; '.join(names)}). "
        f"To get it, {LAYOUTS[spec.layout].home} to that path."
    )


def _releases(spec: ParallelSet, language: str) -> list[list[str]]:
    """For each release, patterns for its English and reference files, or for its one table."""

    def filled(pattern: str, code: str, side: str) -> str:
        tag = languages.language(code).flores_tag
        return pattern.format(code=code, tag=tag, iso=tag[:3], side=side, split=spec.split)

    layout = LAYOUTS[str(spec.layout)]
    pairs = [[filled(name, "en", "src"), filled(name, language, "ref")] for name in layout.per_language]
    return pairs + [[name] for name in layout.both_languages]


def _matches(name: str, pattern: str) -> bool:
    return fnmatchcase(f"/{name}".lower(), f"*/{pattern}".lower())


def _find(pattern: str, files: Mapping[Path, Path]) -> list[Path]:
    found = [file for file in files if _matches(file.absolute().as_posix(), pattern)]
    if len(found) > 1:
        raise BnqaError(f"{some(found, 3)}: each could be the test set. Give the path of just one.")
    return [files[name] for name in found]


def _read_both(path: Path, language: str) -> Sides:
    def names(code: str) -> tuple[str, ...]:
        tag = languages.language(code).flores_tag
        return tag, f"sentence_{tag}", code

    table = read_table(path, {"source": names("en"), "reference": names(language)}).astype(str)
    return within_limit(table["source"].tolist(), f"{path}, source"), in_unicode(
        table["reference"].tolist(), f"{path}, reference"
    )


def _read_pair(source: Path, reference: Path) -> Sides:
    if source.suffix.lower() not in TABLE_SUFFIXES:
        return read_parallel(source, reference)
    sources, references = (
        read_table(path, {"id": (), "text": ()}).astype(str) for path in (source, reference)
    )
    if len(sources) != len(references):
        raise BnqaError(
            f"{source} has {len(sources)} segments and {reference} has {len(references)}. "
            "Take both from one release."
        )
    if sources["id"].duplicated().any() or set(sources["id"]) != set(references["id"]):
        raise BnqaError(f"{source} and {reference}: their ids do not pair up. Take both from one release.")
    paired = references.set_index("id")["text"][sources["id"]].tolist()
    return within_limit(sources["text"].tolist(), f"{source}, source"), in_unicode(
        paired, f"{reference}, reference"
    )


@contextmanager
def _files(path: Path, patterns: Sequence[str]) -> Iterator[dict[Path, Path]]:
    """The files that match, by their names, each with the place to read it from.

    An archive may hold gigabytes of others. Its files are copied out under numbers, never by their own paths.
    """

    def wanted(name: str) -> bool:
        return any(_matches(name, pattern) for pattern in patterns)

    if not _is_archive(path):
        yield {file: file for file in sorted(path.rglob("*")) if wanted(file.absolute().as_posix())}
        return
    with TemporaryDirectory() as folder:
        copies: dict[Path, Path] = {}
        for name, content in members(path, wanted):
            if content:
                copy = Path(folder, f"{len(copies)}.copy{format_suffix(PurePath(name))}")
                with copies.setdefault(path / name.lstrip("/"), copy).open("wb") as file:
                    shutil.copyfileobj(content, file)
        try:
            yield copies
        except BnqaError as error:
            message = str(error)
            for name_in_archive, copy in copies.items():
                message = message.replace(str(copy), str(name_in_archive))
            raise BnqaError(message) from error


def _is_archive(path: Path) -> bool:
    return format_suffix(path) in ARCHIVE_SUFFIXES and path.is_file()
