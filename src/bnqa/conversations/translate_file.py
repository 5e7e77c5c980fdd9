"""Translating a conversation file into a file of the same layout."""

import copy
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import Any

from bnqa.conversations.segments import Story, answer_source, fixed_word, join_story
from bnqa.conversations.sources import read_english
from bnqa.files import write_json, write_jsonl
from bnqa.formats.conversations import layout_of
from bnqa.formats.conversations.records import Span
from bnqa.formats.plain import format_suffix, read_json, read_objects
from bnqa.models.translators import translate_texts
from bnqa.params.translator import SystemSpec
from bnqa.text.answers import find_answer
from bnqa.text.normalize import tidy
from bnqa.translation.evidence import closest_words


def translate_conversation_file(path: Path, out: Path, spec: SystemSpec, language: str) -> None:
    """Translate every text, and point every offset into the translated story. Other keys stay as they are."""
    list(read_english(path))  # Refuses a faulty file before any model is loaded.
    records = read_objects(path)

    # A first pass only notes the texts, so that they reach the model in one batch.
    wanted: dict[str, str] = {}
    _translate_records(
        copy.deepcopy(records), path, lambda english: wanted.setdefault(english, english), language
    )
    texts = list(wanted)
    translations = dict(zip(texts, translate_texts(spec, texts, language), strict=True))
    _translate_records(records, path, translations.__getitem__, language)

    whole = read_json(path)
    if format_suffix(out) in (".jsonl", ".ndjson"):
        write_jsonl(out, records)
    elif isinstance(whole, dict):
        write_json(out, {**whole, "data": records} if "data" in whole else records[0])
    else:
        write_json(out, records)


def _translate_records(
    records: list[dict[str, Any]], path: Path, look_up: Callable[[str], str], language: str
) -> None:
    translator = _Translator(look_up, language)
    for record in records:
        layout_of(record, path).translate(record, translator)


class _Translator:
    def __init__(self, look_up: Callable[[str], str], language: str) -> None:
        self.look_up = look_up
        self.language = language
        self.aligned = lru_cache(maxsize=1)(self._align)

    def text(self, english: str) -> str:
        source = tidy(english, "en")
        return tidy(self.look_up(source), self.language) if source else ""

    def answer(self, english: str) -> str:
        return fixed_word(english, self.language) or self.text(answer_source(english))

    def story(self, english: str) -> str:
        return self.aligned(english)[1]

    def evidence(self, story: str, span: Span) -> Span:
        english, _, spans = self.aligned(story)
        start, stop = english.evidence(span)
        return (spans[start][0], spans[stop - 1][1]) if stop else (0, 0)

    def extract(self, story: str, span: Span) -> Span:
        start, end = self.evidence(story, span)
        sentences, answer = self.story(story)[start:end], self.answer(story[slice(*span)])
        if answer and answer in (sentences, sentences[:-1]):
            return start, start + len(answer)
        found = find_answer(sentences, answer, self.language) or closest_words(sentences, answer)
        return (start + found[0], start + found[1]) if found else (start, end)

    def _align(self, english: str) -> tuple[Story, str, list[Span]]:
        story = Story.of(english)
        return story, *join_story(map(self.text, story.sentences()), story.gaps())
