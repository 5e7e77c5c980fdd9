"""The filter: which segments a threshold and a policy keep, and why the others go. It works on columns.

Each segment gets the highest threshold that it survives, so a whole sweep costs one pass.
"""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from bnqa.params.conversations import Policy

POLICIES: tuple[Policy, ...] = ("prefix", "conversation")
Floats = NDArray[np.float64]


def faults(segments: pd.DataFrame, must_match: NDArray[np.bool_], prefix: str = "") -> pd.Series:
    """What fails each segment at any threshold, or "". The prefix `first_` judges it as before repair."""
    fault = pd.Series(
        [flags[0] if len(flags) else "" for flags in segments[f"{prefix}flags"]], segments.index
    )
    fault = fault.mask((segments["source"] == "") | (segments[f"{prefix}translation"] == ""), "empty")
    matches = segments[f"{prefix}matches_evidence"].fillna(True)
    return fault.mask((fault == "") & must_match & ~matches, "evidence_mismatch")


def margins(scores: pd.Series, fault: pd.Series, fixed: pd.Series) -> Floats:
    """The highest threshold that each segment passes by itself."""
    return np.select([fault != "", fixed], [-np.inf, np.inf], scores)


class Dependencies:
    """Which segments stand or fall together."""

    def __init__(self, segments: pd.DataFrame) -> None:
        self.conversation = pd.factorize(segments["conversation"])[0]
        is_answer = (segments["kind"] == "answer").to_numpy()
        self.is_extra = is_answer & (segments["position"] > 0).to_numpy()  # A further reference.
        self.is_turn = is_answer & ~self.is_extra  # The answer stands for its turn, which it completes.
        # A story is of no use without its first turn, so the two share a fate.
        turn = np.maximum(segments["turn"].to_numpy(), 1)
        self.turn = np.cumsum(
            np.diff(turn, prepend=0).astype(bool) | np.diff(self.conversation, prepend=-1).astype(bool)
        )

    def survival(self, margin: Floats, policy: Policy) -> Floats:
        """The highest threshold at which each segment is kept. A further reference takes nothing with it."""
        needed = pd.Series(np.where(self.is_extra, np.inf, margin))
        if policy == "conversation":
            limit = needed.groupby(self.conversation).transform("min")
        else:
            limit = needed.groupby(self.conversation).cummin().groupby(self.turn).transform("min")
        return np.minimum(limit.to_numpy(), margin)

    def first_failure(self, fails: NDArray[np.bool_]) -> NDArray[np.int64]:
        """For each segment, the row of the first needed segment of its conversation that fails, or -1."""
        rows = np.flatnonzero(fails & ~self.is_extra)[::-1]
        first = np.full(self.conversation.max() + 1, -1)
        first[self.conversation[rows]] = rows
        return first[self.conversation]
