"""A question's context, cleaned and cut like any passage, but so that its answer survives."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from bnqa.long_context.clean import PROTECTED, keep_prose, strip_marks
from bnqa.long_context.cut import cut
from bnqa.params.passages import Curate
from bnqa.records import Question
from bnqa.text.answers import find_answer
from bnqa.text.sentences import sentence_spans
from bnqa.text.words import terms

_MASKED = re.compile(f"{PROTECTED}(?:[{PROTECTED} ]*{PROTECTED})?")


class Gold(NamedTuple):
    text: str
    answers: tuple[str, ...]  # Every reference without its citation marks, first the one that `text` holds.


def gold_passage(question: Question, settings: Curate, language: str) -> Gold | None:
    """The passage around the evidence, which may be of any length; None if the context holds no answer."""
    context = strip_marks(question.context, language)
    answers = dict.fromkeys(" ".join(strip_marks(answer, language).split()) for answer in question.answers)
    for answer in filter(None, answers):
        if span := _evidence(context, question.question, answer, language):
            text = _passage_around(context, span, settings, language)
            if find_answer(text, answer, language):
                return Gold(text, (answer, *(other for other in answers if other and other != answer)))
    return None


def _evidence(context: str, question: str, answer: str, language: str) -> tuple[int, int] | None:
    """Of the places that hold the answer, the one whose sentence shares most with the question."""
    spans = list(_occurrences(context, answer, language))
    if len(spans) < 2:
        return spans[0] if spans else None
    asked, sentences = set(terms(question, language)), sentence_spans(context, language)

    def shared(span: tuple[int, int]) -> int:
        around = " ".join(context[start:end] for start, end in sentences if start < span[1] and end > span[0])
        return len(asked.intersection(terms(around, language)))

    return max(spans, key=shared)


def _occurrences(text: str, answer: str, language: str) -> Iterator[tuple[int, int]]:
    done = 0
    while span := find_answer(text[done:], answer, language):
        yield done + span[0], done + span[1]
        done += span[1]


def _passage_around(context: str, span: tuple[int, int], settings: Curate, language: str) -> str:
    start, end = span
    words = context[start:end].split()
    mask = " ".join(PROTECTED * len(word) for word in words)
    passages = cut(keep_prose(context[:start] + mask + context[end:], language), settings, language)
    passage = next(passage for passage in passages if PROTECTED in passage)
    return _MASKED.sub(lambda _: " ".join(words), passage)
