"""Making a project."""

import os
import shutil
import subprocess
import sys
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from bnqa.errors import BnqaError, some
from bnqa.params.profiles import OWN, from_values, profile_text, render, shipped_profile
from bnqa.scaffold.contents import (
    INTERPRETER,
    MANIFEST,
    RUNNER,
    Files,
    manifest,
    pipeline_files,
    settings_files,
)


def create(folder: Path, profile: str | Mapping[str, Any]) -> None:
    """Make the project whole or not at all. `profile` is one of bnqa's, or the values of a new one."""
    if not shutil.which("git"):
        raise BnqaError("A project is a Git repository, and there is no `git` on the PATH. Install Git.")
    files = pipeline_files()
    files |= {MANIFEST: manifest(files), **settings_files()}
    files["README.md"] = Path(__file__).with_name("README.md").read_bytes()
    if isinstance(profile, str):
        params = shipped_profile(profile)
    else:
        params = from_values(OWN, profile, "options")
        files[f"profiles/{OWN}.yaml"] = profile_text(profile).encode()
    files["params.yaml"] = render(params).encode()
    _refuse_overwriting(folder, files)

    with ExitStack() as undo:
        for name, content in {**files, INTERPRETER: os.fsencode(sys.executable)}.items():
            _make_folder((folder / name).parent, undo)
            undo.callback((folder / name).unlink, missing_ok=True)
            (folder / name).write_bytes(content)
        (folder / RUNNER).chmod(0o755)
        if not (folder / ".git").exists():  # What goes into an existing history is for its owner to say.
            undo.callback(shutil.rmtree, folder / ".git", ignore_errors=True)
            _first_commit(folder, list(files))
        undo.pop_all()


def has_git_identity(folder: Path) -> bool:
    return not _git(folder, "-c", "user.useConfigOnly=true", "var", "GIT_COMMITTER_IDENT").returncode


def _refuse_overwriting(folder: Path, files: Files) -> None:
    if (folder / MANIFEST).exists():
        raise BnqaError(
            f"{folder}: is a bnqa project already. After an upgrade, run `bnqa init --refresh` in it."
        )
    taken = [name for name in files if os.path.lexists(folder / name)]
    parents = {parent for name in files for parent in (folder / name).parents}
    if blocked := sorted(path for path in parents if os.path.lexists(path) and not path.is_dir()):
        raise BnqaError(f"{blocked[0]}: is not a folder. Move it, or name another folder for the project.")
    if taken:
        raise BnqaError(f"{folder}: already has {some(taken, 5)}. Move what is there, or name a new folder.")


def _make_folder(folder: Path, undo: ExitStack) -> None:
    for path in reversed((folder, *folder.parents)):
        if not path.exists():
            path.mkdir()
            undo.callback(path.rmdir)


def _first_commit(folder: Path, names: list[str]) -> None:
    """DVC's experiments and diffs need a commit to start from."""

    def run(*arguments: str) -> None:
        if (result := _git(folder, *arguments)).returncode:
            raise BnqaError(
                f"{folder}: not made, because Git failed. Fix this first:\n{result.stderr.strip()}"
            )

    run("init", "--quiet")
    run("add", "--force", "--", *names)
    author = () if has_git_identity(folder) else ("-c", "user.name=bnqa", "-c", "user.email=bnqa@localhost")
    run(*author, "commit", "--quiet", "--message", "Start a bnqa project")


def _git(folder: Path, *arguments: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(["git", "-C", folder, *arguments], capture_output=True, text=True, errors="replace")
