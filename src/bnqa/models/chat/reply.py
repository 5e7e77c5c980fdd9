"""What a chat model gives back."""

import re
from dataclasses import dataclass, replace
from typing import Literal

Finish = Literal["stop", "length", "filtered"]

_THOUGHTS = re.compile(r"\A\s*<think>.*?(</think>|\Z)", re.DOTALL)


@dataclass(frozen=True, slots=True)
class Reply:
    text: str
    finish: Finish = "stop"
    prompt_tokens: int = 0  # 0 if the server does not say.

    def tidied(self, first_line: bool) -> "Reply":
        """Without a reasoning model's thoughts. A first line that ended does not count as cut off."""
        text = _spoken(self.text)
        if first_line and has_whole_line(text):
            finish = "stop" if self.finish == "length" else self.finish
            return replace(self, text=text.partition("\n")[0].strip(), finish=finish)
        return replace(self, text=text.strip())


def has_whole_line(text: str) -> bool:
    return "\n" in _spoken(text)


def _spoken(text: str) -> str:
    return _THOUGHTS.sub("", text).lstrip()
