"""Conversation files in the layouts of CoQA, QuAC, SQuAD and BCoQA, which our own splits follow."""

from collections.abc import Iterator
from pathlib import Path
from types import ModuleType
from typing import Any

from bnqa.errors import BnqaError, some
from bnqa.formats.conversations import bcoqa, coqa, quac
from bnqa.formats.conversations.records import Answer, Conversation, Turn
from bnqa.formats.plain import iter_objects
from bnqa.limits import check_segment

__all__ = ["Answer", "Conversation", "Turn", "iter_conversations", "layout_of", "read_conversations"]

# Each layout has `fits`, `read` and `translate`.
LAYOUTS = (quac, coqa, bcoqa)


def iter_conversations(path: Path, language: str = "en") -> Iterator[Conversation]:
    """Every conversation, with every reference answer. QuAC's labels become the language's words."""
    is_empty = True
    for number, record in enumerate(iter_objects(path), 1):
        where = f"{path}, record {number}"
        for conversation in layout_of(record, where).read(record, where, language):
            for turn in conversation.turns:
                for text in (turn.question, *[answer.text for answer in turn.answers]):
                    check_segment(text, where, "a question or an answer")
            is_empty = False
            yield conversation
    if is_empty:
        raise BnqaError(f"{path}: holds no conversations. Give a CoQA, QuAC, SQuAD or BCoQA file.")


def read_conversations(path: Path, language: str = "en") -> list[Conversation]:
    return list(iter_conversations(path, language))


def layout_of(record: dict[str, Any], where: object) -> ModuleType:
    for layout in LAYOUTS:
        if layout.fits(record):
            return layout
    raise BnqaError(
        f"{where}: not a conversation (its keys are {some(list(record)) or 'none'}). Give `story`, "
        "`questions` and `answers` as in CoQA or BCoQA, or `paragraphs` as in QuAC or SQuAD."
    )
