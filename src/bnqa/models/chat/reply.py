"""What a chat model gives back."""

import re
from dataclasses import dataclass, replace
from typing import Literal

Finish = Literal["stop", "length", "filtered"]

# Some chat templates write the opening tag themselves, so the reply has only the closing one.
_THOUGHTS = re.compile(r"\A(.*?</think>|\s*<think>.*)", re.DOTALL)
_LONE_LABEL = re.compile(r"\A([^\s:]+[:ঃ]\**)\s*\n\s*")  # "Answer:", with the answer on the next line.


@dataclass(frozen=True, slots=True)
class Reply:
    text: str
    finish: Finish = "stop"
    prompt_tokens: int = 0  # 0 if the server does not say.

    def tidied(self, first_line: bool) -> "Reply":
        """Without a reasoning model's thoughts. A first line that ended does not count as cut off."""
        text = _answer(self.text) if first_line else _spoken(self.text)
        if first_line and "\n" in text:
            finish = "stop" if self.finish == "length" else self.finish
            return replace(self, text=text.partition("\n")[0].strip(), finish=finish)
        return replace(self, text=text.strip())


def has_whole_line(text: str) -> bool:
    return "\n" in _answer(text)


def _answer(text: str) -> str:
    return _LONE_LABEL.sub(r"\1 ", _spoken(text))


def _spoken(text: str) -> str:
    return _THOUGHTS.sub("", text).lstrip()
