"""Passing a few segments through each model, with no help from the result cache."""

import time
from collections.abc import Iterator, Sequence
from concurrent.futures.process import BrokenProcessPool
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from loky import ProcessPoolExecutor

from bnqa.errors import BnqaError
from bnqa.formats.parallel import write_recording
from bnqa.long_context.grid import PAPER_POSITIONS
from bnqa.long_context.key_value import key_value_instances
from bnqa.models.cache import uncached
from bnqa.models.cluster import on_cluster
from bnqa.params.base import Section
from bnqa.params.chat import ChatSpec
from bnqa.params.schema import Params
from bnqa.params.translator import SystemSpec
from bnqa.preflight import jobs
from bnqa.preflight.material import SAMPLE, SEGMENTS, Drawn, Material
from bnqa.preflight.uses import SPREAD, Use
from bnqa.preflight.wants import RECORDINGS

_MOST_RETRIES = 2  # A run can afford to wait out a failing server, and a check cannot.
_ALL_AT_ONCE = ("generator", "baseline")  # These cannot work on one item alone.


class Tried(NamedTuple):
    origin: str
    items: int
    shown: jobs.Shown
    start_seconds: float  # For the first item, with the model's download and loading.
    rate: float  # Items a second, after that.


class _NotYet(Exception):
    """The trial needs files that are still to be downloaded."""


def try_models(uses: Sequence[Use], material: Material) -> Iterator[tuple[Use, Tried | BnqaError | None]]:
    """Each use with its result, its fault, or None if it cannot be tried yet."""
    for use in uses:
        try:
            with TemporaryDirectory() as folder:
                drawn = _items(use, material)
                settings = _impatient(_with_recording(use.settings, drawn, material, Path(folder)))
                tried = _apart(use._replace(settings=settings), drawn, material.params)
        except _NotYet:
            yield use, None
        except BnqaError as error:
            yield use, error
        else:
            if use.parameter == "translate.system":
                material.translated = Drawn(tried.shown, f"{drawn.origin}, as translated")
            yield use, tried


def _items(use: Use, material: Material) -> Drawn:
    match use.job:
        case "translator" if use.parameter.startswith("compare"):
            return Drawn([source for source, _ in material.test_pairs.items], material.test_pairs.origin)
        case "translator" | "repairer":
            return material.english
        case "generator" | "embedder":
            return Drawn(material.passages.items[:SEGMENTS], material.passages.origin)
        case "reader" if use.settings.key_value:
            reader = use.settings.model_copy(update={"questions": SEGMENTS})
            return Drawn(key_value_instances(reader, material.params.seed), "generated pairs")
        case "reader":
            most = material.params.build.documents
            usual = [size for size in PAPER_POSITIONS if size <= most]
            return material.instances(max(use.settings.documents or usual or [most]))
        case "metric":
            return material.test_pairs
        case "scorer":
            return material.pairs
        case "rewriter":
            return material.spans
        case "baseline" | "zero_shot":
            return material.dialogues


def _with_recording(settings: Any, drawn: Drawn, material: Material, folder: Path) -> Any:
    """A recorded system with its table, made here since its stage may not have run."""
    if not (isinstance(settings, SystemSpec) and settings.name == "recorded"):
        return settings
    if drawn.origin == SAMPLE:  # A recording holds the user's own text alone.
        raise _NotYet
    path = Path(settings.weights)
    if path.parent != RECORDINGS or not (recording := material.params.recordings.get(path.stem)):
        return settings
    try:
        sides = material.local(recording.source), material.local(recording.translation)
    except FileNotFoundError as error:
        raise _NotYet from error
    write_recording(*sides, folder / path.name)
    return settings.model_copy(update={"model": str(folder / path.name)})


def _impatient(settings: Any) -> Any:
    if isinstance(settings, ChatSpec):
        return settings.model_copy(update={"retries": min(settings.retries, _MOST_RETRIES)})
    if isinstance(settings, Section) and (chat := getattr(settings, "chat", None)):
        return settings.model_copy(update={"chat": _impatient(chat)})
    return settings


def _apart(use: Use, drawn: Drawn, params: Params) -> Tried:
    """In a process of its own, as a stage is: it gives its memory back, and a crash ends only this trial."""
    with ProcessPoolExecutor(1) as process:
        try:
            return process.submit(_try, use, drawn, params).result()
        except BrokenProcessPool as error:
            raise BnqaError(
                "Its process was killed, most likely for lack of memory. Choose a smaller model or precision."
            ) from error
        except BnqaError:
            raise
        except Exception as error:  # Whatever one model does, the others are still to be tried.
            raise BnqaError(f"It failed with {type(error).__name__}: {error}") from error


def _try(use: Use, drawn: Drawn, params: Params) -> Tried:
    work, items = getattr(jobs, use.job), drawn.items
    first = 0 if use.job in _ALL_AT_ONCE or len(items) == 1 else 1
    with uncached(), on_cluster(params.cluster if use.job in SPREAD else None):
        began = time.perf_counter()
        shown = work(use.settings, params, items[:first]) if first else []
        started = time.perf_counter()
        shown += work(use.settings, params, items[first:])
        rate = (len(items) - first) / (time.perf_counter() - started)
    jobs.refuse_useless(use.job, shown, params.language)
    return Tried(drawn.origin, len(items), shown, started - began, rate)
