"""From files of passages and questions to a validated, audited benchmark, with no pipeline."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from bnqa.formats.benchmark import Instance
from bnqa.formats.passages import read_source
from bnqa.formats.questions import read_questions
from bnqa.long_context.audit import audit
from bnqa.long_context.build import build
from bnqa.long_context.curate import curate, curation_metrics
from bnqa.long_context.questions import Reject
from bnqa.params.benchmark import Build
from bnqa.params.passages import Curate, PassageSource
from bnqa.records import Passage
from bnqa.validation.gate import validate


class FromFiles(NamedTuple):
    instances: list[Instance]
    rejects: list[Reject]
    rejected_passages: pd.DataFrame
    report: dict[str, Any]


def build_from_files(
    passages: Sequence[Path],
    questions: Sequence[Path],
    settings: Build,
    language: str,
    seed: int,
    where: Path,
) -> FromFiles:
    """`where` names the benchmark in a message. Nothing is written there."""
    asked = [question for path in questions for question in read_questions(path)]
    kept, dropped = curate(articles(passages), Curate(), language)
    curation = curation_metrics(kept, dropped)
    built = build(kept, asked, settings, Curate(), language, seed)
    del kept  # A whole wiki's would not fit beside the gate.
    validate("benchmark", built.instances, where, language, settings.documents)
    report = {"curate": curation, "build": built.metrics(), **audit(built.instances, settings.dense, seed)}
    return FromFiles(built.instances, built.rejects, dropped, report)


def articles(paths: Sequence[Path]) -> Iterator[Passage]:
    for path in paths:
        yield from read_source(PassageSource(path=str(path)), path.name.partition(".")[0])
