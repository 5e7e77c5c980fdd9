"""Encoders of BERT's form, such as LaBSE and XLM-R."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import accumulate, chain, groupby
from pathlib import Path
from typing import Any, TypeVar

import torch
from torch import Tensor

from bnqa.models.batches import Halving, filled, side_by_side
from bnqa.models.networks.network import Network, Parts, attend, linear_part, norm_part, save

Ids = Sequence[int]
Text = TypeVar("Text", bound=Ids)
Result = TypeVar("Result")

_TOKENS_A_BATCH = {"cpu": 512, "cuda": 16384}


class Bert(Network):
    def layers(self, batch: Sequence[Ids], first_only: bool = False) -> Iterator[Tensor]:
        """The states of all tokens, text after text: as embedded, and after each layer.

        With `first_only`, the last layer is worked out for each text's first token alone.
        """
        ids = torch.tensor([token for text in batch for token in text], device=self.device)
        places = torch.cat([torch.arange(len(text)) for text in batch]).to(self.device)
        states = self.norm("embedded", self.table("tokens", ids) + self.table("places", places))
        yield states
        # Texts of one length attend together. Padding would take time, and make a text's states depend on
        # its batch mates, since it changes the order of sums and int8 rounding amplifies that.
        shapes = [(len(list(run)), length) for length, run in groupby(map(len, batch))]
        sizes = [count * length for count, length in shapes]
        for layer in range(self.settings["layers"]):
            asked = None
            projected = self.linear[f"{layer}.attention"](states)
            if first_only and layer == self.settings["layers"] - 1:
                states, asked = states[firsts(batch)], 1
            groups = (
                self.heads(rows.unflatten(0, shape), 3)
                for rows, shape in zip(projected.split(sizes), shapes, strict=True)
            )
            attended = torch.cat(
                [attend(queries[:, :, :asked], *rest).flatten(0, 1) for queries, *rest in groups]
            )
            states = self.norm(f"{layer}.first_norm", self.linear[f"{layer}.attended"](attended).add_(states))
            states = self.norm(f"{layer}.second_norm", self.feed_forward(str(layer), states).add_(states))
            yield states

    def each(
        self, forward: Callable[[Sequence[Text]], Iterable[Result]], texts: Collection[Text]
    ) -> dict[Text, Result]:
        """What `forward` gives for each text, which it gets in batches, on every core."""
        halving = Halving(torch.inference_mode()(forward), len)
        budget = min(_TOKENS_A_BATCH[self.device.type], sum(map(len, texts)) // self.workers + 1)
        batches = filled(texts, len, budget)
        done = side_by_side(lambda batch: zip(batch, halving(batch), strict=True), batches, self.workers)
        return dict(chain.from_iterable(done))


def firsts(batch: Sequence[Ids]) -> list[int]:
    """The row of each text's first token."""
    return list(accumulate(map(len, batch[:-1]), initial=0))


@torch.no_grad()
def save_bert(model: Any, examples: Sequence[Ids], folder: Path, precision: str, more: Parts) -> None:
    """Convert a transformers encoder, and keep `more` beside it. In int8 it is fitted to the examples."""
    config, embeddings = model.config, model.embeddings
    unused_places = getattr(embeddings, "padding_idx", -1) + 1  # XLM-R counts on from its padding token.
    places = (
        embeddings.position_embeddings.weight[unused_places:] + embeddings.token_type_embeddings.weight[0]
    )
    parts = {
        "tokens": {"table": embeddings.word_embeddings.weight},
        "places": {"table": places},
        "embedded": norm_part(embeddings.LayerNorm),
    }
    for number, layer in enumerate(model.encoder.layer):
        attention = layer.attention.self
        parts |= {
            f"{number}.attention": linear_part(
                attention.query,
                attention.key,
                attention.value,
                first_scale=attention.attention_head_size**-0.5,
            ),
            f"{number}.attended": linear_part(layer.attention.output.dense),
            f"{number}.first_norm": norm_part(layer.attention.output.LayerNorm),
            f"{number}.up": linear_part(layer.intermediate.dense),
            f"{number}.down": linear_part(layer.output.dense),
            f"{number}.second_norm": norm_part(layer.output.LayerNorm),
        }
    settings = {
        "layers": config.num_hidden_layers,
        "heads": config.num_attention_heads,
        "activation": config.hidden_act,
        "epsilon": config.layer_norm_eps,
    }
    inputs = _inputs(Bert(settings, parts), examples) if precision == "int8" else {}
    save(folder, settings, parts | more, precision, inputs)


def _inputs(network: Bert, examples: Sequence[Ids]) -> dict[str, Tensor]:
    """What each linear layer is given for the examples."""
    seen = {}

    def watched(name: str, linear: Callable[[Tensor], Tensor]) -> Callable[[Tensor], Tensor]:
        def watching(states: Tensor) -> Tensor:
            seen[name] = states.clone()
            return linear(states)

        return watching

    network.linear = {name: watched(name, linear) for name, linear in network.linear.items()}
    list(network.layers(examples))
    return seen
