"""A turn as the tokens of `passage <q> question <a> answer ... <q> question <a>`, within a limit."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bnqa.errors import BnqaError

QUESTION, ANSWER = "<q>", "<a>"
_PROTECTED_TURNS = 2  # Most questions lean on the last two turns, so the passage gives way before these.
_TEXTS_A_CALL = 2000

Tokens = NDArray[np.int32]


@dataclass(frozen=True, slots=True)
class Prompt:
    passage: str
    history: tuple[tuple[str, str], ...]  # Each earlier question with its answer, the oldest first.
    question: str


class Example(NamedTuple):
    prompt: Prompt
    answer: str


class Losses(NamedTuple):
    """What one turn lost to the limits."""

    turns: int = 0
    passage_tokens: int = 0
    answer_was_cut: bool = False


class Encoded(NamedTuple):
    source: Tokens
    target: Tokens
    losses: Losses


def count_losses(losses: Sequence[Losses]) -> dict[str, int]:
    return {
        "inputs": len(losses),
        "inputs_cut": sum(bool(lost.turns or lost.passage_tokens) for lost in losses),
        "old_turns_lost": sum(lost.turns for lost in losses),
        "passage_tokens_lost": sum(lost.passage_tokens for lost in losses),
        "answers_cut": sum(lost.answer_was_cut for lost in losses),
    }


def distinct_texts(examples: Iterable[Example]) -> list[str]:
    def texts() -> Iterator[str]:
        for prompt, answer in examples:
            yield from (prompt.passage, prompt.question, answer)
            for turn in prompt.history:
                yield from turn

    return list(dict.fromkeys(texts()))


def tokenize(tokenizer: Any, texts: Sequence[str]) -> Iterator[list[int]]:
    """Each text's tokens. A marker that a text spells out stays text."""
    for start in range(0, len(texts), _TEXTS_A_CALL):
        batch = list(texts[start : start + _TEXTS_A_CALL])
        yield from tokenizer(
            batch, add_special_tokens=False, split_special_tokens=True, verbose=False
        ).input_ids


def encode(
    tokenizer: Any, examples: Sequence[Example], max_tokens: int, max_answer_tokens: int
) -> list[Encoded]:
    texts = distinct_texts(examples)  # A passage is tokenized once, not once for each of its turns.
    tokens = dict(zip(texts, tokenize(tokenizer, texts), strict=True))
    asks, answers = tokenizer.convert_tokens_to_ids([QUESTION, ANSWER])
    before, after = _frame(tokenizer(QUESTION, split_special_tokens=False).input_ids, asks)
    opening, closing = _frame(tokenizer(text_target=QUESTION, split_special_tokens=False).input_ids, asks)

    encoded = []
    for prompt, answer in examples:
        current = [asks, *tokens[prompt.question], answers]
        room = max_tokens - len(before) - len(current) - len(after)
        if room < 0:
            raise BnqaError(
                f"The question “{prompt.question[:60]}” needs {max_tokens - room} tokens, over the limit of "
                f"{max_tokens}. A question is never cut, so raise `max_tokens`."
            )
        passage = tokens[prompt.passage]
        history = [[asks, *tokens[asked], answers, *tokens[said]] for asked, said in prompt.history]
        turns_lost = _turns_to_drop([len(turn) for turn in history], len(passage), room)
        recent = [token for turn in history[turns_lost:] for token in turn]
        kept = passage[: room - len(recent)]
        target = tokens[answer][: max_answer_tokens - len(opening) - len(closing)]
        encoded.append(
            Encoded(
                np.array([*before, *kept, *recent, *current, *after], np.int32),
                np.array([*opening, *target, *closing], np.int32),
                Losses(turns_lost, len(passage) - len(kept), len(target) < len(tokens[answer])),
            )
        )
    return encoded


def _frame(probe: list[int], marker: int) -> tuple[list[int], list[int]]:
    """The tokens that the model wants around any text, such as a language tag and the end token."""
    at = probe.index(marker)
    return probe[:at], probe[at + 1 :]


def _turns_to_drop(turns: list[int], passage: int, room: int) -> int:
    """The oldest go until all fits. The last few stay, unless they take over half of the room."""
    history = sum(turns)
    for dropped, size in enumerate(turns):
        is_protected = len(turns) - dropped <= _PROTECTED_TURNS and history <= room // 2
        if is_protected or passage + history <= room:
            return dropped
        history -= size
    return len(turns)
