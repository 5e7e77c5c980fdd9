"""A project's pipeline files, derived from the repository's own. pyproject.toml puts those in the wheel."""

import hashlib
import io
from collections.abc import Mapping
from pathlib import Path

import orjson
from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedSeq

from bnqa.errors import BnqaError
from bnqa.files import shipped_file
from bnqa.scaffold.installation import HOME, LINK, VERSION

Files = dict[str, bytes]  # By path within the project.

MANIFEST = f"{HOME}/files.json"
INTERPRETER = f"{HOME}/python"  # Read by scripts/stage.
RUNNER = "scripts/stage"
COPIED = (RUNNER, "scripts/curves.json", ".dvcignore", "expectations", "profiles", "data/sample")
SETTINGS = (".gitignore", ".dvc/.gitignore", ".dvc/config")
_HEADER = """\
# From `bnqa init`. After an upgrade, `bnqa init --refresh` writes it again.
# A stage with `foreach` runs once for each entry of that key in params.yaml, so an empty key leaves it out.
"""


def pipeline_files() -> Files:
    """The files that belong to a version of bnqa, and are replaced when it changes."""
    files = _shipped(COPIED) | {"dvc.yaml": _pipeline().encode()}
    # DVC refuses a dependency that does not exist, and Git keeps no empty folder.
    return files | {"data/ratings/.gitkeep": b"", "data/recordings/.gitkeep": b""}


def settings_files() -> Files:
    """The files that are the user's from the start."""
    files = _shipped(SETTINGS)
    files[".gitignore"] += f"\n# Where bnqa is installed on this machine.\n/{INTERPRETER}\n/{LINK}\n".encode()
    return files


def digests(files: Mapping[str, bytes]) -> dict[str, str]:
    return {name: hashlib.sha256(content).hexdigest()[:16] for name, content in sorted(files.items())}


def manifest(files: Mapping[str, bytes]) -> bytes:
    return orjson.dumps(digests(files), option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE)


def read_manifest(folder: Path) -> dict[str, str]:
    """The digest of each pipeline file as bnqa wrote it."""
    path = folder / MANIFEST
    if not path.is_file():
        raise BnqaError(f"{folder.resolve()}: not a project from `bnqa init`. Name the project's top folder.")
    try:
        return orjson.loads(path.read_bytes())
    except orjson.JSONDecodeError as error:
        raise BnqaError(f"{path}: damaged. Restore it with `git checkout -- {MANIFEST}`.") from error


def _shipped(names: tuple[str, ...]) -> Files:
    root = shipped_file("")
    paths = (path for name in names for path in (root / name, *sorted((root / name).rglob("*"))))
    return {path.relative_to(root).as_posix(): path.read_bytes() for path in paths if path.is_file()}


def _pipeline() -> str:
    """The repository's dvc.yaml, with the installed version in place of the source files."""
    yaml = YAML()
    yaml.width = 400
    yaml.indent(sequence=4, offset=2)
    pipeline = yaml.load(shipped_file("dvc.yaml"))
    pipeline.ca.comment = None
    for stage in pipeline["stages"].values():
        stage = stage.get("do", stage)
        stage["deps"] = CommentedSeq([*(dep for dep in stage["deps"] if not dep.startswith("src/")), VERSION])
        stage["deps"].fa.set_flow_style()
    outs = [{name: {"cache": False}} for name in (VERSION, LINK)]
    pipeline["stages"]["installed"] = {"cmd": f"{RUNNER} installed", "outs": outs}
    text = io.StringIO()
    yaml.dump(pipeline, text)
    return _HEADER + text.getvalue()
