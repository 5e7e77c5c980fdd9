"""Catching a server that cuts a long prompt and still answers 200, as Ollama does.

A cut would fake a position effect. Its only trace is the count of prompt tokens in the response.
"""

from collections import defaultdict
from collections.abc import Callable
from threading import Lock

from bnqa.models.chat.reply import Reply

_PADDING = "\n1 2 3 4 5 6 7 8"
_SMALLEST_WINDOW = 256


class CutWatch:
    def __init__(self, count_tokens: Callable[[str], int]) -> None:
        self._count_tokens = count_tokens
        self._by_count: dict[int, list[str]] = defaultdict(list)
        self._longest_whole = 0
        self._lock = Lock()
        self.cut_prompts: list[str] = []

    def was_cut(self, prompt: str, reply: Reply) -> bool:
        count = reply.prompt_tokens
        if not count:
            return False
        with self._lock:
            alike = self._by_count[count]
            alike.append(prompt)
            # No tokenizer in use gets by on less than a token a word.
            cut = count < 0.9 * len(prompt.split()) - 20 or self._stays_put(prompt, count, alike[0])
            if cut:
                self.cut_prompts += alike
            return cut

    def _stays_put(self, prompt: str, count: int, same_count: str) -> bool:
        """Settle a suspicious count with one more request: added text raises a whole prompt's count."""
        if count < _SMALLEST_WINDOW or len(prompt) <= self._longest_whole:
            return False
        like_a_window = any((count + 4) % step <= 8 for step in (512, 1000))
        if not like_a_window and abs(len(prompt) - len(same_count)) <= 0.02 * len(prompt):
            return False
        if 0 < self._count_tokens(prompt + _PADDING) <= count:
            return True
        self._longest_whole = len(prompt)
        return False
