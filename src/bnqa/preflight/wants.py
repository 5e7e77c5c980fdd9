"""All that the parameters need, each with the parameter and the stages that want it."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from bnqa.models.scorers import scorer_model
from bnqa.params.chat import GEMINI, OPENAI, ChatSpec
from bnqa.params.schema import Params
from bnqa.params.translator import PRESETS, SystemSpec
from bnqa.preflight import needs
from bnqa.preflight.needs import DOWNLOADS, File, Need
from bnqa.preflight.uses import SPREAD, Use, model_uses
from bnqa.release.versions import DATASETS

RECORDINGS = Path("data/recordings")
_PASSAGES = "data/long_context/passages.parquet"
_BENCHMARK, _TEST_SPLIT = DATASETS["benchmark"]["benchmark"], DATASETS["splits"]["test"]


class Want(NamedTuple):
    need: Need
    parameter: str
    stages: tuple[str, ...]


def wants(params: Params) -> list[Want]:
    uses = list(model_uses(params))
    found = [
        *_branches(params),
        *_inputs(params),
        *_test_sets(params),
        *_from_the_network(params),
        *(Want(need, use.parameter, use.stages) for use in uses for need in _model_needs(use, params)),
    ]
    spread = (use for use in uses if use.job in SPREAD)
    if params.cluster and (stages := tuple(stage for use in spread for stage in use.stages)):
        found.append(Want(needs.Cluster(params.cluster), "cluster", stages))
    if params.filter.threshold == "calibrated" and not params.calibrate.ratings:
        lack = needs.Setting("calibrated needs ratings. Name a file in calibrate.ratings, or give a number.")
        found += [Want(lack, "filter.threshold", ("filter",))] if params.conversations.sources else []
    coming = [DOWNLOADS / source.name for source in params.downloads.values()]
    coming += [RECORDINGS / f"{key}.parquet" for key in params.recordings]
    return [want for want in found if not is_among(want.need, coming)]


def is_among(need: Need, outputs: list[Path]) -> bool:
    """Whether the need is a file or folder that some stage writes, or writes into."""
    if not isinstance(need, File) or not need.path:
        return False
    path = Path(need.path).absolute()
    return any(path.is_relative_to(out) or out.is_relative_to(path) for out in map(Path.absolute, outputs))


def _branches(params: Params) -> Iterator[Want]:
    """A branch that is on needs sources, and what follows a branch needs it on."""
    collect, questions, baselines = params.collect, params.questions, params.baselines
    wikis = [wiki for wiki in collect.wikis.values() if wiki.enabled]
    sources = (
        ("long_context", "curate", "collect.passages", collect.passages or wikis),
        ("long_context", "build", "questions.sources", questions.sources or questions.generators),
        ("comparison", "compare", "compare.test_sets", params.compare.test_sets),
        ("comparison", "compare", "compare.systems", params.compare.systems),
        ("conversations", "segment", "conversations.sources", params.conversations.sources),
    )
    for branch, stage, section, entries in sources:
        if getattr(params.branches, branch) and not entries:
            lack = needs.Setting(f"It is empty. Add an entry, or set branches.{branch} to [].")
            yield Want(lack, section, (stage,))
    followers = (
        ("long_context", "generate", "questions.generators", questions.generators, _PASSAGES),
        ("long_context", "read", "read.readers", params.read.readers, _BENCHMARK),
        ("conversations", "train", "baselines.models", baselines.models, _TEST_SPLIT),
        ("conversations", "zero_shot", "baselines.zero_shot", baselines.zero_shot, _TEST_SPLIT),
        ("conversations", "given_answers", "baselines.answers", baselines.answers, _TEST_SPLIT),
    )
    for branch, stage, section, keys, path in followers:
        if keys and not getattr(params.branches, branch):
            remedy = f"Set branches.{branch} to [main] to make it, or {section} to {{}}."
            yield Want(File(path, remedy), section, (stage,))


def _inputs(params: Params) -> Iterator[Want]:
    sections = (
        ("collect.passages", "collect", params.collect.passages, ("path",)),
        ("questions.sources", "questions", params.questions.sources, ("path",)),
        ("recordings", "recording", params.recordings, ("source", "translation")),
        ("conversations.sources", "import", params.conversations.sources, ("path",)),
        ("calibrate.ratings", "ratings", params.calibrate.ratings, ("path",)),
        ("baselines.answers", "given_answers", params.baselines.answers, ("path",)),
    )
    for section, stage, entries, fields in sections:
        for key, entry in entries.items():
            for field in fields:
                path = getattr(entry, field)
                yield Want(_unexpanded(path) or _file(path), f"{section}.{key}.{field}", (f"{stage}@{key}",))


def _unexpanded(dependency: str) -> Need | None:
    """A model's path may start with ~, but not one that DVC watches."""
    if not dependency.startswith("~") or Path(dependency).exists():
        return None
    return needs.Setting(f"DVC does not expand the ~ in {dependency}. Write the whole path.")


