"""Parameters for reading the benchmark."""

from typing import Literal, Self

from pydantic import Field, PositiveInt, model_validator

from bnqa.params.base import Name, Section
from bnqa.params.chat import ChatSpec

Metric = Literal["em", "f1", "inflected", "contains"]


class Reader(Section):
    baseline: Literal["keyword"] | None = None
    """A reader with no model. Give this or `chat`."""
    chat: ChatSpec | None = None
    key_value: Literal["uuids", "words"] | None = None
    """Look up values among generated pairs, in place of the benchmark's questions."""
    documents: list[PositiveInt] = []
    """Context sizes. Empty means those of 5, 10, 20 and 30 that the benchmark can fill."""
    positions: list[PositiveInt] = []
    """Gold positions, from 1. Empty means the paper's."""
    questions: PositiveInt | None = None
    """Read a seeded sample of this many. Empty means all, or 100 key-value questions."""
    controls: bool = True
    """Also ask with no documents, and with the gold alone."""
    question_first: bool = False
    """Put the question before the documents as well as after them."""
    prompt_language: Literal["bn", "en", "de"] | None = None
    """The language of the instructions. Empty means the question's, or else English."""
    prompt: str | None = None
    """Your own prompt, with {documents} and {question}."""
    closed_book_prompt: str | None = None
    """Your own prompt for the closed-book control, with {question}."""
    max_tokens: int = Field(100, ge=1)
    """The longest reply. A model that reasons first needs thousands."""
    metric: Metric | None = None
    """The score that is tested and plotted. Empty means em, or contains for key-value."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        if (self.baseline is None) == (self.chat is None):
            raise ValueError("give either `baseline: keyword` or a `chat` model")
        if self.baseline and self.key_value:
            raise ValueError("the key-value task needs a chat model")
        if self.prompt is not None and not ("{documents}" in self.prompt and "{question}" in self.prompt):
            raise ValueError("the prompt must hold {documents} and {question}")
        if (closed := self.closed_book_prompt) is not None and (
            "{question}" not in closed or "{documents}" in closed
        ):
            raise ValueError("the closed-book prompt must hold {question}, and not {documents}")
        return self

    @property
    def main_metric(self) -> Metric:
        return self.metric or ("contains" if self.key_value else "em")


class Read(Section):
    readers: dict[Name, Reader] = {}
    """Who reads the benchmark, as KEY: {baseline: keyword} or KEY: {chat: {preset, model, base_url}}."""
