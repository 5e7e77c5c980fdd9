"""Conversation files in the layouts of CoQA, QuAC, SQuAD and BCoQA, which our own splits follow."""

from pathlib import Path
from types import ModuleType
from typing import Any

from bnqa.errors import BnqaError, some
from bnqa.formats.conversations import bcoqa, coqa, quac
from bnqa.formats.conversations.records import Answer, Conversation, Turn
from bnqa.formats.plain import read_objects

__all__ = ["Answer", "Conversation", "Turn", "layout_of", "read_conversations"]

# Each layout has `fits`, `read` and `translate`.
LAYOUTS = (quac, coqa, bcoqa)


def read_conversations(path: Path, language: str = "en") -> list[Conversation]:
    """Every conversation, with every reference answer. QuAC's labels become the language's words."""
    conversations = []
    for number, record in enumerate(read_objects(path), 1):
        where = f"{path}, record {number}"
        conversations += layout_of(record, where).read(record, where, language)
    if not conversations:
        raise BnqaError(f"{path}: holds no conversations. Give a CoQA, QuAC, SQuAD or BCoQA file.")
    return conversations


def layout_of(record: dict[str, Any], where: object) -> ModuleType:
    for layout in LAYOUTS:
        if layout.fits(record):
            return layout
    raise BnqaError(
        f"{where}: not a conversation (its keys are {some(list(record)) or 'none'}). Give `story`, "
        "`questions` and `answers` as in CoQA or BCoQA, or `paragraphs` as in QuAC or SQuAD."
    )
