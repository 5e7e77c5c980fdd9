"""Writing params.yaml from the defaults and one profile."""

import io
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pydantic import BaseModel
from ruamel.yaml import YAML

from bnqa.errors import BnqaError, some
from bnqa.files import project_file, write_text
from bnqa.params.load import checked, read_yaml
from bnqa.params.schema import Params, branches_with_sources

_HEADER = (
    "# Edit freely. `bnqa use PROFILE` writes this file afresh from the defaults and one of profiles/.\n"
)


def profile_params(name: str) -> Params:
    folder = project_file("profiles")
    known = sorted(path.stem for path in folder.glob("*.yaml"))
    if name not in known:
        raise BnqaError(f"{folder}: no profile named {name!r}. Choose one of: {', '.join(known)}.")
    path = folder / f"{name}.yaml"
    params = checked(Params, {**(read_yaml(path) or {}), "profile": name}, path)
    return params.model_copy(update={"branches": branches_with_sources(params)})


def use_profile(name: str, path: Path, discard_edits: bool = False) -> str:
    """Apply the profile unless that would lose something, and say what happened."""
    text = render(profile_params(name))
    if path.exists() and not discard_edits:
        current = read_yaml(path) or {}
        if edits := _edits(path, current):
            if current.get("profile") == name:
                return f"{path} is on the {name} profile already, and keeps your edits: {some(edits)}."
            raise BnqaError(
                f"{path} has edits that the {name} profile would discard: {some(edits)}. "
                f"Move them to a file in profiles/, or discard them with `bnqa use {name} --force`."
            )
    write_text(path, text)
    return f"{path} is now on the {name} profile."


def render(params: Params) -> str:
    return _HEADER + "".join(_lines(params, indent=""))


def flatten(values: Any, prefix: str = "") -> dict[str, Any]:
    """Nested mappings as dotted keys."""
    if not isinstance(values, dict) or not values:
        return {prefix: values}
    nested = (flatten(value, f"{prefix}.{key}" if prefix else str(key)) for key, value in values.items())
    return {key: value for flat in nested for key, value in flat.items()}


def _edits(path: Path, current: Any) -> list[str]:
    """The keys and comments in which the file differs from its own profile."""
    origin = str(current.get("profile")) if isinstance(current, dict) else ""
    if not (project_file("profiles") / f"{origin}.yaml").exists():
        raise BnqaError(
            f"{path} comes from no profile here, so it may be all yours. Replace it with --force."
        )
    original = render(profile_params(origin))
    theirs, ours = flatten(current), flatten(YAML(typ="safe", pure=True).load(original))
    keys = [key for key in {**theirs, **ours} if theirs.get(key, ...) != ours.get(key, ...)]
    lines = path.read_text(encoding="utf-8-sig").splitlines()
    commented = any(line.partition("#")[2].strip() not in original for line in lines)
    return keys + ["comments"] * commented


def _lines(section: BaseModel, indent: str) -> Iterator[str]:
    # Named entries and deep sections show only what is set, or defaults would bury it.
    values = section.model_dump(mode="json") | section.model_dump(mode="json", exclude_unset=True)
    for name, field in type(section).model_fields.items():
        value = getattr(section, name)
        if not indent:
            yield "\n"
        for line in textwrap.wrap(" ".join((field.description or "").split()), 108 - len(indent)):
            yield f"{indent}# {line}\n"
        if not isinstance(value, BaseModel):
            yield textwrap.indent(_yaml(name, values[name]), indent)
        elif len(indent) < 4:
            yield f"{indent}{name}:\n"
            yield from _lines(value, indent + "  ")
        else:
            yield textwrap.indent(_yaml(name, value.model_dump(mode="json", exclude_unset=True)), indent)


def _yaml(name: str, value: Any) -> str:
    yaml = YAML(typ="safe", pure=True)
    # DVC's reader refuses an unquoted colon between brackets, as in a URL.
    compact = isinstance(value, dict | list) and not any(":" in str(leaf) for leaf in flatten(value).values())
    yaml.default_flow_style = None if compact else False
    yaml.sort_base_mapping_type_on_output = False  # type: ignore[assignment]
    yaml.width = 200
    text = io.StringIO()
    yaml.dump({name: value}, text)
    return text.getvalue()
