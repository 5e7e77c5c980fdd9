"""Splits by story. A story's own text decides its split, so other data and thresholds never move it."""

import hashlib
import re
from collections.abc import Mapping
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from bnqa.errors import BnqaError
from bnqa.params.conversations import Conversations, Source
from bnqa.progress import note
from bnqa.text.normalize import normalize

SPLITS = ("train", "validation", "test")
_DEV_NAME = re.compile(r"(dev|development|val|valid|validation|eval|evaluation|test|devtest)(set)?")
_NAME_PART = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_NOT_A_LETTER = re.compile(r"[\W_]+")
_LONG_STRETCH = re.compile(r"[^.!?]{50,}")  # About a sentence, and too long to be shared by chance.
_FEWEST_SHARED = 3
_MOST_HOLDERS = 8  # A sentence that is in more stories is boilerplate.

Stretches = NDArray[np.int64]


def story_id(story: str) -> str:
    """The same for every copy of an English story, whatever its case, spacing and punctuation."""
    return hashlib.sha256(_letters(normalize(story, "en")).encode()).hexdigest()[:16]


def stretches(story: str) -> Stretches:
    """A hash of each long sentence, which is all that finding overlaps needs of a story."""
    return np.array(list({hash(_letters(each)) for each in _LONG_STRETCH.findall(story)}), np.int64)


def source_role(key: str, source: Source) -> str:
    if source.role != "auto":
        return source.role
    path = Path(source.path)
    names = [*_NAME_PART.findall(f"{key} {path.name}"), path.parent.name]
    return "dev" if any(_DEV_NAME.fullmatch(name.lower()) for name in names) else "mixed"


def assign_splits(
    roster: pd.DataFrame, stories: Mapping[str, Stretches], settings: Conversations
) -> pd.DataFrame:
    """Add `split`, and reject a training conversation whose story, or most of it, is held out."""
    role, story = roster["role"], roster["story_id"]
    # Two independent draws from 0 to 1, so that a held-out story has one split, whatever holds it out.
    hold_draw, test_draw = (story.str[at : at + 8].apply(int, base=16) / 16**8 for at in (0, 8))
    usable = roster["rejected"] == ""
    in_dev = story.isin(story[role == "dev"])
    free = usable & (role == "mixed") & ~in_dev
    held = (role == "dev") | (role == "mixed") & (hold_draw < settings.held_out_share)
    held = _at_least(2, held, free, hold_draw, story, usable)
    held = ~_at_least(1, ~held, free, -hold_draw, story, usable & ~in_dev)

    leaks = usable & ~held & story.isin(_with_overlapping(set(story[held]), stories))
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


def _letters(text: str) -> str:
    return _NOT_A_LETTER.sub("", text.casefold())


def _with_overlapping(held: set[str], stories: Mapping[str, Stretches]) -> set[str]:
    """These stories, and those that share over half of the shorter one's sentences with one of them.

    QuAC has both whole sections of an article and their subsections as stories.
    """
    names, sizes = pd.Index(stories), np.array([len(each) for each in stories.values()])
    rows = pd.DataFrame(
        {"story": np.repeat(np.arange(len(names)), sizes), "stretch": np.concatenate(list(stories.values()))}
    )
    rows = rows[rows.groupby("stretch")["story"].transform("size").between(2, _MOST_HOLDERS)]
    pairs = rows[names.isin(held)[rows["story"]]].merge(rows, on="stretch", suffixes=("_held", ""))
    shared = pairs.groupby(["story_held", "story"], as_index=False).size()
    shorter = np.minimum(sizes[shared["story_held"]], sizes[shared["story"]])
    overlaps = (shared["size"] >= _FEWEST_SHARED) & (2 * shared["size"] > shorter)
    return held | set(names[shared.loc[overlaps, "story"]])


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
