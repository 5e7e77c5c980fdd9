"""Readers whose true accuracy at each position is known."""

import numpy as np
import pandas as pd
from scipy.special import ndtri


def simulated_answers(curve, seed, passages=60):
    """Answers for 10 documents, right as often as `curve` says at each position.

    A passage has 1 to 5 questions. They share a difficulty, and also their luck at each position, which is
    what misleads a test that takes questions for independent.
    """
    random = np.random.default_rng(seed)
    passage = np.repeat(np.arange(passages), random.integers(1, 6, passages))
    difficulty = random.normal(size=passages)[passage] + random.normal(size=len(passage))
    cells = []
    for position, accuracy in curve.items():
        luck = random.normal(size=passages)[passage] * 1.3 + random.normal(size=len(passage)) * 0.3
        right = (difficulty + luck) / np.sqrt(2 + 1.3**2 + 0.3**2) < ndtri(accuracy)
        cells.append(pd.DataFrame({"position": position, "passage_id": passage, "em": right * 1.0}))
    answers = pd.concat(cells).rename_axis("item").reset_index()
    return answers.assign(documents=10, reply=np.where(answers["em"], "ঢাকা", "খুলনা"))
