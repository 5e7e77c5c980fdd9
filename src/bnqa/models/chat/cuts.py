"""Catching a server that cuts a long prompt and still answers 200, as Ollama does.

A cut would fake a position effect. Its only trace is the count of prompt tokens in the response, and some
servers guess that count or make it up. So an odd count is only a suspicion, which an experiment settles.
"""

from collections.abc import Callable
from threading import Lock
from typing import NamedTuple

_SMALLEST_WINDOW = 32  # Tokens. A lower count for a long prompt is made up.
_USUAL_WINDOW = 256  # Below this, whole prompts share counts all the time.
_PADDINGS = (40, 1000)  # Characters. The second is for a server that rounds its counts.


class Counted(NamedTuple):
    prompt: str
    tokens: int


class CutWatch:
    """If any prompt is cut, the longest is, or the one with the most tokens. Only those two are examined."""

    def __init__(self, count_tokens: Callable[[str], int]) -> None:
        self._count_tokens = count_tokens
        self._seen: list[Counted] = []
        self._longest = self._most = Counted("", 0)
        self._whole: set[Counted] = set()
        self._lock = Lock()
        self.cut: Counted | None = None
        self.is_blind = False  # The server's counts have proved to say nothing about a prompt.

    def see(self, new: Counted) -> None:
        with self._lock:
            self._seen.append(new)
            self._longest = max(self._longest, new, key=lambda item: len(item.prompt))
            self._most = max(self._most, new, key=lambda item: (item.tokens, len(item.prompt)))
            for item in (self._longest, self._most):
                if not (self.cut or self.is_blind or item in self._whole) and self._is_suspect(item, new):
                    self._examine(item)

    def doubtful(self) -> list[str]:
        """After a cut, every prompt that may have been cut too."""
        if not self.cut:
            return []
        size, tokens = len(self.cut.prompt), 0.8 * self.cut.tokens
        return [item.prompt for item in self._seen if len(item.prompt) >= size or item.tokens >= tokens]

    def _is_suspect(self, item: Counted, new: Counted) -> bool:
        return (
            item.tokens < 0.9 * len(item.prompt.split()) - 20  # No tokenizer needs under a token a word.
            or (item.tokens >= _USUAL_WINDOW and any((item.tokens + 4) % step <= 8 for step in (512, 1000)))
            or any(_counts_as_much(other, item) for other in (self._seen if item is new else [new]))
        )

    def _examine(self, item: Counted) -> None:
        """Added text moves a whole prompt's count. It leaves a cut one's where it was."""
        for size in _PADDINGS if item.tokens >= _SMALLEST_WINDOW else ():
            padding = f"\n{item.prompt[-size:]}"
            if step := self._step(padding, item.tokens):
                if abs(self._count_tokens(item.prompt + 2 * padding) - item.tokens) < step / 2:
                    self.cut = item
                else:
                    self._whole.add(item)
                return
        self.is_blind = True

    def _step(self, padding: str, limit: int) -> int:
        """What the padding adds to the count of a short prompt, or 0 unless it does so twice running."""
        once = self._count_tokens(padding)
        if not 0 < once < limit or (twice := self._count_tokens(2 * padding)) <= once:
            return 0
        return max(min(twice - once, self._count_tokens(3 * padding) - twice), 0)


def _counts_as_much(other: Counted, item: Counted) -> bool:
    """Whether a shorter prompt has the same count, or a far shorter one about the same."""
    if other.tokens == item.tokens >= _USUAL_WINDOW:
        return len(other.prompt) < 0.98 * len(item.prompt)
    return other.tokens > 0.95 * item.tokens and len(other.prompt) < 0.7 * len(item.prompt)
