"""Runs of whole sentences, by which a distractor is fitted to the length of the gold."""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from bnqa.text.sentences import sentence_spans
from bnqa.text.words import terms


class Excerpt(NamedTuple):
    start: int
    end: int
    relevance: float  # The summed weights of the query terms that it holds.

    @property
    def length(self) -> int:
        return self.end - self.start


def excerpts(
    text: str, shortest: float, longest: float, weights: Mapping[str, float], language: str
) -> Iterator[Excerpt]:
    """Every run of sentences whose length in characters lies between the two."""
    spans, sentence_terms = _sentences(text, language)
    matches = [[term for term in sentence if term in weights] for sentence in sentence_terms]
    for first, (start, _) in enumerate(spans):
        if len(text) - start < shortest:
            return
        held: dict[str, float] = {}
        for last in range(first, len(spans)):
            end = spans[last][1]
            if end - start > longest:
                break
            for term in matches[last]:
                held[term] = weights[term]
            if end - start >= shortest:
                yield Excerpt(start, end, round(sum(held.values()), 6))


@lru_cache(maxsize=1 << 14)  # A passage is a candidate for many questions.
def _sentences(text: str, language: str) -> tuple[list[tuple[int, int]], list[list[str]]]:
    spans = sentence_spans(text, language)
    return spans, [terms(text[start:end], language) for start, end in spans]
