"""Encoder-decoders that normalize before each step, as T5, M2M100 and mBART do."""

from collections.abc import Sequence
from itertools import chain, groupby
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.functional import embedding_bag

from bnqa.models.batches import filled
from bnqa.models.networks import PLACES
from bnqa.models.networks.network import Ids, Network, attend, firsts

_LANES = 16  # Padded to whole vectors of these, a source is summed in the same order in any batch.
Rows = NDArray[np.intp]


class Memory(NamedTuple):
    """What a decoder layer reads of the sources, as tables whose rows it sums with weights.

    An output so reads just its own source, in place, however many beams the others have.
    """

    keys: Tensor  # (source, head, size) by token
    values: Tensor  # (source, head, token) by size


class Seq2Seq(Network):
    @property
    def bytes_a_token(self) -> int:
        """Of the decoder's keys and values."""
        width = self.parts["decoder.0.memory"]["weight"].numel() // len(self.parts["encoder.norm"]["gain"])
        return self.settings["decoder_layers"] * width * self.dtype.itemsize

    def encode(self, sources: Sequence[Ids]) -> tuple[list[Memory], Tensor]:
        """Each decoder layer's memory of the sources, and the bias that hides their padding."""
        passes = filled(range(len(sources)), lambda number: len(sources[number]), self.tokens_a_pass)
        states = torch.cat([self._encoded([sources[number] for number in numbers]) for numbers in passes])
        order = list(chain.from_iterable(passes))
        starts = torch.tensor(firsts([sources[number] for number in order]))[np.argsort(order), None]
        lengths = torch.tensor([len(source) for source in sources])[:, None]
        places = torch.arange(-(-int(lengths.max()) // _LANES) * _LANES)
        rows = (starts + places.minimum(lengths - 1)).to(self.device)
        memories = []
        for number in range(self.settings["decoder_layers"]):
            keys, values = self.heads(self.linear[f"decoder.{number}.memory"](states)[rows], 2)
            memories.append(Memory(*(each.flatten(0, 2).contiguous() for each in (keys.mT, values))))
        return memories, torch.where(places < lengths, 0, -torch.inf).to(self.device, self.dtype)[:, None]

    def _encoded(self, sources: Sequence[Ids]) -> Tensor:
        """The last state of every token, source after source."""
        states = self.embed("encoder", *self.laid_out(sources))
        places = torch.arange(max(map(len, sources)), device=self.device)
        bias = self.nearness("encoder", places - places[:, None])
        biases = [bias[..., :length, :length].contiguous() for length, _ in groupby(map(len, sources))]
        for number in range(self.settings["encoder_layers"]):
            layer = f"encoder.{number}"
            projected = self.linear[f"{layer}.attention"](self.norm(f"{layer}.first_norm", states))
            groups = zip(self.by_length(projected, sources), biases, strict=True)
            attended = torch.cat([attend(own[0], own[1], own[2], bias).flatten(0, 1) for own, bias in groups])
            states += self.linear[f"{layer}.attended"](attended)
            states += self.feed_forward(layer, states)
        return self.norm("encoder.norm", states)

    def feed_forward(self, layer: str, states: Tensor) -> Tensor:
        hidden = self.linear[f"{layer}.up"](self.norm(f"{layer}.last_norm", states))
        return self.linear[f"{layer}.down"](self.activated(hidden))

    def embed(self, side: str, ids: Tensor, places: Tensor | int) -> Tensor:
        table = f"{side}.tokens" if f"{side}.tokens" in self.parts else "encoder.tokens"
        states = self.table(table, ids) * self.settings["embedding_scale"]
        if f"{side}.places" in self.parts:
            states += self.table(f"{side}.places", places)
        return self.norm(f"{side}.embedded", states) if f"{side}.embedded" in self.parts else states

    def nearness(self, side: str, offsets: Tensor) -> Tensor:
        """T5's bias for a key so many places after its query, as (1, head, query, key)."""
        if f"{side}.offsets" not in self.parts:
            return torch.zeros((1, 1, *offsets.shape), dtype=self.dtype, device=self.device)
        return self.table(f"{side}.offsets", offsets + PLACES - 1).permute(2, 0, 1)[None].contiguous()


class Decoding:
    """Outputs being written, a row each. A source may have several, and loses them as they end."""

    def __init__(self, network: Seq2Seq, sources: Sequence[Ids], beams: int) -> None:
        self._network, self._beams, self._place = network, beams, 0
        self._memories, self._padding = network.encode(sources)
        self.owners = np.arange(len(sources))
        keys, values = self._memories[0]
        heads, length, size = network.settings["heads"], keys.shape[1], values.shape[1]
        self._past = keys.new_empty((len(sources) * beams, len(self._memories), 2, heads, length + 16, size))
        self._table_rows = [
            torch.arange(len(table), dtype=torch.int32, device=network.device).view(len(sources), heads, -1)
            for table in (keys, values)
        ]

    def step(self, tokens: Rows) -> Tensor:
        """The logits of what follows each row's latest token."""
        network, place = self._network, self._place
        if place == self._past.shape[4]:
            self._lengthen()
        past = self._past[: len(tokens), :, :, :, : place + 1]
        nearness = network.nearness("decoder", torch.arange(-place, 1, device=network.device)[None])
        owners = self._tensor(self.owners)
        padding = self._padding[owners].expand(-1, network.settings["heads"], -1).flatten(0, 1)
        key_rows, value_rows = (rows[owners].flatten(0, 1) for rows in self._table_rows)
        states = network.embed("decoder", self._tensor(tokens), place)
        for number, memory in enumerate(self._memories):
            layer = f"decoder.{number}"
            projected = network.linear[f"{layer}.attention"](network.norm(f"{layer}.first_norm", states))
            projected = network.heads(projected[:, None], 3).transpose(0, 1)
            past[:, number, :, :, place:] = projected[:, 1:]
            attended = attend(projected[:, 0], past[:, number, 0], past[:, number, 1], nearness)
            states += network.linear[f"{layer}.attended"](attended[:, 0])
            queries = network.linear[f"{layer}.queries"](network.norm(f"{layer}.second_norm", states))
            shares = _weighted_sums(memory.keys, key_rows, queries).add_(padding).softmax(-1)
            recalled = _weighted_sums(memory.values, value_rows, shares)
            states += network.linear[f"{layer}.recalled"](recalled.view(len(tokens), -1))
            states += network.feed_forward(layer, states)
        self._place += 1
        return network.linear["logits"](network.norm("decoder.norm", states))

    def branch(self, parents: Rows) -> Rows:
        """Go on with a copy of each of these rows. Returns their new order, which moves as few as it can."""
        order = np.full(len(parents), -1)
        rows, heirs = np.unique(parents, return_index=True)
        order[rows[rows < len(order)]] = heirs[rows < len(order)]
        vacant = np.flatnonzero(order < 0)
        order[vacant] = np.setdiff1d(np.arange(len(order)), order)
        past = self._past[:, :, :, :, : self._place]
        if past.is_cuda:
            past[self._tensor(vacant)] = past[self._tensor(parents[order[vacant]])]
        else:  # No row that is read is also written, so a CPU can do without the copy in between.
            for row in vacant.tolist():
                past[row] = past[parents[order[row]]]
        self.owners = self.owners[parents[order]]
        return order

    def _lengthen(self) -> None:
        old, rows = self._past, len(self.owners)
        room = self._beams * len(np.unique(self.owners))
        self._past = old.new_empty((room, *old.shape[1:4], 2 * self._place, old.shape[5]))
        self._past[:rows, :, :, :, : self._place] = old[:rows]

    def _tensor(self, rows: Rows) -> Tensor:
        return torch.as_tensor(rows, device=self._network.device)


def _weighted_sums(table: Tensor, rows: Tensor, weights: Tensor) -> Tensor:
    return embedding_bag(rows, table, mode="sum", per_sample_weights=weights.view(rows.shape))