def _file(path: str) -> File:
    if Path(path).is_relative_to(DOWNLOADS):
        return File(path, "No entry of `downloads` has that name. Add one, or correct the path.")
    if Path(path).parent == RECORDINGS and Path(path).suffix == ".parquet":
        return File(path, "No entry of `recordings` has that key. Add one, or correct the path.")
    return File(path)


def _test_sets(params: Params) -> Iterator[Want]:
    for key, spec in params.compare.test_sets.items():
        parameter, stages = f"compare.test_sets.{key}", (f"test_set@{key}",)
        folder = Path(spec.path)
        if lack := _unexpanded(spec.path):
            yield Want(lack, f"{parameter}.path", stages)
        elif spec.layout:
            from bnqa.formats.test_sets import LAYOUTS

            remedy = f"To get it, {LAYOUTS[spec.layout].home} to that path."
            yield Want(File(spec.path, remedy), f"{parameter}.path", stages)
        elif folder.is_dir() or (folder.is_relative_to(DOWNLOADS) and not folder.suffix):
            for side in ("source", "reference"):
                yield Want(_file(str(folder / getattr(spec, side))), f"{parameter}.{side}", stages)
        else:  # An archive.
            yield Want(_file(spec.path), f"{parameter}.path", stages)


def _from_the_network(params: Params) -> Iterator[Want]:
    for key, source in params.downloads.items():
        yield Want(needs.Published(source), f"downloads.{key}", (f"download@{key}",))
    for key, wiki in params.collect.wikis.items():
        if wiki.enabled:  # The wiki itself is not asked, since no request may go to it unsigned.
            yield Want(needs.Contact(), f"collect.wikis.{key}", (f"crawl@{key}",))


def _model_needs(use: Use, params: Params) -> Iterator[Need]:
    settings = use.settings
    match use.job:
        case "translator" | "repairer":
            yield from _system_needs(settings, params.language)
        case "generator" | "reader":
            yield from _chat_needs(settings.chat)
        case "rewriter" | "zero_shot":
            yield from _chat_needs(settings)
        case "embedder":
            yield needs.Model(settings.model)
        case "baseline":
            yield needs.Model(settings.resolved.model)
        case "scorer":
            yield (needs.CometModel if settings.name == "cometkiwi" else needs.Model)(scorer_model(settings))
            if settings.weights:
                yield File(settings.weights, "Correct `weights`, or make the file with `bnqa train-scorer`.")
        case "metric":
            from bnqa.translation.metrics import METRICS

            model = params.compare.scoring.models.get(settings) or str(METRICS[settings].model)
            yield (needs.Model if settings == "bleurt" else needs.CometModel)(model)


def _system_needs(system: SystemSpec, language: str) -> Iterator[Need]:
    match PRESETS[system.name].family:
        case "recorded":
            yield _file(system.weights)
        case "chat":
            yield from _chat_needs(system.chat_model)
        case _:
            yield needs.Model(system.weights, converted_will_do=system.engine == "fast")
            yield needs.Writes(system.name, language)


def _chat_needs(chat: ChatSpec) -> Iterator[Need]:
    chat = chat.resolved()
    if not chat.model:
        yield needs.Setting("No chat model is named. Give a preset, a base_url and model, or a local model.")
    elif not chat.base_url:
        yield needs.Model(chat.model)
    else:
        yield (key := needs.Key(chat))
        if key.is_at_hand() or chat.base_url not in (OPENAI, GEMINI):  # No key, no call on a provider.
            yield needs.Server(chat.base_url)
