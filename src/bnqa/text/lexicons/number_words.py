"""The shape of a language's number words."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class NumberWords:
    cardinals: Mapping[str, float] = field(default_factory=dict)
    ordinals: Mapping[str, float] = field(default_factory=dict)
    scales: Mapping[str, float] = field(default_factory=dict)  # multiply what precedes them
    loose: Mapping[str, float] = field(default_factory=dict)  # can stand for a number, and often do not
    adders: Mapping[str, float] = field(default_factory=dict)  # change what follows them: সাড়ে তিন is 3.5
    endings: frozenset[str] = frozenset()  # may follow a number word and leave it one
    links: frozenset[str] = frozenset()  # "hundred and five"
    ranges: frozenset[str] = frozenset()  # "two to three million"


def counted(words: str, values: Iterable[float]) -> dict[str, float]:
    """Pair words with values in order. A slash separates the spellings of one word."""
    pairs = zip(words.split(), values, strict=True)
    return {spelling: value for spellings, value in pairs for spelling in spellings.split("/")}


def valued(entries: str) -> dict[str, float]:
    """Read entries such as `lakh/lac=1e5`."""
    pairs = (entry.split("=") for entry in entries.split())
    return {spelling: float(value) for spellings, value in pairs for spelling in spellings.split("/")}
