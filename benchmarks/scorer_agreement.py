"""The figures of docs/quality.md on agreement with people and on short pairs.

    BNQA_MIRROR=... python benchmarks/scorer_agreement.py FOLDER [--per-language 4000]

FOLDER gets the sample of each WMT23 training set that the shipped weights were trained on.
The first run takes about half an hour of CPU time, nearly all of it for encoding.
"""

import argparse
import os
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.stats import bootstrap, spearmanr

from bnqa.models.scorers import ScorerSpec, default_threshold
from bnqa.models.scorers.head import SHIPPED, read_head
from bnqa.models.scorers.training import fit_ratings, rated_features, rated_pairs, unrated_head
from bnqa.text.normalize import tidy
from bnqa.translation.quality import assess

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


def read_wmt(language, split):
    return pd.read_csv(RATINGS / f"wmt23-en-{language}-{split}.tsv", sep="\t", keep_default_na=False)


def write_sample(language, size, folder):
    path = folder / f"wmt23-en-{language}-train-{size}.tsv"
    folder.mkdir(parents=True, exist_ok=True)
    read_wmt(language, "train").sample(frac=1, random_state=0)[:size].to_csv(path, sep="\t", index=False)
    return path


def left_out(language, samples):
    """Nothing of this language reaches training: no rating, and no example for the match network."""
    rated = rated_pairs([path for other, path in samples.items() if other != language], "bn")
    head = fit_ratings(unrated_head(rated, SPEC), rated, rated_features(rated, SPEC))
    dev = read_wmt(language, "dev").rename(columns={"original": "source", "z_mean": "z"})
    return agreement(f"en-{language}", dev, head)


def short_pairs():
    table = pd.read_csv(Path(__file__).with_name("short_pairs.tsv"), sep="\t", keep_default_na=False)
    for language in ("bn", "de"):
        for spec in (SPEC, ScorerSpec(name="labse")):
            right, wrong = (
                sum(found.passes(default_threshold(spec)) for found in assess(table.en, side, spec, language))
                for side in (table[language], np.roll(table[language], 1).tolist())
            )
            print(f"{len(table)} short pairs, {language}, {spec.name}: {right} right and {wrong} wrong pass")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--per-language", type=int, default=4000, help="training ratings, of 7,000")
    options = parser.parse_args()
    samples = {name: write_sample(name, options.per_language, options.folder) for name in LANGUAGES}
    show("mean", np.mean([left_out(language, samples) for language in LANGUAGES], axis=0))
    bangla = pd.read_csv(RATINGS / "wmt21-hi-bn.csv").sample(frac=1, random_state=0)[:BANGLA_RATINGS]
    agreement("hi-bn", bangla, read_head(SHIPPED))
    short_pairs()


if __name__ == "__main__":
    main()
