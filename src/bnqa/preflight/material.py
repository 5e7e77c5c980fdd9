"""Text to try the models on: the user's own where it can be read, and otherwise the sample's."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import cycle, islice
from pathlib import Path
from typing import Any, NamedTuple

from bnqa.conversations.segments import segment
from bnqa.conversations.sources import read_english
from bnqa.errors import BnqaError
from bnqa.files import shipped_file
from bnqa.formats.benchmark import Instance, as_instance
from bnqa.formats.conversations import Answer, Conversation, Turn
from bnqa.formats.download import mirrored
from bnqa.formats.parallel import read_parallel
from bnqa.formats.passages import read_passages
from bnqa.formats.questions import read_questions
from bnqa.formats.test_sets import read_test_set
from bnqa.params.comparison import ParallelSet
from bnqa.params.schema import Params
from bnqa.preflight.lacks import Lack
from bnqa.preflight.needs import DOWNLOADS
from bnqa.records import Passage
from bnqa.text import languages

SEGMENTS = 20
SAMPLE = "the sample"


class Drawn(NamedTuple):
    items: list[Any]
    origin: str  # A parameter, or SAMPLE.


class Material:
    """Each kind is read when first wanted. A file that is there and cannot be read joins `faults`."""

    def __init__(self, params: Params) -> None:
        self.params = params
        self.faults: list[Lack] = []
        self.translated: Drawn | None = None  # Pairs, once `translate.system` has been tried.

    @cached_property
    def conversations(self) -> Drawn:
        def read(source: Any) -> list[Conversation]:
            return list(islice(read_english(self.local(source.path)), SEGMENTS))

        own = self._first("conversations.sources", self.params.conversations.sources, read)
        return own or Drawn(list(read_english(_sample("quac-train.json"))), SAMPLE)

    @cached_property
    def english(self) -> Drawn:
        """Story sentences, questions and answers, as the translator will get them."""
        table = segment(self.conversations.items)
        texts = table.loc[~table["fixed"] & (table["source"] != ""), "source"].unique().tolist()
        return Drawn(texts[:: len(texts) // SEGMENTS or 1][:SEGMENTS], self.conversations.origin)

    @cached_property
    def spans(self) -> Drawn:
        """Conversations of one turn, whose answer is a span."""

        def turns(path: Path) -> list[Conversation]:
            found = (
                replace(
                    each, id=f"{each.id}-{turn.turn_id}", turns=(replace(turn, answers=turn.answers[:1]),)
                )
                for each in read_english(path)
                for turn in each.turns
                if turn.answers[0].form == "span"
            )
            return list(islice(found, SEGMENTS))

        sources = self.params.conversations.sources
        own = self._first("conversations.sources", sources, lambda source: turns(self.local(source.path)))
        return own or Drawn(turns(_sample("quac-train.json")), SAMPLE)

    @cached_property
    def test_pairs(self) -> Drawn:
        """English with its reference."""

        def read(spec: ParallelSet) -> list[tuple[str, str]]:
            here = spec.model_copy(update={"path": str(self.local(spec.path, spec.source, spec.reference))})
            return _pairs(*read_test_set(here, self.params.language))

        if own := self._first("compare.test_sets", self.params.compare.test_sets, read):
            return own
        sides = read_parallel(_sample("translations/test.en"), _sample("translations/test.bn"))
        return Drawn(_pairs(*sides), SAMPLE)

    @property
    def pairs(self) -> Drawn:
        return self.translated or self.test_pairs

    @property
    def dialogues(self) -> Drawn:
        """Conversations of one turn in the project's language, for models that are to answer in it."""
        row = languages.language(self.params.language)
        texts, origin = [text for _, text in self.pairs.items], self.pairs.origin
        if origin == SAMPLE and row.code != "bn":
            texts, origin = [row.own_name, row.yes, row.no, row.unknown], f"a few words of {row.name}"
        turns = [Turn(1, text, (Answer(" ".join(text.split()[:3])),)) for text in texts]
        return Drawn(
            [Conversation(str(at), " ".join(texts), (turn,)) for at, turn in enumerate(turns)], origin
        )

    @cached_property
    def passages(self) -> Drawn:
        """Of the length that curation gives, and enough to fill a reader's context."""
        curation, count = self.params.curate, max(SEGMENTS, self.params.build.documents)

        def cut(path: Path) -> list[Passage]:
            pieces = (
                replace(article, text=" ".join(words[: curation.words]))
                for article in islice(read_passages(path), 50 * count)
                if len(words := article.text.split()) >= curation.min_words
            )
            return list(islice(pieces, count))

        own = self._first(
            "collect.passages", self.params.collect.passages, lambda at: cut(self.local(at.path))
        )
        return own or Drawn(cut(_sample("passages.jsonl")), SAMPLE)

    def instances(self, documents: int) -> Drawn:
        questions = self._questions
        return Drawn(list(self._instances(questions.items, documents)), questions.origin)

    @cached_property
    def _questions(self) -> Drawn:
        def read(path: Path) -> list[Any]:
            return [question for question in read_questions(path) if question.answers][:SEGMENTS]

        own = self._first(
            "questions.sources", self.params.questions.sources, lambda at: read(self.local(at.path))
        )
        return own or Drawn(read(_sample("questions.jsonl")), SAMPLE)

    def _instances(self, questions: Sequence[Any], documents: int) -> Iterator[Instance]:
        others = [{"title": each.title, "content": each.text} for each in self.passages.items]
        for question in questions:
            gold = " ".join(question.context.split()[: self.params.curate.max_words]) or question.answers[0]
            record = {
                "question": question.question,
                "answers": list(question.answers),
                "language": self.params.language,
                "documents": [
                    {"title": question.title, "content": gold},
                    *islice(cycle(others), documents - 1),
                ],
                "relevant_document_index": 0,
            }
            yield as_instance(record, f"question {question.id}")

    def local(self, path: str, *inside: str | None) -> Path:
        """Where a file, or a folder with these in it, is now: one still to be downloaded may be mirrored."""
        own, names = Path(path).expanduser(), [name for name in inside if name] or [""]
        if own.is_file() or all((own / name).exists() for name in names):
            return own
        copies = {DOWNLOADS / each.name: mirrored(each) for each in self.params.downloads.values()}
        if copy := copies.get(own):
            return copy
        found = [copies.get(own / name) for name in names]
        if all(found) and found[0]:
            return found[0].parents[len(Path(names[0]).parts) - 1]
        raise FileNotFoundError(path)

    def _first(
        self, section: str, entries: Mapping[str, Any], read: Callable[[Any], list[Any]]
    ) -> Drawn | None:
        for key, entry in entries.items():
            try:
                if items := read(entry):
                    return Drawn(items, f"{section}.{key}")
            except FileNotFoundError:  # It is yet to be downloaded, or the quick check has named it.
                continue
            except BnqaError as error:
                if (fault := Lack("Files", [f"{section}.{key}.path"], str(error))) not in self.faults:
                    self.faults.append(fault)
        return None


def _sample(name: str) -> Path:
    return shipped_file(f"data/sample/{name}")


def _pairs(sources: Sequence[str], targets: Sequence[str]) -> list[tuple[str, str]]:
    worded = (pair for pair in zip(sources, targets, strict=True) if all(map(str.strip, pair)))
    return list(dict.fromkeys(worded))[:SEGMENTS]
