"""Opening one version of a dataset: in a project's folder, or at a Git revision through DVC."""

import logging
from collections.abc import Collection, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from bnqa.errors import BnqaError

DATASETS = {  # Each one's parts, and their files in a project.
    "splits": {split: f"data/splits/{split}.jsonl" for split in ("train", "validation", "test")},
    "benchmark": {"benchmark": "data/long_context/benchmark.jsonl"},
}


class NotInVersion(BnqaError):
    """The version exists, and has no such dataset."""


@contextmanager
def version_files(
    dataset: str, revision: str | None = None, repo: str = ".", parts: Collection[str] = ()
) -> Iterator[dict[str, Path]]:
    """A local file for each part of the dataset, or each of `parts`, which lasts as long as the block.

    With no revision, a project's folder gives its files as they are now, and a URL its default branch's.
    """
    names = {part: name for part, name in DATASETS[dataset].items() if part in parts or not parts}
    repo = str(Path(repo).expanduser()) if repo.startswith("~") else repo
    if revision is None and _is_checkout(Path(repo)):
        yield _in_folder(names, Path(repo))
        return
    where = f"{revision or 'HEAD'} of {'this project' if repo == '.' else repo}"
    with TemporaryDirectory(prefix="bnqa-version-") as folder:
        files = {part: Path(folder, Path(name).name) for part, name in names.items()}
        with closing(_at_revision(repo, revision, where)) as stored:
            _copy(stored, names, files, where)
        yield files


def _is_checkout(folder: Path) -> bool:
    return folder.is_dir() and not (folder / "HEAD").is_file()  # A bare repository has no files of its own.


def _in_folder(names: Mapping[str, str], project: Path) -> dict[str, Path]:
    files = {part: project / name for part, name in names.items()}
    if missing := [path for path in files.values() if not path.is_file()]:
        raise NotInVersion(
            f"{missing[0]}: no such file. In the project's top folder, make it with `dvc repro` "
            "or get it with `dvc pull`."
        )
    return files


def _at_revision(repo: str, revision: str | None, where: str) -> Any:
    from dvc.api import DVCFileSystem
    from dvc.exceptions import DvcException
    from scmrepo.exceptions import SCMError

    logging.getLogger("dvc").setLevel(logging.ERROR)
    try:
        stored = DVCFileSystem(repo, rev=revision or "HEAD")
        _ = stored.repo  # It is opened when first used, and `isfile` would hide a failure.
    except (DvcException, SCMError) as error:
        reason = error.__cause__ if str(error) == "SCM error" else error
        raise BnqaError(
            f"{where} cannot be opened ({reason}). Give a tag, branch or commit of a Git and DVC project; "
            "`git fetch --tags` gets those that others made."
        ) from error
    return stored


def _copy(stored: Any, names: Mapping[str, str], files: Mapping[str, Path], where: str) -> None:
    from dvc.exceptions import DvcException

    for part, name in names.items():
        # An output that dvc.yaml names is listed even where dvc.lock has no hash for it.
        if not (stored.isfile(f"/{name}") and {"md5", "fs_info"} & stored.info(f"/{name}").keys()):
            raise NotInVersion(f"{where} has no {name}. A version needs dvc.lock committed after its run.")
        try:
            stored.get_file(f"/{name}", str(files[part]))
        except (DvcException, OSError) as error:
            raise BnqaError(
                f"{name} at {where} is in neither DVC's cache nor a remote that can be reached. "
                "Check `dvc remote list`, and have whoever made that version run `dvc push`."
            ) from error
