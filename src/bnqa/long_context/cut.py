"""Cutting prose at sentence ends into passages of even length."""

from itertools import accumulate, pairwise
from math import ceil
from typing import NamedTuple

from bnqa.params.passages import Curate
from bnqa.text.sentences import sentence_spans

_PARAGRAPH_PULL = 0.15  # A cut moves by up to this share of a passage to fall between two paragraphs.


class End(NamedTuple):
    """The end of a sentence, and how many words come before it."""

    place: int
    words: int


def count_words(text: str) -> int:
    """The length of a text with single spaces, as every curated one has."""
    return text.count(" ") + text.count("\n") + 1 if text else 0


def cut(prose: str, settings: Curate, language: str) -> list[str]:
    """Passages on one line that hold all of the cleaned prose. Only a lone sentence exceeds `max_words`."""
    if _passages_in(count_words(prose), settings) < 2:
        return [prose.replace("\n", " ")] if prose else []
    ends = [End(-1, 0), *_sentence_ends(prose, language)]
    cuts = [ends[0], *_cuts(ends, _passages_in(ends[-1].words, settings), settings, prose)]
    return [prose[start.place + 1 : end.place].replace("\n", " ") for start, end in pairwise(cuts)]


def _passages_in(words: int, settings: Curate) -> int:
    return max(round(words / settings.words), ceil(words / settings.max_words))


def _sentence_ends(text: str, language: str) -> list[End]:
    places = [end for _, end in sentence_spans(text, language) if text[end : end + 1] in ("", " ", "\n")]
    lengths = (count_words(text[start + 1 : end]) for start, end in pairwise([-1, *places]))
    return list(map(End, places, accumulate(lengths)))


def _cuts(ends: list[End], count: int, settings: Curate, prose: str) -> list[End]:
    """Where each of about `count` passages ends, found by halving the text between the first and last end."""
    words = ends[-1].words - ends[0].words
    count = max(count, ceil(words / settings.max_words))
    if count < 2 or len(ends) < 3:
        return ends[-1:]
    ideal = ends[0].words + words * (count // 2) / count
    pull = _PARAGRAPH_PULL * settings.words
    middle = min(
        range(1, len(ends) - 1),
        key=lambda at: abs(ends[at].words - ideal) - pull * (prose[ends[at].place] == "\n"),
    )
    first, second = ends[: middle + 1], ends[middle:]
    return _cuts(first, count // 2, settings, prose) + _cuts(second, count - count // 2, settings, prose)
