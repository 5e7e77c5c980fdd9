"""Bringing a project's pipeline files up to the installed bnqa, with nothing of the user's lost."""

import io
import os
import sys
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML

from bnqa.errors import BnqaError, some
from bnqa.files import replacing, write_text
from bnqa.params.load import read_yaml
from bnqa.params.schema import Params
from bnqa.scaffold.contents import (
    INTERPRETER,
    MANIFEST,
    RUNNER,
    digests,
    manifest,
    pipeline_files,
    read_manifest,
)
from bnqa.scaffold.installation import LINK


def refuse_other_pipeline(folder: Path) -> None:
    written, current = read_manifest(folder), digests(pipeline_files())
    if changed := [name for name in written | current if written.get(name) != current.get(name)]:
        raise BnqaError(
            f"This project was made by a bnqa with another {some(changed, 5)}. Run `bnqa init --refresh` "
            "here, which keeps your parameters and edits, or install the bnqa that made it."
        )


def refresh(folder: Path) -> list[str]:
    """Also ties the project to this Python. Returns a line for each change."""
    written, files = read_manifest(folder), pipeline_files()
    changes = [f"Added `{key}` to params.yaml." for key in _complete_params(folder / "params.yaml")]
    present = digests({name: (folder / name).read_bytes() for name in files if (folder / name).is_file()})
    for name, digest in digests(files).items():
        if name in present and digest in (present[name], written.get(name)):
            continue  # It is up to date, or only the user has changed it.
        if name in present and present[name] != written.get(name):
            kept = _unused_name(folder / name)
            (folder / name).rename(kept)
            changes.append(f"Replaced {name}, which you had edited. Your version is {kept.name}, beside it.")
        else:
            changes.append(f"Wrote {name}.")
        _write(folder / name, files[name])
    (folder / RUNNER).chmod(0o755)
    _write(folder / INTERPRETER, os.fsencode(sys.executable))
    (folder / LINK).unlink(missing_ok=True)  # It may lead to another environment.
    _write(folder / MANIFEST, manifest(files))  # Last, so that an interrupted refresh is asked for again.
    return changes


def _complete_params(path: Path) -> list[str]:
    """Give new parameters their defaults, since DVC needs every key that dvc.yaml names."""
    if not isinstance(read_yaml(path), dict):
        raise BnqaError(f"{path}: holds no parameters. Write it again with `bnqa use PROFILE --force`.")
    yaml = YAML()
    yaml.width, yaml.preserve_quotes = 200, True
    values = yaml.load(path)
    if added := list(_add_missing(values, Params().model_dump(mode="json"), "")):
        text = io.StringIO()
        yaml.dump(values, text)
        write_text(path, text.getvalue())
    return added


def _add_missing(values: Any, defaults: dict[str, Any], prefix: str) -> Iterator[str]:
    for key, default in defaults.items():
        if key not in values:
            values[key] = default
            yield prefix + key
        elif not prefix and isinstance(default, dict) and isinstance(values[key], dict):
            yield from _add_missing(values[key], default, f"{key}.")


def _unused_name(path: Path) -> Path:
    names = (path.with_name(f"{path.name}.yours{number or ''}") for number in count())
    return next(name for name in names if not name.exists())


def _write(path: Path, content: bytes) -> None:
    with replacing(path) as draft:
        draft.write_bytes(content)
