"""Translating with a sequence-to-sequence model: cached, in batches of similar length, on every core."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from importlib import import_module
from pathlib import Path

from bnqa.errors import BnqaError
from bnqa.models.cache import cached
from bnqa.models.hardware import cuda_runs, has_cuda, resolve_precision
from bnqa.models.hub import revision
from bnqa.models.translators.assembly import Candidates, by_sentence, joined, one_line
from bnqa.models.translators.engines import ENGINES, Tokens
from bnqa.models.translators.families import Family, Prepared
from bnqa.models.translators.pieces import EOS, UNKNOWN, Pieces
from bnqa.models.translators.unwritten import fill_unwritten
from bnqa.params.translator import PRESETS, SystemSpec
from bnqa.text import languages
from bnqa.text.sentences import split_long

_METHOD = 1  # Raise it with any change that alters output, so that cached translations are not reused.
_MOST_PIECES = 160  # These models learnt from single sentences, and lose the end of a longer one.
_BATCH_ON_CPU = 12_000  # Characters times beams.
_BATCH_ON_CUDA = 120_000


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
    family, beams = _family(spec), max(spec.beams, count)
    key = {
        "translator": [family.name, _METHOD],
        "revision": revision(spec.weights),
        "engine": spec.engine,
        "precision": _precision(spec),
        "language": language,
        "beams": beams,
        "count": count,
    }

    def compute(sentences: list[str]) -> Iterator[dict[str, Candidates]]:
        return Translator(spec, language, beams, count).translate(sentences)

    def translate(sentences: Sequence[str]) -> list[Candidates]:
        found = cached(key, sentences, compute, f"Translating ({spec.name})")
        return [
            [fill_unwritten(text, sentence, language) for text in written]
            for sentence, written in zip(sentences, found, strict=True)
        ]

    return by_sentence(texts, translate)


def signature(spec: SystemSpec) -> str:
    folder = Path(spec.weights).expanduser()
    name = folder.resolve().name if folder.is_dir() else spec.weights.partition("@")[0]
    settings = f"engine:{spec.engine}|precision:{_precision(spec)}|beams:{spec.beams}"
    return f"{spec.name}|model:{name}@{revision(spec.weights)[:8]}|{settings}"


class Translator:
    """A loaded model, set to one language."""

    def __init__(self, spec: SystemSpec, language: str, beams: int, count: int) -> None:
        self._family = family = _family(spec)
        self._language, self._beams, self._count = languages.language(language), beams, count
        self._engine = ENGINES[spec.engine](family, spec.weights, _precision(spec))
        self._source = Pieces(self._engine.folder, family.source_pieces, spec.weights)
        self._target = Pieces(self._engine.folder, family.target_pieces, spec.weights)
        self._tags, self._prefix = family.tags(self._language)
        for tag in (*self._tags, *self._prefix):
            if tag not in self._engine.vocabulary:  # It would be read as unknown, and any language written.
                raise BnqaError(
                    f"{spec.weights} lacks the language tag {tag}, so it cannot serve as {spec.name}. "
                    "Choose the system that this model belongs to."
                )
        self._opening = self._tags + self._source.split(family.instruction(self._language))
        self._budget = (_BATCH_ON_CUDA if has_cuda() else _BATCH_ON_CPU) // beams
        self._room = float("inf")  # The padded tokens of a batch that memory is known to allow.

    def translate(self, sentences: list[str]) -> Iterator[dict[str, Candidates]]:
        """The longest come first, so that workers end together and a lack of memory shows at once."""
        budget = min(self._budget, sum(map(len, sentences)) // self._engine.workers + 1)
        batches: list[list[str]] = []
        for sentence in sorted(sentences, key=len, reverse=True):
            if not batches or len(batches[-1]) * len(batches[-1][0]) >= budget:
                batches.append([])
            batches[-1].append(sentence)
        with ThreadPoolExecutor(self._engine.workers) as pool:
            yield from pool.map(lambda batch: self._attempt(batch, self._family.preparations), batches)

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

    def _search(self, sources: list[Tokens]) -> list[list[Tokens]]:
        longest = max(map(len, sources))
        size = len(sources) * (longest + 1)
        # One over-long sentence can bring far more parts than a batch should hold.
        if len(sources) == 1 or size <= min(self._room, 2 * self._budget + _MOST_PIECES):
            try:
                framed = [[*self._opening, *pieces, EOS] for pieces in sources]
                return self._engine.search(framed, self._prefix, self._beams, _output_limit(longest))
            except RuntimeError as error:
                if "out of memory" not in str(error):
                    raise
                if len(sources) == 1:
                    raise BnqaError(
                        "Too little GPU memory for one sentence. Use fewer beams, int8 or a smaller model."
                    ) from error
                self._room = size * 3 // 4
        half = len(sources) // 2
        return self._search(sources[:half]) + self._search(sources[half:])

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
    precision = resolve_precision(spec.precision, "int8" if spec.engine == "ctranslate2" else "float32")
    if spec.precision != "auto" or precision != "float16":
        return precision
    half = _family(spec).half_precision
    return half if cuda_runs(half) else "float32"
