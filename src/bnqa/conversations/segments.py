"""Conversations as one table of segments: each story's sentences, then each turn's question and answers.

Every later stage adds columns to this table and keeps its order.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from bnqa.formats.conversations import Answer, Conversation
from bnqa.formats.conversations.records import Span
from bnqa.text import languages
from bnqa.text.answers import answer_type
from bnqa.text.normalize import tidy
from bnqa.text.sentences import sentence_spans
from bnqa.text.words import words


class Segment(NamedTuple):
    id: str
    conversation: str
    kind: str  # story, question or answer
    turn: int  # From 1, and 0 in the story.
    position: int  # Of a sentence in its story, or of a reference among its turn's answers.
    source: str
    gap: str = ""  # What stands before a sentence, so that paragraphs survive.
    form: str = ""
    fixed: bool = False  # Yes, no or unknown.
    evidence_start: int = 0  # An answer's evidence, as a slice of the story's sentences.
    evidence_stop: int = 0


@dataclass(frozen=True)
class Story:
    """An English story, cut into sentences."""

    text: str
    spans: Sequence[Span]

    @classmethod
    def of(cls, text: str) -> "Story":
        return cls(text, [span for span in sentence_spans(text, "en") if tidy(text[slice(*span)], "en")])

    def sentences(self) -> list[str]:
        return [tidy(self.text[start:end], "en") for start, end in self.spans]

    def gaps(self) -> list[str]:
        between = (
            self.text[end:start] for (_, end), (start, _) in zip(self.spans, self.spans[1:], strict=False)
        )
        return ["", *("\n" * min(gap.count("\n"), 2) or " " for gap in between)][: len(self.spans)]

    def whole_words(self, span: Span) -> str:
        """The span's text, with the letters that a hasty selection missed at either end."""
        start, end = span
        while 0 < start < len(self.text) and self.text[start - 1 : start + 1].isalpha():
            start -= 1
        while 0 < end < len(self.text) and self.text[end - 1 : end + 1].isalpha():
            end += 1
        return self.text[start:end]

    def evidence(self, span: Span | None) -> tuple[int, int]:
        """The slice of sentences in which the span has a word. People often select a stray full stop too."""
        start, end = span or (0, 0)
        shared = {
            number: self.text[max(start, first) : min(end, last)]
            for number, (first, last) in enumerate(self.spans)
            if first < end and start < last
        }
        touched = [number for number, part in shared.items() if any(map(str.isalnum, part))] or list(shared)
        return (touched[0], touched[-1] + 1) if touched else (0, 0)


def join_story(sentences: Iterable[str], gaps: Iterable[str]) -> tuple[str, list[Span]]:
    """The story that the sentences make, and where each one is in it."""
    story, spans = "", []
    for sentence, gap in zip(sentences, gaps, strict=True):
        story += gap + sentence
        spans.append((len(story) - len(sentence), len(story)))
    return story, spans


def answer_source(text: str) -> str:
    """An answer without the marks that a selection picks up from the words beside it."""
    text = tidy(text, "en")
    return text.removeprefix(". ").strip(",;: ") or text


def fixed_word(english: str, language: str) -> str | None:
    """The language's word for an answer that is just yes, no or unknown."""
    row = languages.language(language)
    word = {"yes": row.yes, "no": row.no, "unknown": row.unknown}.get("".join(words(english)).lower())
    return word if word and answer_type(english, "en") in ("yes_no", "unknown") else None


def segment(conversations: Sequence[Conversation]) -> pd.DataFrame:
    rows = (row for each in conversations for row in _segments(each))
    return pd.DataFrame(rows, columns=Segment._fields)


def evidence_texts(segments: pd.DataFrame, column: str) -> pd.Series:
    """Each answer's evidence sentences, taken from one of the table's text columns."""
    texts = segments[column].tolist()
    story_row = np.maximum.accumulate(
        np.where(segments["conversation"].duplicated(), 0, np.arange(len(texts)))
    )
    starts, stops = ((story_row + segments[f"evidence_{end}"]).tolist() for end in ("start", "stop"))
    found = [
        " ".join(texts[start:stop]) if start < stop else "" for start, stop in zip(starts, stops, strict=True)
    ]
    return pd.Series(found, segments.index)


def _segments(conversation: Conversation) -> Iterator[Segment]:
    name, story = conversation.id, Story.of(conversation.story)
    for position, (sentence, gap) in enumerate(zip(story.sentences(), story.gaps(), strict=True)):
        yield Segment(f"{name}/s{position + 1}", name, "story", 0, position, sentence, gap)
    for number, turn in enumerate(conversation.turns, 1):
        yield Segment(f"{name}/q{number}", name, "question", number, 0, tidy(turn.question, "en"))
        for position, answer in enumerate(turn.answers):
            yield _answer(name, number, position, answer, story)


def _answer(name: str, turn: int, position: int, answer: Answer, story: Story) -> Segment:
    is_span = answer.form == "span"
    source = answer_source(story.whole_words(answer.evidence) if is_span and answer.evidence else answer.text)
    fixed = fixed_word(source, "en") is not None
    label = f"{name}/a{turn}" + (f".{position}" if position else "")
    return Segment(
        label,
        name,
        "answer",
        turn,
        position,
        source,
        "",
        answer.form,
        fixed,
        *story.evidence(answer.evidence),
    )
