"""bnqa for Python programs. Each function calls what the matching command calls; see docs/api.md.

Functions import what they need when called, so that `normalize` does not wait for pandas.
"""

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from dataclasses import asdict
from numbers import Real
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar, overload

from bnqa.errors import BnqaError

if TYPE_CHECKING:
    from pydantic import BaseModel

__all__ = [
    "Benchmark",
    "BnqaError",
    "Quality",
    "build_benchmark",
    "estimate_quality",
    "load_benchmark",
    "load_split",
    "normalize",
    "on_cluster",
    "score_answers",
    "translate",
]

Record = dict[str, Any]
File = str | os.PathLike[str]
Named = str | Mapping[str, Any]  # A name, or the keys of its section in params.yaml.
Spec = TypeVar("Spec", bound="BaseModel")


class Quality(NamedTuple):
    score: float
    flags: list[str]  # Faults that no score can overrule.
    keep: bool


class Benchmark(NamedTuple):
    instances: list[Record]
    rejects: list[Record]  # Each question that gave no instance, with its reason.
    rejected_passages: list[Record]
    audit: Record


# A str is an Iterable[str] too. The first overload of each pair is the one that it gets.
@overload
def normalize(text: str, language: str = ...) -> str: ...  # type: ignore[overload-overlap]
@overload
def normalize(text: Iterable[str], language: str = ...) -> list[str]: ...
def normalize(text: str | Iterable[str], language: str = "bn") -> str | list[str]:
    """The normal form of a text, or of each of several. Text typed in a Bijoy font is refused."""
    from bnqa.text.bijoy import refuse_bijoy
    from bnqa.text.normalize import normalize as normal_form

    texts, language = _texts(text, "text"), _language(language)
    for place, each in enumerate(texts):
        for line in each.split("\n"):
            refuse_bijoy(line, "text" if isinstance(text, str) else f"text[{place}]")
    normal = [normal_form(each, language) for each in texts]
    return normal[0] if isinstance(text, str) else normal


@overload
def translate(text: str, system: Named, language: str = ...) -> str: ...  # type: ignore[overload-overlap]
@overload
def translate(text: Iterable[str], system: Named, language: str = ...) -> list[str]: ...
def translate(text: str | Iterable[str], system: Named, language: str = "bn") -> str | list[str]:
    """The normalized translation of an English text, or of each of several, which is much faster."""
    from bnqa.models.translators import translate_texts
    from bnqa.params.translator import SystemSpec
    from bnqa.text.normalize import tidy

    written = translate_texts(_spec(SystemSpec, system, "system"), _texts(text, "text"), _language(language))
    translations = [tidy(each, language) for each in written]
    return translations[0] if isinstance(text, str) else translations


@overload
def estimate_quality(  # type: ignore[overload-overlap]
    source: str, translation: str, language: str = ..., *, scorer: Named = ..., threshold: float | None = ...
) -> Quality: ...
@overload
def estimate_quality(
    source: Iterable[str],
    translation: Iterable[str],
    language: str = ...,
    *,
    scorer: Named = ...,
    threshold: float | None = ...,
) -> list[Quality]: ...
def estimate_quality(
    source: str | Iterable[str],
    translation: str | Iterable[str],
    language: str = "bn",
    *,
    scorer: Named = "aligned",
    threshold: float | None = None,
) -> Quality | list[Quality]:
    """Score and check a translation, or each of several. With no `threshold`, `keep` uses the scorer's."""
    from bnqa.models.scorers import default_threshold
    from bnqa.params.scorer import ScorerSpec
    from bnqa.translation.quality import assess

    sources, translations = _texts(source, "source"), _texts(translation, "translation")
    if len(sources) != len(translations):
        raise BnqaError(
            f"`source` has {len(sources)} texts and `translation` has {len(translations)}. Give one for each."
        )
    spec = _spec(ScorerSpec, scorer, "scorer")
    threshold = default_threshold(spec) if threshold is None else threshold
    if not isinstance(threshold, Real) or not -1 <= float(threshold) <= 1:
        raise BnqaError(
            f"`threshold` is {threshold!r}, but scores are numbers up to 1. Give one such as 0.8."
        )
    assessed = assess(sources, translations, spec, _language(language))
    found = [Quality(float(each.score), list(each.flags), bool(each.passes(threshold))) for each in assessed]
    return found[0] if isinstance(source, str) else found


