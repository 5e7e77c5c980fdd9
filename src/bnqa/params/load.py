"""Reading parameters, with a message for every misspelt key and bad value."""

import math
from collections.abc import Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Any, TypeVar, get_args

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails
from ruamel.yaml import YAML, AliasEvent, CollectionEndEvent, CollectionStartEvent, YAMLError

from bnqa import limits
from bnqa.errors import BnqaError

Model = TypeVar("Model", bound=BaseModel)


def read_yaml(path: Path) -> Any:
    if path.stat().st_size > limits.YAML_BYTES:
        raise BnqaError(f"{path}: larger than the limit of {limits.YAML_BYTES:,} bytes. Keep data out of it.")
    content = path.read_bytes()
    try:
        _check_expansion(content, path)
        return YAML(typ="safe", pure=True).load(content)
    except (YAMLError, ValueError) as error:
        raise BnqaError(f"{path}: not valid YAML. Correct it at the place shown.\n{error}") from error


def _check_expansion(content: bytes, path: Path) -> None:
    """Count values and levels as if every alias were written out, before anything is built."""
    anchored: dict[str, float] = {}
    opened: list[tuple[str, float]] = []
    values = 0.0
    for event in YAML(typ="safe", pure=True).parse(content):
        place = f"{path}, line {event.start_mark.line + 1}"
        values += anchored.get(event.anchor, 1) if isinstance(event, AliasEvent) else 1
        if isinstance(event, CollectionStartEvent):
            opened.append((event.anchor, values))
            anchored[event.anchor] = math.inf  # Until it ends, an alias of it would hold itself.
        elif isinstance(event, CollectionEndEvent):
            anchor, start = opened.pop()
            anchored[anchor] = values - start
        if len(opened) > limits.NESTING:
            raise limits.too_deep(place)
        if values > limits.YAML_VALUES:
            raise BnqaError(
                f"{place}: its aliases expand past the limit of {limits.YAML_VALUES:,} values. Use fewer."
            )


def checked(kind: type[Model], values: Mapping[str, Any], where: object) -> Model:
    """Make typed parameters from a file's or a command's values. `where` says which, for the message."""
    if not isinstance(values, Mapping):
        raise BnqaError(f"{where}: holds no keys and values. Write them as `key: value`.")
    try:
        return kind.model_validate(values)
    except ValidationError as error:
        problems = dict.fromkeys(_explain(kind, problem) for problem in error.errors())
        raise BnqaError(f"{where}: " + "\n  ".join(problems)) from error


def _explain(kind: type[BaseModel], problem: ErrorDetails) -> str:
    path, known = _follow(kind, problem["loc"])
    key = ".".join(path)
    if problem["type"] == "extra_forbidden":
        close = get_close_matches(path[-1], known, n=1)
        hint = f"Did you mean `{close[0]}`?" if close else f"The keys here are: {', '.join(known)}."
        return f"`{key}` is not a parameter. {hint}"
    if problem["type"] == "missing":
        return f"`{key}` is missing. Add it."
    message = problem["msg"].removeprefix("Value error, ").rstrip(".")
    if isinstance(problem["input"], dict | list):
        return f"`{key}`: {message}." if key else f"{message}."
    return f"`{key}` is {problem['input']!r:.200}. {message}."


def _follow(kind: Any, location: tuple[int | str, ...]) -> tuple[list[str], list[str]]:
    """The user's keys in an error's location, less pydantic's labels, and the keys allowed there."""
    path: list[str] = []
    known: list[str] = []
    for part in location:
        options = [kind, *get_args(kind)]
        if getattr(kind, "__origin__", None) in (dict, list):
            kind = options[-1]
        elif section := next((option for option in options if hasattr(option, "model_fields")), None):
            known = list(section.model_fields)
            kind = section.model_fields[part].annotation if part in known else None
        else:
            break
        path.append(str(part))
    return path, known
