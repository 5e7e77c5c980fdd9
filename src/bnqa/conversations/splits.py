"""Splits by story. A story's own text decides its split, so other data and thresholds never move it."""

import hashlib
import re
from pathlib import Path

import numpy as np
import pandas as pd

from bnqa.errors import BnqaError
from bnqa.params.conversations import Conversations, Source
from bnqa.progress import note
from bnqa.text.normalize import normalize

SPLITS = ("train", "validation", "test")
_DEV_NAME = re.compile(r"(?<![a-z])(dev|development|val|valid|validation|test)(?![a-z])")
_NOT_A_LETTER = re.compile(r"[\W_]+")


def story_id(story: str) -> str:
    """The same for every copy of an English story, whatever its case, spacing and punctuation."""
    letters = _NOT_A_LETTER.sub("", normalize(story, "en").casefold())
    return hashlib.sha256(letters.encode()).hexdigest()[:16]


def source_role(source: Source) -> str:
    if source.role != "auto":
        return source.role
    return "dev" if _DEV_NAME.search(Path(source.path).name.lower()) else "mixed"


def assign_splits(roster: pd.DataFrame, settings: Conversations) -> pd.DataFrame:
    """Add `split`, and reject a training conversation whose story is held out through another source."""
    role, story = roster["role"], roster["story_id"]
    # Two independent draws from 0 to 1, so that a held-out story has one split, whatever holds it out.
    hold_draw, test_draw = (story.str[at : at + 8].apply(int, base=16) / 16**8 for at in (0, 8))
    usable = roster["rejected"] == ""
    in_dev = story.isin(story[role == "dev"])
    free = usable & (role == "mixed") & ~in_dev
    held = (role == "dev") | (role == "mixed") & (hold_draw < settings.held_out_share)
    held = _at_least(2, held, free, hold_draw, story, usable)
    held = ~_at_least(1, ~held, free, -hold_draw, story, usable & ~in_dev)

    leaks = usable & ~held & story.isin(story[held])
    usable &= ~leaks
    test = _at_least(1, held & (test_draw < settings.test_share), held & usable, test_draw, story, usable)
    validation = _at_least(1, held & ~test, held & usable, -test_draw, story, usable)
    split = pd.Series(np.select([validation, held], ["validation", "test"], "train"), roster.index)

    if missing := [name for name in SPLITS if not (split[usable] == name).any()]:
        raise BnqaError(
            f"`conversations.sources` leave no story for the {' or '.join(missing)} split. Give three "
            "stories or more, in sources with `role: train` and `role: dev`, or in one with `role: mixed`."
        )
    return roster.assign(split=split, rejected=roster["rejected"].mask(leaks, "story_is_held_out"))


def _at_least(
    wanted: int, chosen: pd.Series, movable: pd.Series, draw: pd.Series, story: pd.Series, counts: pd.Series
) -> pd.Series:
    """Among a handful of stories, chance can leave a split empty. Then those with the lowest draws move."""
    lacking = max(0, wanted - story[chosen & counts].nunique())
    others = movable & ~story.isin(story[chosen])
    moved = story[draw[others].sort_values().index].unique()[:lacking]
    if len(moved):
        note("There are so few stories that one was moved to fill a split. It may move back as you add more.")
    return chosen | movable & story.isin(moved)
