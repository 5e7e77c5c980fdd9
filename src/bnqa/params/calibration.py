"""Parameters for fitting the threshold to ratings."""

from pydantic import Field

from bnqa.params.base import Name, Section
from bnqa.params.scorer import ScorerSpec


class Ratings(Section):
    path: str
    """A file from `bnqa annotate`, a spreadsheet, or one of WMT's."""
    language: str | None = None
    """The language of the rated translations. null goes by their script."""


class Calibrate(Section):
    ratings: dict[Name, Ratings] = {}
    """Ratings from 0 to 100, as KEY: {path, language}."""
    target: float = Field(0.85, gt=0, lt=1)
    """The share of kept segments that must be rated above 70, for `filter.threshold: calibrated`."""
    sample_size: int = Field(500, ge=10)
    """How many segments to draw for rating, into data/calibration/sample.csv."""
    pool_size: int = Field(20_000, ge=10)
    """They come from a random pool of this many, which is all that the second scorer has to score."""
    second_scorer: ScorerSpec | None = None
    """Strata follow its agreement with `estimate.scorer`. null is LaBSE's cosine, or aligned beside labse."""


def second_scorer_for(first: ScorerSpec, named: ScorerSpec | None) -> ScorerSpec | None:
    """None beside aligned, whose own features hold the cosine."""
    if named or first.name == "aligned":
        return named
    return ScorerSpec(name="aligned" if first.name == "labse" else "labse")
