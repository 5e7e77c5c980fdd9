"""What makes two answers the same: our rules, and those of two published scripts, faults and all."""

import re
import string
from collections.abc import Callable
from dataclasses import dataclass

from bnqa.text.answers import AnswerType, answer_tokens, answer_type

# BCoQA's stop words (github.com/arbitropy/BCoQA; MIT licence, copyright 2024 Tanim Jalal), as spelt there.
_BCOQA_STOP_WORDS = frozenset(
    """
    তিনি এবং তার করেন ছিল ও জন্য করে করা থেকে যে হয় ছিলেন তারা সে তাদের এই সাথে এর হল মধ্যে তাকে হয়েছিল
    হিসেবে এটি করার করেছিলেন যা তাঁর কারণ আর এটা করতে বা হয়ে পর নিয়ে করেছেন তা দেন এ পারে করেছিল যার
    করতেন দিয়ে হবে গেছে হচ্ছে কিন্তু সেই চলে হয়েছে যেতে
    """.split()  # noqa: SIM905
)
_BCOQA_LABELS: dict[str, AnswerType] = {"হ্যাঁ।": "yes_no", "না।": "yes_no", "অজানা।": "unknown"}
_OUTSIDE_BANGLA = re.compile(r"[^\u0980-\u09ff\s]")
_ASCII_PUNCTUATION = str.maketrans("", "", string.punctuation)
_ARTICLE = re.compile(r"\b(?:an?|the)\b")


@dataclass(frozen=True)
class Rules:
    """Each function also takes the language."""

    tokens: Callable[[str, str], list[str]]
    answer_types: Callable[[list[str], str], list[AnswerType]]
    skips_missing: bool = False


def _bnqa_tokens(text: str, language: str) -> list[str]:
    return answer_tokens(text, language, drop_stop_words=True)


def _coqa_tokens(text: str, language: str) -> list[str]:
    return _ARTICLE.sub(" ", text.lower().translate(_ASCII_PUNCTUATION)).split()


def _bcoqa_tokens(text: str, language: str) -> list[str]:
    return [word for word in _OUTSIDE_BANGLA.sub("", text).split() if word not in _BCOQA_STOP_WORDS]


def _types(answers: list[str], language: str) -> list[AnswerType]:
    return [answer_type(answer, language) for answer in answers]


def _bcoqa_types(answers: list[str], language: str) -> list[AnswerType]:
    # The script knows a label by its danda, and fails on a file without one. Our splits are such files.
    danda = "।" if _BCOQA_LABELS.keys().isdisjoint(answers) else ""
    return [
        _BCOQA_LABELS.get(answer + danda, "short" if len(answer.split()) < 3 else "long")
        for answer in answers
    ]


RULES = {
    "bnqa": Rules(_bnqa_tokens, _types),
    "coqa": Rules(_coqa_tokens, _types),
    "bcoqa": Rules(_bcoqa_tokens, _bcoqa_types, skips_missing=True),
}
