"""Translating with a sequence-to-sequence model: cached, in batches of similar length, on every core."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, lru_cache, partial
from importlib import import_module
from math import inf
from typing import NamedTuple

from bnqa.errors import BnqaError
from bnqa.models.batches import Halving, filled, side_by_side
from bnqa.models.cache import cached, reusable
from bnqa.models.cluster import spread, spread_precision
from bnqa.models.hub import label, revision
from bnqa.models.networks import Search
from bnqa.models.translators.assembly import Candidates, by_sentence, joined, one_line
from bnqa.models.translators.engines import ENGINES, Engine, Tokens
from bnqa.models.translators.families import Family, Prepared
from bnqa.models.translators.pieces import EOS, UNKNOWN, Pieces
from bnqa.models.translators.unwritten import fill_unwritten
from bnqa.params.translator import PRESETS, SystemSpec
from bnqa.progress import note_once
from bnqa.text import languages
from bnqa.text.sentences import split_long

_METHOD = 1  # Raise it with any change that alters output, so that cached translations are not reused.
_MOST_PIECES = 160  # These models learnt from single sentences, and lose the end of a longer one.
_CHARACTERS_A_TOKEN = 4
_OVERHEAD = 30  # What tags, an instruction and the end add to a sentence, in characters.


def check_language(spec: SystemSpec, language: str) -> None:
    family = _family(spec)
    if language not in family.languages:
        written = ", ".join(f"{code} ({languages.language(code).name})" for code in family.languages)
        raise BnqaError(
            f"{spec.name} cannot write {languages.language(language).name}. "
            f"Choose another system, or set the language to one that it writes: {written}."
        )


def candidates(spec: SystemSpec, texts: Sequence[str], language: str, count: int) -> list[Candidates]:
    check_language(spec, language)
    precision, search = _precision(spec), _search(spec, count)
    key = {
        "translator": [_family(spec).name, _METHOD],
        "revision": revision(spec.weights),
        "engine": spec.engine,
        "precision": precision,
        "language": language,
        "beams": search.beams,
        "count": count,
    }
    on_model = spread(partial(_translate, spec, precision, language, search, count), spec.weights)

    def compute(sentences: list[str]) -> Iterator[Mapping[str, Candidates]]:
        # Version 0.1 stored full beam searches under this name, and they are not paid for again.
        if kept := reusable(key | {"engine": "ctranslate2"}, sentences) if spec.engine == "fast" else {}:
            note_once(f"Reusing translations that version 0.1 cached for {spec.name}, with CTranslate2.")
            yield kept
        if new := [sentence for sentence in sentences if sentence not in kept]:
            yield from on_model(new)

    def translate(sentences: Sequence[str]) -> list[Candidates]:
        pruned = {"margin": search.margin} if search.margin < inf else {}
        found = cached(key | pruned, sentences, compute, f"Translating ({spec.name})")
        return [
            [fill_unwritten(text, sentence, language) for text in written]
            for sentence, written in zip(sentences, found, strict=True)
        ]

    return by_sentence(texts, translate)


def signature(spec: SystemSpec) -> str:
    name, margin = label(spec.weights), _search(spec, 1).margin
    settings = f"engine:{spec.engine}|precision:{_precision(spec)}|beams:{spec.beams}"
    pruned = f"|margin:{margin:g}" if margin < inf else ""
    return f"{spec.name}|model:{name}@{revision(spec.weights)[:8]}|{settings}{pruned}"


def _translate(
    spec: SystemSpec, precision: str, language: str, search: Search, count: int, sentences: list[str]
) -> Iterator[dict[str, Candidates]]:
    loaded = _load(spec.engine, _family(spec), spec.weights, revision(spec.weights), precision)
    return Translator(spec, loaded, language, search, count).translate(sentences)


class Loaded(NamedTuple):
    engine: Engine
    source: Pieces
    target: Pieces


@lru_cache(maxsize=2)  # Repair goes back and forth between the first system and the next.
def _load(engine_name: str, family: Family, model: str, revision: str, precision: str) -> Loaded:
    engine = ENGINES[engine_name](family, model, precision)
    pieces = cache(lambda name: Pieces(engine.folder, name, model))
    return Loaded(engine, pieces(family.source_pieces), pieces(family.target_pieces))


class Translator:
    """A loaded model, set to one language."""

    def __init__(self, spec: SystemSpec, loaded: Loaded, language: str, search: Search, count: int) -> None:
        self._family = family = _family(spec)
        self._model = spec.weights
        self._engine, self._source, self._target = loaded
        self._language, self._settings, self._count = languages.language(language), search, count
        tags, self._prefix = family.tags(self._language)
        for tag in (*tags, *self._prefix):
            if tag not in self._engine.vocabulary:  # It would be read as unknown, and any language written.
                raise BnqaError(
                    f"{spec.weights} lacks the language tag {tag}, so it cannot serve as {spec.name}. "
                    "Choose the system that this model belongs to."
                )
        self._opening = tags + self._source.split(family.instruction(self._language))
        rows = min(search.beams, 1 + search.margin)  # About how many beams a sentence keeps.
        self._tokens = int(self._engine.room / (1.5 + 1.5 * rows))
        # One over-long sentence can bring far more parts than a batch should hold.
        self._search = Halving(self._search_at_once, lambda pieces: len(pieces) + 1, room=2 * self._tokens)

    def translate(self, sentences: list[str]) -> Iterator[dict[str, Candidates]]:
        def size(sentence: str) -> int:
            return len(sentence) + _OVERHEAD

        budget = min(
            self._tokens * _CHARACTERS_A_TOKEN, sum(map(size, sentences)) // self._engine.workers + 1
        )
        attempt = partial(self._attempt, preparations=self._family.preparations)
        return side_by_side(attempt, filled(sentences, size, budget), self._engine.workers)

    def _attempt(
        self, sentences: list[str], preparations: Sequence[Callable[[str], Prepared]]
    ) -> dict[str, Candidates]:
        """Translate as the first preparation has it, and pass what comes back unusable to the next."""
        prepare = cache(preparations[0])
        pieces = cache(lambda part: self._source.split(prepare(part).text))
        split = {each: split_long(each, lambda part: len(pieces(part)) <= _MOST_PIECES) for each in sentences}
        parts = list(dict.fromkeys(part for each in split.values() for part in each))
        found = {
            part: self._read(hypotheses, prepare(part), len(pieces(part)))
            for part, hypotheses in zip(parts, self._search(list(map(pieces, parts))), strict=True)
        }
        if unusable := [part for part in parts if not found[part]]:
            found.update(self._attempt(unusable, preparations[1:]))
        return {sentence: joined([found[part] for part in split[sentence]]) for sentence in sentences}

    def _search_at_once(self, sources: Sequence[Tokens]) -> list[list[Tokens]]:
        framed = [[*self._opening, *pieces, EOS] for pieces in sources]
        limits = [_output_limit(len(pieces)) for pieces in sources]
        try:
            return self._engine.search(framed, self._prefix, limits, self._settings)
        except FloatingPointError as error:
            raise BnqaError(f"{self._model} overflowed. Set the precision to float32.") from error

    def _read(self, hypotheses: list[Tokens], prepared: Prepared, pieces: int) -> Candidates:
        """Usable hypotheses as text, whole ones first. The limit is the sentence's, not its batch's."""
        texts: dict[str, None] = {}
        cut = [tokens[: _output_limit(pieces)] for tokens in hypotheses]
        for tokens in sorted(cut, key=lambda tokens: (EOS not in tokens, UNKNOWN in tokens)):
            text = prepared.restore(self._target.join(tokens), self._language)
            if text is not None:
                texts[one_line(text, EOS in tokens)] = None
            if len(texts) == self._count:
                break
        return list(texts)


def _output_limit(source_pieces: int) -> int:
    """More than a translation needs, yet low enough to end a loop cheaply."""
    return 3 * source_pieces + 16


def _family(spec: SystemSpec) -> Family:
    return import_module(f"bnqa.models.translators.families.{PRESETS[spec.name].family}").FAMILY


def _precision(spec: SystemSpec) -> str:
    on_cpu = "int8" if spec.engine == "fast" else "float32"
    return spread_precision(spec.precision, on_cpu, _family(spec).half_precision)


def _search(spec: SystemSpec, count: int) -> Search:
    """Alternatives are wanted because the best one failed, so none of them is pruned."""
    if spec.beams == 1 or count > 1 or spec.beam_margin is None or spec.engine != "fast":
        return Search(max(spec.beams, count))
    return Search(spec.beams, spec.beam_margin)
