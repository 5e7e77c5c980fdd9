"""Real English turns with free-form answers: CoQA's, as Abg-CoQA (Guo et al. 2021) publishes them."""

import os
import random
from pathlib import Path

from bnqa.formats.conversations import Answer, Conversation, Turn
from bnqa.formats.plain import read_objects


def english_conversations() -> list[Conversation]:
    """Each story with every turn that the file has of it, in one fixed random order."""
    stories: dict[str, dict[int, Turn]] = {}
    for record in read_objects(Path(os.environ["BNQA_MIRROR"]) / "conversations" / "abg-coqa-val.json"):
        for turn in (*record["history_turns"], record["target_turn"]):
            turns = stories.setdefault(record["story"], {})
            turns[turn["turn_id"]] = Turn(turn["turn_id"], turn["question"], (Answer(turn["answer"]),))
    conversations = [
        Conversation(f"story-{number}", story, tuple(turns[at] for at in sorted(turns)))
        for number, (story, turns) in enumerate(stories.items())
    ]
    return random.Random(1).sample(conversations, len(conversations))
