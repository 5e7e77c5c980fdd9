"""Writing params.yaml from the defaults and one profile."""

import io
import textwrap
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from pydantic import BaseModel
from ruamel.yaml import YAML

from bnqa.errors import BnqaError, some
from bnqa.files import shipped_file, write_text
from bnqa.params.load import checked, read_yaml
from bnqa.params.sample import credited
from bnqa.params.schema import Params, branches_with_sources

OWN = "own"  # The profile that `init` and `use` make of the user's files.
_HEADER = (
    "# Edit freely. `bnqa use PROFILE` writes this file afresh from the defaults and one of profiles/.\n"
)


def profile_params(name: str) -> Params:
    """A profile of the current project, or else one that came with bnqa."""
    return _read_profile(name, _profiles())


def shipped_profile(name: str) -> Params:
    return _read_profile(name, _found_in(shipped_file("profiles")))


def from_values(name: str, values: Mapping[str, Any], where: object) -> Params:
    """The defaults and a profile's values, with each branch switched on that has sources."""
    params = checked(Params, {**values, "profile": name}, where)
    return params.model_copy(update={"branches": branches_with_sources(params)})


def profile_text(values: Mapping[str, Any]) -> str:
    return "\n".join(_yaml(name, value) for name, value in values.items())


def use_profile(name: str, path: Path, discard_edits: bool, values: Mapping[str, Any]) -> str:
    """Apply the profile unless that would lose something, and say what happened. `values` make a new one."""
    text = render(from_values(name, values, "options") if values else profile_params(name))
    saved = Path(f"profiles/{name}.yaml")
    if values and not discard_edits and saved.exists() and read_yaml(saved) != values:
        raise BnqaError(f"{saved} holds another set-up. Copy it to a new name to keep it, then add --force.")
    if path.exists() and not discard_edits:
        current = read_yaml(path) or {}
        if edits := _edits(path, current):
            if current.get("profile") == name:
                return f"{path} is on the {name} profile already, and keeps your edits: {some(edits)}."
            raise BnqaError(
                f"{path} has edits that the {name} profile would discard: {some(edits)}. "
                "Move them to a file in profiles/, or discard them by adding --force to `bnqa use`."
            )
    if values and (discard_edits or not saved.exists()):  # Only now, since edits are told from the old one.
        write_text(saved, profile_text(values))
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


def _profiles() -> dict[str, Path]:
    return _found_in(shipped_file("profiles"), Path("profiles"))


def _found_in(*folders: Path) -> dict[str, Path]:
    return {path.stem: path for folder in folders for path in folder.glob("*.yaml")}


def _read_profile(name: str, known: Mapping[str, Path]) -> Params:
    if name not in known:
        raise BnqaError(f"There is no profile named {name!r}. Choose one of: {', '.join(sorted(known))}.")
    path = known[name]
    values = read_yaml(path) or {}
    if not isinstance(values, dict):
        raise BnqaError(f"{path}: not a profile. Give it keys and values, as in params.yaml.")
    return from_values(name, values, path)


def _meanings(*files: Any) -> list[dict[str, Any]]:
    """With defaults filled in, so that a file from before a parameter was added does not look edited."""
    try:
        return [flatten(credited(checked(Params, each, "")).model_dump(mode="json")) for each in files]
    except BnqaError:
        return [flatten(each) for each in files]


def _edits(path: Path, current: Any) -> list[str]:
    """The keys and comments in which the file differs from its own profile."""
    origin = str(current.get("profile")) if isinstance(current, dict) else ""
    if origin not in _profiles():
        raise BnqaError(
            f"{path} comes from no profile here, so it may be all yours. Replace it with --force."
        )
    original = render(profile_params(origin))
    theirs, ours = _meanings(current, YAML(typ="safe", pure=True).load(original))
    keys = [key for key in {**theirs, **ours} if theirs.get(key, ...) != ours.get(key, ...)]
    lines = path.read_text(encoding="utf-8-sig", errors="replace").splitlines()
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
