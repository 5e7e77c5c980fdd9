"""The figures of docs/quality.md on agreement with people and on short pairs.

    BNQA_MIRROR=... python benchmarks/scorer_agreement.py

The first run encodes 38,000 pairs, which takes about 45 minutes of CPU time.
"""

import os
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.stats import bootstrap, spearmanr

from bnqa.models.scorers import ScorerSpec, default_threshold, score_pairs
from bnqa.models.scorers.head import SHIPPED, read_head
from bnqa.models.scorers.training import fit_ratings, rated_features, rated_pairs, unrated_head
from bnqa.text.normalize import tidy

RATINGS = Path(os.environ["BNQA_MIRROR"]) / "ratings"
LANGUAGES = ("gu", "hi", "ta", "te")
BANGLA_RATINGS = 1500
SPEC = ScorerSpec()


def agreement(name, table, head):
    """Print Spearman with the raters' z-scores, as WMT does, and return it with its resamples."""
    table = table.assign(source=table.source.map(tidy), translation=table.translation.map(tidy))
    features = rated_features(table, SPEC)
    results = []
    for scores in (head.scores(features), features[:, 0]):
        data = (scores, table.z.to_numpy())
        draws = bootstrap(
            data,
            spearman,
            paired=True,
            n_resamples=1000,
            method="percentile",
            random_state=sum(name.encode()),
        )
        results.append([spearman(*data), *draws.bootstrap_distribution])
    show(name, results)
    return results


def spearman(scores, ratings):
    return spearmanr(scores, ratings).statistic


def show(name, results):
    cells = [
        "{:.3f} ({:.2f} to {:.2f})".format(row[0], *np.quantile(row[1:], [0.025, 0.975])) for row in results
    ]
    print(f"{name}: aligned {cells[0]}, cosine {cells[1]}", flush=True)


def left_out(language):
    """Nothing of this language reaches training: no rating, and no example for the match network."""
    rated = rated_pairs(
        [RATINGS / f"wmt23-en-{other}-train.tsv" for other in LANGUAGES if other != language], "bn"
    )
    head = fit_ratings(unrated_head(rated, SPEC), rated, rated_features(rated, SPEC))
    dev = pd.read_csv(RATINGS / f"wmt23-en-{language}-dev.tsv", sep="\t", keep_default_na=False)
    return agreement(f"en-{language}", dev.rename(columns={"original": "source", "z_mean": "z"}), head)


def short_pairs():
    table = pd.read_csv(Path(__file__).with_name("short_pairs.tsv"), sep="\t", keep_default_na=False)
    for language in ("bn", "de"):
        right = table[language].map(tidy)
        for spec in (SPEC, ScorerSpec(name="labse")):
            passed = [
                sum(
                    score >= default_threshold(spec)
                    for score in score_pairs(spec, list(zip(table.en, side, strict=True)))
                )
                for side in (right, np.roll(right, 1))
            ]
            print(f"{len(table)} short, {language}, {spec.name}: {passed[0]} right, {passed[1]} wrong pass")


if __name__ == "__main__":
    short_pairs()
    bangla = pd.read_csv(RATINGS / "wmt21-hi-bn.csv").sample(frac=1, random_state=0)[:BANGLA_RATINGS]
    agreement("hi-bn", bangla, read_head(SHIPPED))
    show("mean", np.mean([left_out(language) for language in LANGUAGES], axis=0))
