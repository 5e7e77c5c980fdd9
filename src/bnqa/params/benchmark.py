"""Parameters for questions and their distractors."""

from typing import Literal, Self

from pydantic import Field, model_validator

from bnqa.params.base import Name, Section
from bnqa.params.chat import ChatSpec


class QuestionSource(Section):
    path: str
    """SQuAD, BanglaRQA, bnContextQA, Lost in the Middle, a table, or a reviewed sheet."""
    licence: str = ""
    credit: str = ""
    """For the dataset card: who made it."""
    as_is: bool = False
    """Use a finished benchmark with its own distractors, and not just its questions."""


class Generator(Section):
    chat: ChatSpec
    passages: int = Field(500, ge=1)
    """How many passages to ask about, one question each."""
    answer_words: int = Field(5, ge=1)
    """The most words that an answer may have."""
    max_tokens: int = Field(300, ge=1)
    """The longest reply. A model that reasons first needs thousands."""


class Questions(Section):
    sources: dict[Name, QuestionSource] = {}
    """Question files, as KEY: {path, credit, licence, as_is}."""
    generators: dict[Name, Generator] = {}
    """Chat models that write questions about the curated passages, as KEY: {chat, passages}."""

    @model_validator(mode="after")
    def _keys_differ(self) -> Self:
        if shared := sorted(self.sources.keys() & self.generators.keys()):
            raise ValueError(f"{shared[0]} names both a source and a generator. Rename one")
        return self


class Dense(Section):
    enabled: bool = False
    """Choose half of the distractors by dense retrieval. Off, no model is loaded."""
    model: str = "sentence-transformers/LaBSE"
    """Any sentence-transformers model, by hub id or folder."""
    precision: Literal["auto", "float32", "bfloat16", "float16"] = "auto"
    """auto is float32 on a CPU and float16 on CUDA."""
    max_tokens: int = Field(128, ge=8)
    """How much of a passage's beginning stands for its topic."""
    shortlist: int = Field(60, ge=1)
    """How many of BM25's best passages are embedded for a question."""
    audited: int = Field(100, ge=1)
    """How many instances the audit tries dense retrieval on."""


class Build(Section):
    documents: int = Field(30, ge=1)
    """Documents in an instance, the gold included."""
    length_spread: float = Field(1.6, gt=1)
    """An instance's longest document is at most this many times its shortest, where the passages allow."""
    titles: bool = True
    """Show titles. A question often names its gold's title, so leaving them out makes a harder benchmark."""
    dense: Dense = Dense()
