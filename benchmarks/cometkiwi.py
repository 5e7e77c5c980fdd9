"""CPU time and drift of our CometKiwi-type scores, against `predict` of the comet library.

The model has CometKiwi's class and head on xlm-roberta-base. An untrained head cannot show drift, so
it is first fitted to a few WMT23 English-Hindi ratings.

Run: python benchmarks/cometkiwi.py [PAIRS [PRECISION ...]]
"""

import os
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import torch
from comet import load_from_checkpoint
from comet.models import UnifiedMetric

from bnqa.files import cache_folder, replacing
from bnqa.formats.ratings import read_ratings
from bnqa.models.metrics.comet import comet_scores

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from helpers.metric_models import save_comet

RATINGS = Path(os.environ["BNQA_MIRROR"]) / "ratings"


def rated(split, count):
    table = read_ratings(RATINGS / f"wmt23-en-hi-{split}.tsv")
    table = table.groupby(["source", "translation"], as_index=False)["rating"].mean()
    table = table.sample(count, random_state=1)
    samples = [{"src": row.source, "mt": row.translation} for row in table.itertuples()]
    return samples, torch.tensor(table["rating"].tolist()) / 100


def train(folder):
    torch.manual_seed(1)
    network = UnifiedMetric(
        pretrained_model="FacebookAI/xlm-roberta-base",
        input_segments=["mt", "src"],
        layer_transformation="softmax",
        layer_norm=False,
    ).eval()
    samples, ratings = rated("train", 192)
    seen = []
    with torch.no_grad(), network.estimator.register_forward_pre_hook(lambda _, given: seen.append(given[0])):
        for sample in samples:
            network.predict_step(network.prepare_for_inference([sample]))
    # An encoder that was never fine-tuned gives nearly one vector for all pairs, so the head learns
    # from centred and scaled ones, and its first layer then takes that step in.
    centre, spread = torch.cat(seen).mean(dim=0), torch.cat(seen).std(dim=0).mean()
    features = (torch.cat(seen) - centre) / spread
    optimizer = torch.optim.AdamW(network.estimator.parameters(), lr=3e-5)
    for _ in range(60):
        optimizer.zero_grad()
        torch.nn.functional.mse_loss(network.estimator(features).view(-1), ratings).backward()
        optimizer.step()
    first = network.estimator.ff[0]
    first.weight.data /= spread
    first.bias.data -= first.weight.data @ centre
    save_comet(network, folder, patched=False)


def timed(work, *arguments):
    start = time.process_time()
    return np.array(work(*arguments)), time.process_time() - start


def library(folder, samples):
    network = load_from_checkpoint(folder / "checkpoints/model.ckpt")
    return network.predict(samples, gpus=0, progress_bar=False).scores


def main(count, precisions):
    folder = cache_folder() / "benchmarks" / "cometkiwi"
    if not folder.exists():
        with replacing(folder) as draft:
            train(draft)
    samples, _ = rated("dev", count)
    sources, translations = ([sample[side] for sample in samples] for side in ("src", "mt"))
    expected, their_time = timed(library, folder, samples)
    print(
        f"comet predict: {their_time:.1f} CPU s with loading; scores have a deviation of {expected.std():.3f}"
    )
    with tempfile.TemporaryDirectory() as empty_cache:
        os.environ["BNQA_CACHE"] = empty_cache
        for precision in precisions:
            scores, our_time = timed(comet_scores, str(folder), sources, translations, None, precision)
            change = np.abs(scores - expected)
            print(
                f"{precision}: {our_time:.1f} CPU s, {their_time / our_time:.2f} times, "
                f"Pearson {np.corrcoef(scores, expected)[0, 1]:.4f}, "
                f"change {change.mean():.2g} on average and {change.max():.2g} at most"
            )


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 96, sys.argv[2:] or ["float32"])
