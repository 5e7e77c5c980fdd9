"""Parameters for fitting the threshold to ratings."""

from pydantic import Field

from bnqa.params.base import Name, Section
from bnqa.params.scorer import ScorerSpec


class Ratings(Section):
    path: str
    """A file from `bnqa annotate`, a spreadsheet, or one of WMT's."""
    language: str | None = None
    """The language of the rated translations, where it is not the project's."""


class Calibrate(Section):
    ratings: dict[Name, Ratings] = {}
    """Ratings from 0 to 100, as KEY: {path, language}."""
    target: float = Field(0.9, gt=0, lt=1)
    """The share of kept segments that must be rated above 70, for `filter.threshold: calibrated`."""
    sample_size: int = Field(500, ge=10)
    """How many segments to draw for rating, into data/calibration/sample.csv."""
    second_scorer: ScorerSpec = ScorerSpec(name="labse")
    """The sample is stratified by how far this scorer agrees with `estimate.scorer`."""
