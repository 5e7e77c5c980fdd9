"""What every conversation layout reads into, and what translating one in place needs."""

import re
from dataclasses import dataclass
from typing import Literal, Protocol

from pydantic import BaseModel, ConfigDict

Span = tuple[int, int]
AnswerForm = Literal["free", "span", "label", "rewrite"]


@dataclass(frozen=True, slots=True)
class Answer:
    text: str
    evidence: Span | None = None  # Where the story supports it.
    form: AnswerForm = "free"  # Written freely, copied from the story, a yes/no/unknown label, or rewritten.


@dataclass(frozen=True, slots=True)
class Turn:
    turn_id: int
    question: str
    answers: tuple[Answer, ...]  # The one that the asker saw comes first.

    @property
    def answer(self) -> str:
        return self.answers[0].text

    @property
    def references(self) -> tuple[str, ...]:
        return tuple(answer.text for answer in self.answers)


@dataclass(frozen=True, slots=True)
class Conversation:
    id: str
    story: str
    turns: tuple[Turn, ...]
    title: str = ""
    domain: str = ""  # CoQA's licence depends on it.


class Fields(BaseModel):
    """The part of a published record that we read. Other keys are allowed."""

    model_config = ConfigDict(coerce_numbers_to_str=True, defer_build=True)


class Translator(Protocol):
    """Gives the translation of each part of a record. Spans go in for the English story."""

    def text(self, english: str) -> str: ...

    def answer(self, english: str) -> str: ...

    def story(self, english: str) -> str: ...

    def evidence(self, story: str, span: Span) -> Span:
        """The translated sentences that the span touches."""

    def extract(self, story: str, span: Span) -> Span:
        """The span's own words in the translated story, or else its sentences."""


def locate(story: str, text: str, start: int) -> Span | None:
    """Where a quoted text is. Offsets drift when a file is edited, so the nearest occurrence counts."""
    if not text.strip():
        return None
    if start < 0 or not story.startswith(text, start):
        text = text.strip()
        starts = [found.start() for found in re.finditer(re.escape(text), story)]
        if not starts:
            return None
        start = min(starts, key=lambda other: abs(other - start))
    return start, start + len(text)
