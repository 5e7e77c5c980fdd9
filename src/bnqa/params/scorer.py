"""Which quality estimator scores translations."""

from typing import Literal, Self

from pydantic import model_validator

from bnqa.params.base import Precision, Section


class ScorerSpec(Section):
    name: Literal["aligned", "labse", "cometkiwi"] = "aligned"
    """aligned is ours, labse the plain cosine; cometkiwi is gated and wants a GPU."""
    model: str | None = None
    """Another hub id or folder in place of the scorer's own model."""
    weights: str | None = None
    """For aligned: a file from `bnqa train-scorer` in place of the shipped weights."""
    precision: Precision = "auto"
    """auto is the fastest that the hardware has."""

    @model_validator(mode="after")
    def _only_aligned_has_weights(self) -> Self:
        if self.weights and self.name != "aligned":
            raise ValueError(f"weights are for the aligned scorer, not for {self.name}")
        return self
