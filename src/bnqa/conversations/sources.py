"""Importing one source file, and deciding which conversations enter which split."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from pathlib import Path

import pandas as pd
import pyarrow.parquet as pq

from bnqa.conversations.splits import assign_splits, source_role, story_id
from bnqa.errors import BnqaError
from bnqa.formats.conversations import Answer, Conversation, Turn, read_conversations
from bnqa.params.conversations import Conversations
from bnqa.text.normalize import tidy
from bnqa.text.words import script_share

_STORIES_TO_TELL_THE_SCRIPT = 50


def read_english(path: Path) -> list[Conversation]:
    conversations = read_conversations(path)
    stories = " ".join(each.story for each in conversations[:_STORIES_TO_TELL_THE_SCRIPT])
    if stories.strip() and script_share(stories, "en") < 0.5:
        raise BnqaError(f"{path}: its stories are not in English. Give the file that is to be translated.")
    return conversations


def imported_table(conversations: Sequence[Conversation]) -> pd.DataFrame:
    return pd.DataFrame(map(asdict, conversations))


def read_imported(path: Path) -> list[Conversation]:
    def turn(row: dict) -> Turn:
        answers = (
            Answer(each["text"], each["evidence"] and tuple(each["evidence"]), each["form"])
            for each in row["answers"]
        )
        return Turn(row["turn_id"], row["question"], tuple(answers))

    rows = pq.read_table(path).to_pylist()
    return [Conversation(**{**row, "turns": tuple(map(turn, row["turns"]))}) for row in rows]


def admit(
    imported: Mapping[str, Sequence[Conversation]], settings: Conversations
) -> tuple[list[Conversation], pd.DataFrame]:
    """The conversations to translate, and a roster of all, each with its split or why it is `rejected`."""
    roles = {key: source_role(key, source) for key, source in settings.sources.items()}
    rows, conversations = [], []
    ids: set[str] = set()
    contents: set[str] = set()
    # Dev sets go first, so that of two copies the held-out one stays.
    for key in sorted(imported, key=lambda key: roles[key] != "dev"):
        limit = settings.sources[key].limit
        for number, conversation in enumerate(imported[key]):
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
            conversations.append(replace(conversation, id=name))
            rows.append(
                {
                    "id": name,
                    "source": key,
                    "role": roles[key],
                    "title": conversation.title,
                    "domain": conversation.domain,
                    "story_id": story_id(conversation.story),
                    "turns": len(conversation.turns),
                    "rejected": rejected,
                }
            )
    if not rows:
        raise BnqaError("`conversations.sources` is empty. Name a file there, as KEY: {path: FILE}.")
    stories = {str(row["story_id"]): each.story for row, each in zip(rows, conversations, strict=True)}
    roster = assign_splits(pd.DataFrame(rows), stories, settings)
    return [each for each, why in zip(conversations, roster["rejected"], strict=True) if not why], roster


def _unusable(conversation: Conversation) -> str:
    return "no_story" if not tidy(conversation.story, "en") else "" if conversation.turns else "no_turns"


def _fingerprint(conversation: Conversation) -> str:
    turns = [(turn.question, turn.answer) for turn in conversation.turns]
    return hashlib.sha256(ascii((conversation.story, turns)).encode()).hexdigest()