def build_benchmark(
    passages: File | Iterable[File],
    questions: File | Iterable[File],
    language: str = "bn",
    *,
    documents: int = 30,
    titles: bool = True,
    dense: str | None = None,
    seed: int = 1,
) -> Benchmark:
    """Give each question its distractors, then validate and audit the result. `dense` names a retriever."""
    from bnqa.long_context.from_files import build_from_files
    from bnqa.params.benchmark import Build

    retriever = {"enabled": True, "model": dense} if dense else {}
    settings = _spec(Build, {"documents": documents, "titles": titles, "dense": retriever}, "build_benchmark")
    files = _files(passages, "passages"), _files(questions, "questions")
    built = build_from_files(*files, settings, _language(language), seed, Path("benchmark"))
    rejects = [asdict(reject) for reject in built.rejects]
    return Benchmark(built.instances, rejects, built.rejected_passages.to_dict("records"), built.report)


def score_answers(
    gold: File | Iterable[Mapping[str, Any]],
    predictions: File | Iterable[Mapping[str, Any]],
    language: str = "bn",
    *,
    rules: str = "bnqa",
    only_answered: bool = False,
) -> Record:
    """`em` and `f1` from 0 to 100, with their intervals. A prediction has `id`, `turn_id` and `answer`."""
    from bnqa.conversations.scoring import score_file
    from bnqa.params.baselines import Baselines

    rules = _spec(Baselines, {"rules": rules}, "score_answers").rules
    with _as_file(gold, "gold") as gold_file, _as_file(predictions, "predictions") as answers:
        return score_file(gold_file, answers, _language(language), rules, only_answered=only_answered)


def load_split(split: str, repo: File = ".", rev: str | None = None) -> list[Record]:
    """The conversations of train, validation or test.

    `repo` is a project's folder or Git URL. With `rev`, a tag, branch or commit, the data comes from DVC's
    cache or remote. Without it, a folder gives its files as they are now.
    """
    from bnqa.formats.plain import read_objects
    from bnqa.release.versions import DATASETS, version_files

    if split not in list(DATASETS["splits"]):
        raise BnqaError(f"There is no split called {split!r}. Name one of {', '.join(DATASETS['splits'])}.")
    with version_files("splits", rev, os.fspath(repo), [split]) as files:
        return read_objects(files[split])


def load_benchmark(repo: File = ".", rev: str | None = None) -> list[Record]:
    """The instances of the long-context benchmark. `repo` and `rev` are as for `load_split`."""
    from bnqa.formats.benchmark import read_benchmark
    from bnqa.release.versions import version_files

    with version_files("benchmark", rev, os.fspath(repo)) as files:
        return read_benchmark(files["benchmark"])


def on_cluster(address: str | None) -> AbstractContextManager[None]:
    """Within the block, `translate` and `estimate_quality` run on the Ray cluster at this address."""
    from bnqa.models import cluster

    return cluster.on_cluster(address)


def _language(code: str) -> str:
    from bnqa.text.languages import language

    return language(str(code)).code


def _spec(kind: type[Spec], given: Named, name: str) -> Spec:
    from bnqa.params.load import checked

    if not isinstance(given, str | Mapping):
        raise TypeError(f"`{name}` must be a name or a mapping, not {type(given).__name__}.")
    values = {"name": given} if isinstance(given, str) else given
    paths = {key: os.fspath(value) for key, value in values.items() if isinstance(value, os.PathLike)}
    return checked(kind, {**values, **paths}, name)


def _texts(given: str | Iterable[str], name: str) -> list[str]:
    return [str(text) for text in _items(given, (str,), name, "a str or a list of them")]


def _files(given: File | Iterable[File], name: str) -> list[Path]:
    paths = _items(given, (str, os.PathLike), name, "a path or a list of them")
    return [Path(path).expanduser() for path in paths]


def _items(given: Any, kinds: tuple[type, ...], name: str, wanted: str) -> list[Any]:
    if isinstance(given, kinds):
        return [given]
    # Iterating over these gives numbers, keys or column names, or loses the order.
    misleading = isinstance(given, bytes | Mapping | set | frozenset) or hasattr(given, "columns")
    if misleading or not isinstance(given, Iterable):
        raise TypeError(f"`{name}` must be {wanted}, not {type(given).__name__}.")
    items = list(given)
    for place, item in enumerate(items):
        if not isinstance(item, kinds):
            raise TypeError(f"`{name}` must be {wanted}, but {name}[{place}] is {type(item).__name__}.")
    return items


@contextmanager
def _as_file(given: File | Iterable[Mapping[str, Any]], name: str) -> Iterator[Path]:
    """Records go through the same readers as files, and so get the same checks."""
    from bnqa.files import write_json

    if isinstance(given, str | os.PathLike):
        yield Path(given).expanduser()
        return
    records = [dict(record) for record in _items(given, (Mapping,), name, "a path or a list of dicts")]
    with TemporaryDirectory() as folder:
        path = Path(folder, f"{name}.json")
        write_json(path, records)
        try:
            yield path
        except BnqaError as error:
            raise BnqaError(str(error).replace(str(path), f"`{name}`")) from None
