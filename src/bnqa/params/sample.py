"""The sample is a placeholder: it gives way to the user's own files, so that one changed path is enough."""

import filecmp
from collections.abc import Mapping
from operator import attrgetter
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from bnqa.files import shipped_file
from bnqa.params.base import Section
from bnqa.params.load import checked, read_yaml
from bnqa.params.schema import Params
from bnqa.params.translator import SystemSpec

_LANGUAGE = "bn"
_CREDIT = {"credit": "bnqa's model-written sample", "licence": "Apache-2.0"}

Part = TypeVar("Part", bound=Section)


class Note(NamedTuple):
    stage: str  # The first that it concerns.
    text: str


class InEffect(NamedTuple):
    params: Params
    notes: list[Note]  # One for each way in which `params` is not what the file says, or may surprise.


def read_params(path: Path = Path("params.yaml")) -> InEffect:
    """The parameters as the stages see them."""
    return in_effect(checked(Params, read_yaml(path), path))


def in_effect(params: Params) -> InEffect:
    notes: list[Note] = []
    params = credited(params)
    for step in (_own_passages, _own_conversations, _real_translators):
        params = step(params, notes)
    return InEffect(params, notes)


def default_translator(language: str) -> str:
    return "t5-small" if language == "de" else SystemSpec().name


def is_sample(path: str) -> bool:
    """By content, since people copy the sample as well as overwrite it."""
    file = Path(path)
    shipped = shipped_file("data/sample").rglob("*.*")
    return file.is_file() and any(filecmp.cmp(file, each, shallow=False) for each in shipped)


def credited(params: Params) -> Params:
    """The sample's credit and licence are not in params.yaml, where they would outlive a change of path."""
    for section in ("collect.passages", "questions.sources", "conversations.sources"):
        sources = {
            key: source.model_copy(update=_CREDIT) if is_sample(source.path) else source
            for key, source in attrgetter(section)(params).items()
        }
        params = _with(params, section, sources)
    return params


def _own_passages(params: Params, notes: list[Note]) -> Params:
    collect, questions = params.collect, params.questions
    sample_passages, sample_questions = _samples(collect.passages), _samples(questions.sources)
    own_passages = _own(collect.passages) or any(wiki.enabled for wiki in collect.wikis.values())
    own_questions = _own(questions.sources) or questions.generators
    if own_passages and sample_passages:
        notes.append(_left_out("curate", "collect.passages", sample_passages))
        params = _with(params, "collect.passages", _own(collect.passages))
    if own_questions and sample_questions:
        notes.append(_left_out("build", "questions.sources", sample_questions))
        params = _with(params, "questions.sources", _own(questions.sources))

    if own_passages and sample_questions and not own_questions:
        text = (
            "The questions are still the sample's, so your passages serve only as their distractors. For a "
            f"benchmark about your passages, set `questions.sources.{sample_questions[0]}.path` to a file "
            "with the columns question, answer and context, or have a chat model write them: "
            "`questions.generators: {written: {chat: {preset: gpt-4.1-nano}}}`."
        )
        notes.append(Note("build", text))
    if own_questions and sample_passages and not own_passages:
        text = (
            "The passages are still the sample's, which are invented. Set "
            f"`collect.passages.{sample_passages[0]}.path` to your own. A file of questions with their "
            "contexts will do."
        )
        notes.append(Note("build", text))
    if params.language != _LANGUAGE and sample_passages and not own_passages:
        text = (
            f"The sample's passages are Bangla, but `language` is {params.language}. To run your own files "
            f"alone: `bnqa use --force --language {params.language}` with --conversations FILE, or with "
            "--passages PATH --questions FILE."
        )
        notes.append(Note("curate", text))
    return params


def _own_conversations(params: Params, notes: list[Note]) -> Params:
    sources, ratings = params.conversations.sources, params.calibrate.ratings
    own = _own(sources)
    if own and (samples := _samples(sources)):
        notes.append(_left_out("segment", "conversations.sources", samples))
        # A file that took the place of one of several has that one's role, but must now fill every split.
        if {source.role for source in own.values()} in ({"train"}, {"dev"}):
            own = {key: source.model_copy(update={"role": "mixed"}) for key, source in own.items()}
            notes.append(Note("segment", "Your conversations fill all three splits, as with `role: mixed`."))
        params = _with(params, "conversations.sources", own)
    if own and (samples := _samples(ratings)):
        notes.append(_left_out("calibrate", "calibrate.ratings", samples))
        params = _with(params, "calibrate.ratings", _own(ratings))
    return params


def _real_translators(params: Params, notes: list[Note]) -> Params:
    recordings = {
        f"data/recordings/{key}.parquet"
        for key, recording in params.recordings.items()
        if is_sample(recording.translation)
    }
    system, sources = params.translate.system, params.conversations.sources
    covered = params.language == _LANGUAGE and not _own(sources)
    if sources and system.model in recordings:
        if system.name != "recorded":  # Only the name was changed.
            system = system.model_copy(update={"model": None})
        elif not covered:
            system = system.model_copy(update={"name": default_translator(params.language), "model": None})
            text = (
                f"The sample's recorded translations do not cover this run, so {system.weights} translates. "
                "To choose another, set `translate.system.name`."
            )
            notes.append(Note("translate", text))
        params = _with(params, "translate.system", system)
    others = {key: spec for key, spec in params.repair.systems.items() if spec.model not in recordings}
    if not covered and (samples := [key for key in params.repair.systems if key not in others]):
        notes.append(_left_out("repair", "repair.systems", samples))
        params = _with(params, "repair.systems", others)
    return params


def _samples(sources: Mapping[str, Any]) -> list[str]:
    return [key for key, source in sources.items() if is_sample(source.path)]


def _own(sources: Mapping[str, Any]) -> dict[str, Any]:
    return {key: source for key, source in sources.items() if not is_sample(source.path)}


def _left_out(stage: str, section: str, keys: list[str]) -> Note:
    return Note(stage, f"Left out of `{section}`, as part of the sample: {', '.join(keys)}.")


def _with(section: Part, key: str, value: Any) -> Part:
    name, _, rest = key.partition(".")
    return section.model_copy(update={name: _with(getattr(section, name), rest, value) if rest else value})
