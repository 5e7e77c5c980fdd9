"""Translation test sets as their publishers ship them: a folder, an archive or one table."""

import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path
from tempfile import TemporaryDirectory

from bnqa.errors import BnqaError, some
from bnqa.formats.parallel import in_unicode, read_parallel
from bnqa.formats.tables import TABLE_SUFFIXES, read_table
from bnqa.params.comparison import ParallelSet
from bnqa.text import languages

Sides = tuple[list[str], list[str]]  # Sources and references.

_ARCHIVES = (".zip", ".tar", ".tgz", ".tar.gz", ".tar.bz2", ".tar.xz")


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
        with _unpacked(path, names) as folder:
            return read_parallel(folder / names[0], folder / names[1])
    if (archive := path / LAYOUTS[spec.layout].archive).is_file():
        path = archive
    releases = _releases(spec, language)
    with _unpacked(path, [pattern for release in releases for pattern in release]) as folder:
        files = sorted(folder.rglob("*"))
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


def _find(pattern: str, files: Sequence[Path]) -> list[Path]:
    found = [file for file in files if _matches(file.absolute().as_posix(), pattern)]
    if len(found) > 1:
        raise BnqaError(f"{some(found, 3)}: each could be the test set. Give the path of just one.")
    return found


def _read_both(path: Path, language: str) -> Sides:
    def names(code: str) -> tuple[str, ...]:
        tag = languages.language(code).flores_tag
        return tag, f"sentence_{tag}", code

    table = read_table(path, {"source": names("en"), "reference": names(language)}).astype(str)
    return table["source"].tolist(), in_unicode(table["reference"].tolist(), f"{path}, reference")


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
    return sources["text"].tolist(), in_unicode(paired, f"{reference}, reference")


@contextmanager
def _unpacked(path: Path, patterns: Sequence[str]) -> Iterator[Path]:
    """The folder itself, or one with the archive's matching files: it may hold gigabytes of others."""
    if not (path.name.lower().endswith(_ARCHIVES) and path.is_file()):
        yield path
        return
    with TemporaryDirectory() as folder:
        try:
            _extract(path, folder, lambda name: any(_matches(name, pattern) for pattern in patterns))
        except (tarfile.TarError, zipfile.BadZipFile, zlib.error, EOFError) as error:
            raise BnqaError(f"{path}: damaged or cut short. Get the file again.") from error
        try:
            yield Path(folder)
        except BnqaError as error:
            raise BnqaError(str(error).replace(folder, str(path))) from error


def _extract(path: Path, folder: str, wanted: Callable[[str], bool]) -> None:
    if path.suffix.lower() == ".zip":
        with zipfile.ZipFile(path) as zipped:
            zipped.extractall(folder, [name for name in zipped.namelist() if wanted(name)])
    else:
        with tarfile.open(path) as tar:
            tar.extractall(folder, (member for member in tar if wanted(member.name)), filter="data")
