"""Encoders of BERT's form, such as LaBSE and XLM-R."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import Any, TypeVar

import torch
from torch import Tensor

from bnqa.models.batches import Halving, filled, side_by_side
from bnqa.models.networks.int8 import NARROW, WIDE, FloatLinear
from bnqa.models.networks.network import Ids, Network, Parts, attend, firsts, linear_part, norm_part, save

Text = TypeVar("Text", bound=Ids)
Result = TypeVar("Result")


class Bert(Network):
    def __init__(self, settings: dict[str, Any], parts: Parts) -> None:
        super().__init__(settings, parts)
        self._exact = {
            name: FloatLinear(part["exact_weight"], part["exact_bias"])
            for name, part in parts.items()
            if "exact_weight" in part
        }

    def layers(self, batch: Sequence[Ids], first_only: bool = False) -> Iterator[Tensor]:
        """The states of all tokens, text after text: as embedded, and after each layer.

        With `first_only`, the last layer is worked out for each text's first token alone.
        """

        def linear(name: str, given: Tensor) -> Tensor:
            result = self.linear[name](given)
            if exact := self._exact.get(name):
                result[marks] = exact(given[marks])
            return result

        ids, places = self.laid_out(batch)
        marks = _marks(batch)
        states = self.norm("embedded", self.table("tokens", ids) + self.table("places", places))
        yield states
        for layer in range(self.settings["layers"]):
            asked = None
            groups = self.by_length(linear(f"{layer}.attention", states), batch)
            if first_only and layer == self.settings["layers"] - 1:
                states, marks, asked = states[firsts(batch)], torch.arange(len(batch)), 1
            attended = torch.cat([attend(own[:, :, :asked], *rest).flatten(0, 1) for own, *rest in groups])
            states = self.norm(f"{layer}.first_norm", linear(f"{layer}.attended", attended).add_(states))
            hidden = self.activated(linear(f"{layer}.up", states))
            states = self.norm(f"{layer}.second_norm", linear(f"{layer}.down", hidden).add_(states))
            yield states

    def each(
        self, forward: Callable[[Sequence[Text]], Iterable[Result]], texts: Collection[Text]
    ) -> dict[Text, Result]:
        """What `forward` gives for each text, which it gets in batches, on every core."""
        halving = Halving(torch.inference_mode()(forward), len)
        budget = min(self.tokens_a_pass, sum(map(len, texts)) // self.workers + 1)
        batches = filled(texts, len, budget)
        done = side_by_side(lambda batch: zip(batch, halving(batch), strict=True), batches, self.workers)
        return dict(chain.from_iterable(done))


@torch.no_grad()
def save_bert(model: Any, examples: Sequence[Ids], folder: Path, precision: str, head: Parts) -> None:
    """Convert a transformers encoder. In int8 it is fitted to the examples.

    A `head` is kept beside it. That reads the first token and magnifies any noise in it. So this token
    and the separators, which it attends to most, then stay in float32, and the others get all 8 bits.
    """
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
    if head:
        ordinary = torch.ones(sum(map(len, examples)), dtype=torch.bool).index_fill(
            0, _marks(examples), False
        )
        inputs = {name: states[ordinary] for name, states in inputs.items()}
        for name in inputs:
            parts[name] |= {"exact_weight": parts[name]["weight"].T, "exact_bias": parts[name]["bias"]}
    save(folder, settings, parts | head, precision, inputs, WIDE if head else NARROW)


def _marks(texts: Sequence[Ids]) -> Tensor:
    """The rows of the tokens that open, divide and close the texts."""
    return torch.tensor([token in (text[0], text[-1]) for text in texts for token in text]).nonzero()[:, 0]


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
