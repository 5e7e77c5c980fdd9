"""Importing one source file, and deciding which conversations enter which split."""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa

from bnqa.conversations.parts import read_batches, writing_parts
from bnqa.conversations.splits import assign_splits, source_role, story_id, stretches
from bnqa.errors import BnqaError
from bnqa.formats.conversations import Answer, Conversation, Turn, iter_conversations
from bnqa.params.conversations import Conversations
from bnqa.progress import progress
from bnqa.text.normalize import tidy
from bnqa.text.words import script_share

Imported = Callable[[str], Iterable[Conversation]]  # The conversations of the source with this key, afresh.

CONVERSATIONS_A_PART = 2500
_STORIES_TO_TELL_THE_SCRIPT = 50
_ANSWER = pa.struct({"text": pa.string(), "evidence": pa.list_(pa.int64()), "form": pa.string()})
_TURN = pa.struct({"turn_id": pa.int64(), "question": pa.string(), "answers": pa.list_(_ANSWER)})
_IMPORTED = pa.schema(
    {"id": "string", "story": "string", "turns": pa.list_(_TURN), "title": "string", "domain": "string"}
)


def read_english(path: Path) -> Iterator[Conversation]:
    conversations = iter_conversations(path)
    first = list(islice(conversations, _STORIES_TO_TELL_THE_SCRIPT))
    stories = " ".join(each.story for each in first)
    if stories.strip() and script_share(stories, "en") < 0.5:
        raise BnqaError(f"{path}: its stories are not in English. Give the file that is to be translated.")
    return chain(first, conversations)


def in_parts(conversations: Iterable[Conversation]) -> Iterator[list[Conversation]]:
    remaining = iter(conversations)
    while part := list(islice(remaining, CONVERSATIONS_A_PART)):
        yield part


def write_imported(path: Path, conversations: Iterable[Conversation]) -> None:
    def row(each: Conversation) -> dict[str, Any]:
        turns = [
            (turn.turn_id, turn.question, [(one.text, one.evidence, one.form) for one in turn.answers])
            for turn in each.turns
        ]
        return {
            "id": each.id,
            "story": each.story,
            "turns": turns,
            "title": each.title,
            "domain": each.domain,
        }

    with writing_parts(path) as write:
        for part in in_parts(progress(conversations, "Importing")):
            write(pa.Table.from_pylist(list(map(row, part)), _IMPORTED))


def read_imported(path: Path, label: str) -> Iterator[Conversation]:
    def turn(row: dict) -> Turn:
        answers = (
            Answer(each["text"], each["evidence"] and tuple(each["evidence"]), each["form"])
            for each in row["answers"]
        )
        return Turn(row["turn_id"], row["question"], tuple(answers))

    for batch, _ in read_batches(path, f"{label} ({path.stem})", CONVERSATIONS_A_PART):
        for row in batch.to_pylist():
            yield Conversation(**{**row, "turns": tuple(map(turn, row["turns"]))})


def admit(imported: Imported, settings: Conversations) -> pd.DataFrame:
    """A roster of all conversations, each with its split or why it is `rejected`."""
    roles = {key: source_role(key, source) for key, source in settings.sources.items()}
    rows, stories = [], {}
    ids: set[str] = set()
    contents: set[str] = set()
    # Dev sets go first, so that of two copies the held-out one stays.
    for key in sorted(roles, key=lambda key: roles[key] != "dev"):
        limit = settings.sources[key].limit
        for number, conversation in enumerate(imported(key)):
            content = _fingerprint(conversation)
            rejected = _unusable(conversation) or ("duplicate" if content in contents else "")
            if limit is not None and number >= limit:
                rejected = "beyond_limit"
            if not rejected:
                contents.add(content)
            name = conversation.id.strip()
            while not name or name in ids:
                name += f"~{content[:8]}"
            ids.add(name)
            story = story_id(conversation.story)
            stories[story] = stretches(conversation.story)
            rows.append(
                {
                    "id": name,
                    "source": key,
                    "role": roles[key],
                    "title": conversation.title,
                    "domain": conversation.domain,
                    "story_id": story,
                    "turns": len(conversation.turns),
                    "rejected": rejected,
                }
            )
    if not rows:
        raise BnqaError("`conversations.sources` is empty. Name a file there, as KEY: {path: FILE}.")
    return assign_splits(pd.DataFrame(rows), stories, settings)


def admitted(imported: Imported, roster: pd.DataFrame) -> Iterator[Conversation]:
    """The conversations to translate, under their names in the roster."""
    everything = chain.from_iterable(map(imported, roster["source"].unique()))
    for conversation, name, rejected in zip(everything, roster["id"], roster["rejected"], strict=True):
        if not rejected:
            yield replace(conversation, id=name)


def _unusable(conversation: Conversation) -> str:
    return "no_story" if not tidy(conversation.story, "en") else "" if conversation.turns else "no_turns"


def _fingerprint(conversation: Conversation) -> str:
    turns = [(turn.question, turn.answer) for turn in conversation.turns]
    return hashlib.sha256(ascii((conversation.story, turns)).encode()).hexdigest()
