"""A model of CometKiwi's class and head on xlm-roberta-base, since the published weights are gated.

An untrained head cannot show drift, so it is fitted to 1,500 WMT23 English-Hindi ratings.
"""

import sys
from pathlib import Path

import torch
from comet.models import UnifiedMetric

from bnqa.formats.ratings import read_ratings

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from helpers.metric_models import save_comet


def rated(path, count):
    table = read_ratings(path).groupby(["source", "translation"], as_index=False)["rating"].mean()
    table = table.sample(count, random_state=1).sort_values("source", key=lambda texts: texts.str.len())
    samples = [{"src": row.source, "mt": row.translation} for row in table.itertuples()]
    return samples, torch.tensor(table["rating"].tolist()) / 100


def train(ratings_folder, folder):
    torch.manual_seed(1)
    network = UnifiedMetric(
        pretrained_model="FacebookAI/xlm-roberta-base",
        input_segments=["mt", "src"],
        layer_transformation="softmax",
        layer_norm=False,
    ).eval()
    samples, ratings = rated(ratings_folder / "wmt23-en-hi-train.tsv", 1500)
    seen = []
    with torch.no_grad(), network.estimator.register_forward_pre_hook(lambda _, given: seen.append(given[0])):
        for start in range(0, len(samples), 8):
            network.predict_step(network.prepare_for_inference(samples[start : start + 8]))
    # An encoder that was never fine-tuned gives nearly one vector for all pairs, so the head learns
    # from centred and scaled ones, and its first layer then takes that step in.
    centre, spread = torch.cat(seen).mean(dim=0), torch.cat(seen).std(dim=0).mean()
    features = (torch.cat(seen) - centre) / spread
    optimizer = torch.optim.AdamW(network.estimator.parameters(), lr=3e-5)
    network.estimator.train()
    for _ in range(4):
        for batch in torch.randperm(len(samples)).split(32):
            optimizer.zero_grad()
            predicted = network.estimator(features[batch]).view(-1)
            torch.nn.functional.mse_loss(predicted, ratings[batch]).backward()
            optimizer.step()
    first = network.estimator.ff[0]
    first.weight.data /= spread
    first.bias.data -= first.weight.data @ centre
    save_comet(network, folder, patched=False)
