"""What a model is shown for each turn, and the turns that each arm of an experiment trains on."""

import random
from collections.abc import Sequence
from dataclasses import replace

from bnqa.formats.conversations import Conversation
from bnqa.formats.predictions import TurnKey
from bnqa.models.training import Example, Prompt
from bnqa.text.normalize import tidy


def turn_examples(conversations: Sequence[Conversation], language: str) -> dict[TurnKey, Example]:
    """Each turn with its passage, and the right answers to the turns before it."""
    examples = {}
    for conversation in conversations:
        passage = tidy(conversation.story, language)
        said = tuple(
            (tidy(turn.question, language), tidy(turn.answer, language)) for turn in conversation.turns
        )
        for at, (turn, (question, answer)) in enumerate(zip(conversation.turns, said, strict=True)):
            examples[conversation.id, turn.turn_id] = Example(Prompt(passage, said[:at], question), answer)
    return examples


def random_turns(conversations: Sequence[Conversation], turns: int, seed: int) -> list[Conversation]:
    """Random whole conversations with this many turns in all. The last loses its end to make that exact."""
    chosen = []
    for conversation in random.Random(seed).sample(conversations, len(conversations)):
        if turns > 0:
            chosen.append(replace(conversation, turns=conversation.turns[:turns]))
            turns -= len(conversation.turns)
    return chosen
