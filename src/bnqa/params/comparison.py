"""Parameters for comparing translation systems."""

from typing import Literal, Self

from pydantic import Field, model_validator

from bnqa.params.base import Name, Section
from bnqa.params.translator import SystemSpec

LearnedMetric = Literal["comet", "cometkiwi", "cometkiwi_xl", "bleurt"]
MetricName = Literal["bleu", "chrf", LearnedMetric]
MetricPrecision = Literal["auto", "float32", "bfloat16", "float16"]
Layout = Literal["banglanmt", "flores", "in22-gen", "in22-conv", "ntrex"]


class ParallelSet(Section):
    path: str
    """The folder, archive or table that holds the set."""
    layout: Layout | None = None
    """banglanmt, flores, in22-gen, in22-conv or ntrex, for a set as its publisher ships it."""
    source: str | None = None
    """With no layout: the name of the English file within `path`."""
    reference: str | None = None
    split: Literal["dev", "devtest"] = "dev"
    """For flores."""
    skip: int = Field(default=0, ge=0)
    """Leave out this many segments at the start."""
    limit: int | None = Field(default=None, ge=1)
    """Then take at most this many."""

    @model_validator(mode="after")
    def _has_a_layout_or_two_files(self) -> Self:
        if not (bool(self.source) == bool(self.reference) != bool(self.layout)):
            raise ValueError("give either a layout, or the names of both source and reference")
        if self.split != "dev" and self.layout != "flores":
            raise ValueError("only the flores layout has splits")
        return self


class Scoring(Section):
    metrics: list[MetricName] = Field(default=["bleu", "chrf"], min_length=1)
    """Any of bleu, chrf (chrF++), comet, cometkiwi, cometkiwi_xl and bleurt."""
    models: dict[LearnedMetric, str] = {}
    """A hub id or folder in place of a metric's own model, as METRIC: MODEL."""
    precision: MetricPrecision = "auto"
    """For the learned metrics. auto is float32 on a CPU and float16 on CUDA."""
    test: Literal["bootstrap", "t-test"] = "bootstrap"
    """The test that names the better system: bootstrap or t-test. Both are reported."""
    alpha: float = Field(default=0.05, gt=0, lt=1)
    """The level of significance, after Holm's correction for the number of pairs."""
    resamples: int = Field(default=1000, ge=100, le=1_000_000)
    examples: int = Field(default=10, ge=0)
    """For each pair of systems, list this many of the segments where they differ most."""


class Compare(Section):
    test_sets: dict[Name, ParallelSet] = {}
    """As KEY: {path, layout}, or KEY: {path, source, reference}."""
    systems: dict[Name, SystemSpec] = {}
    """As KEY: {name, model, ...}. Each translates every test set."""
    prompt_trial: Name | None = None
    """The key of a test set that is not scored, but picks each chat model's prompt style."""
    scoring: Scoring = Scoring()

    @property
    def scored_sets(self) -> list[str]:
        return [key for key in self.test_sets if key != self.prompt_trial]

    @model_validator(mode="after")
    def _has_something_to_compare(self) -> Self:
        if self.prompt_trial is not None and self.prompt_trial not in self.test_sets:
            raise ValueError("prompt_trial must be one of the keys of test_sets")
        if (self.test_sets or self.systems) and not (self.scored_sets and self.systems):
            raise ValueError("give at least one system, and one test set other than the prompt trial")
        return self
