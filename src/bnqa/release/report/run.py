"""What the report is made from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from bnqa.params.profiles import flatten
from bnqa.params.schema import Params
from bnqa.release.results import Plot

Record = dict[str, Any]


@dataclass(frozen=True)
class Run:
    params: Params
    # The stages' JSON by name, such as `filter`. Under `positions` is each reader's.
    figures: Record
    segments: Path | None = None  # With their scores, before and after repair.
    rejects: Path | None = None
    sweep: Plot | None = None
    losses: Sequence[Plot] = ()
    datasets: Mapping[str, str] = field(default_factory=dict)  # DVC's hash of each.

    @property
    def uses_sample(self) -> bool:
        values = flatten(self.params.model_dump(mode="json")).values()
        return any(str(value).startswith("data/sample/") for value in values)
