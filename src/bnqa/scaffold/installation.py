"""How DVC notices that another bnqa is installed.

The stage `installed` has two outputs. One is a link to the stamp in bnqa's wheel: an upgrade changes that
file, so DVC reruns the stage. Its path must outlast the upgrade, since DVC stops at a broken link. The other
names the version, and every other stage depends on it. So an unchanged run starts no Python, and a colleague
with the same bnqa reruns nothing.
"""

import hashlib
from pathlib import Path

from bnqa.errors import BnqaError
from bnqa.files import shipped_file, write_text

HOME = ".bnqa"
VERSION = f"{HOME}/version"
LINK = f"{HOME}/installed"

_PACKAGE = Path(__file__).parents[1]


def record_installation() -> None:
    from importlib.metadata import version

    stamp = shipped_file("build.txt")
    write_text(Path(VERSION), f"bnqa {version('bnqa')} {_code_digest()}\n")
    Path(LINK).unlink(missing_ok=True)
    Path(LINK).symlink_to(stamp if stamp.exists() else shipped_file("pyproject.toml"))  # A checkout has none.


def refuse_other_code() -> None:
    """Code can change with no installer's help, as in an editable install. Then DVC has to be told."""
    if Path(VERSION).exists() and _code_digest() not in Path(VERSION).read_text(encoding="utf-8"):
        Path(LINK).unlink(missing_ok=True)
        raise BnqaError("bnqa's code has changed since this project last ran. Run `dvc repro` again.")


def _code_digest() -> str:
    """Two builds from Git may have the same version number."""
    digest = hashlib.sha256()
    for path in sorted(_PACKAGE.rglob("*.*")):
        name = path.relative_to(_PACKAGE)
        is_code = name.parts[0] != "project" and "__pycache__" not in name.parts
        if is_code and path.is_file() and not path.name.startswith("."):
            digest.update(name.as_posix().encode() + hashlib.sha256(path.read_bytes()).digest())
    return digest.hexdigest()[:16]
