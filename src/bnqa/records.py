"""The records that formats read into, and that stages pass on."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Passage:
    """A whole article as collected, or one piece of it once curated."""

    id: str
    text: str
    title: str = ""
    url: str = ""
    revision: str = ""
    topic: str = ""
    licence: str = ""
    source: str = ""  # The name of the source in the parameters.


@dataclass(frozen=True, slots=True)
class Question:
    """A question with every reference answer, and the passage that it was asked about."""

    id: str
    question: str
    answers: tuple[str, ...]
    context: str
    title: str = ""
    url: str = ""
    licence: str = ""
    source: str = ""
