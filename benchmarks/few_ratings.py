"""How often adapting the scorer to a few ratings makes it worse on other ratings.

BNQA_MIRROR=... python benchmarks/few_ratings.py
"""

import os
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from bnqa.models.scorers.head import SHIPPED, read_head
from bnqa.models.scorers.training import fit_ratings, rated_features, rated_pairs, train_head
from bnqa.params.scorer import ScorerSpec

TRIALS = 20
spec, shipped = ScorerSpec(), read_head(SHIPPED)
table = pd.read_csv(Path(os.environ["BNQA_MIRROR"]) / "ratings/wmt21-hi-bn.csv")
table = table.sample(frac=1, random_state=0)[:1500]

with tempfile.TemporaryDirectory() as folder:
    few, rest = Path(folder) / "few.csv", Path(folder) / "rest.csv"
    for size in (60, 150, 500):
        gains = []
        for seed in range(TRIALS):
            drawn = table.sample(size, random_state=seed)
            drawn.to_csv(few)
            table[~table.source.isin(drawn.source)].to_csv(rest)
            seen, unseen = rated_pairs([few], "bn"), rated_pairs([rest], "bn")
            features = rated_features(unseen, spec)
            always = fit_ratings(shipped, seen, rated_features(seen, spec))
            before, *after = (
                unseen.rating.corr(pd.Series(head.scores(features)), method="spearman")
                for head in (shipped, always, train_head([few], spec, "bn", from_scratch=False))
            )
            gains.append(np.array(after) - before)
        for name, gain in zip(("always adapted", "as written"), np.transpose(gains), strict=True):
            print(
                f"{size} ratings, {name}: worse in {(gain < 0).sum()} and better in {(gain > 0).sum()} "
                f"of {TRIALS}, mean {gain.mean():+.3f}, worst {gain.min():+.3f}"
            )
