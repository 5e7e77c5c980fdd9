"""Encoder-decoders that normalize before each step, as T5, M2M100 and mBART do."""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from bnqa.models.networks.network import Network, attend

PLACES = 512  # The most tokens of a source or an output.
Rows = NDArray[np.intp]


class Seq2Seq(Network):
    def encode(self, sources: Sequence[Sequence[int]]) -> tuple[list[Tensor], Tensor]:
        """Each decoder layer's keys and values for the sources, and the bias that hides their padding."""
        lengths = torch.tensor([len(source) for source in sources], device=self.device)
        places = torch.arange(max(map(len, sources)), device=self.device)
        real = places < lengths[:, None]
        padding = torch.where(real, 0, -torch.inf).to(self.dtype)[:, None, None]
        bias = padding + self.nearness("encoder", places - places[:, None])
        # Only attention sees the padding. The linear layers, which take the time, get real tokens alone.
        flat = real.flatten().nonzero()[:, 0]
        spread = (real.flatten().cumsum(0) - 1).view(real.shape)
        ids = torch.tensor([token for source in sources for token in source], device=self.device)
        states = self.embed("encoder", ids, flat % len(places))
        for number in range(self.settings["encoder_layers"]):
            layer = f"encoder.{number}"
            projected = self.linear[f"{layer}.attention"](self.norm(f"{layer}.first_norm", states))
            attended = attend(*self.heads(_rows(projected, spread), 3), bias)
            states += self.linear[f"{layer}.attended"](_rows(attended.flatten(0, 1), flat))
            states += self.feed_forward(layer, self.norm(f"{layer}.last_norm", states))
        states = self.norm("encoder.norm", states)
        memories = [
            self.heads(_rows(self.linear[f"decoder.{number}.memory"](states), spread), 2).contiguous()
            for number in range(self.settings["decoder_layers"])
        ]
        return memories, padding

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

    def __init__(self, network: Seq2Seq, sources: Sequence[Sequence[int]], beams: int) -> None:
        self._network, self._beams, self._place = network, beams, 0
        self._memories, self._padding = network.encode(sources)
        self._held = np.arange(len(sources))  # The sources that the memories are of.
        self.owners = self._held.copy()
        _, _, heads, length, size = self._memories[0].shape
        shape = (len(sources) * beams, len(self._memories), 2, heads, length + 16, size)
        self._past = self._padding.new_empty(shape)

    def step(self, tokens: Rows) -> Tensor:
        """The logits of what follows each row's latest token."""
        network, place = self._network, self._place
        if place == self._past.shape[4]:
            self._lengthen()
        past = self._past[: len(tokens), :, :, :, : place + 1]
        nearness = network.nearness("decoder", torch.arange(-place, 1, device=network.device)[None])
        grid, seats = self._by_source()
        states = network.embed("decoder", self._tensor(tokens), place)
        for number, memory in enumerate(self._memories):
            layer = f"decoder.{number}"
            projected = network.linear[f"{layer}.attention"](network.norm(f"{layer}.first_norm", states))
            projected = network.heads(projected[:, None], 3).transpose(0, 1)
            past[:, number, :, :, place:] = projected[:, 1:]
            attended = attend(projected[:, 0], *past[:, number].unbind(1), nearness)
            states += network.linear[f"{layer}.attended"](attended[:, 0])
            queries = network.linear[f"{layer}.queries"](network.norm(f"{layer}.second_norm", states))
            recalled = attend(network.heads(_rows(queries, grid), 1)[0], *memory, self._padding)
            states += network.linear[f"{layer}.recalled"](_rows(recalled.flatten(0, 1), seats))
            states += network.feed_forward(layer, network.norm(f"{layer}.last_norm", states))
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
        living = np.unique(self.owners)
        if len(living) <= 0.75 * len(self._held):
            kept = self._tensor(np.searchsorted(self._held, living))
            self._memories = [memory.index_select(1, kept) for memory in self._memories]
            self._padding, self._held = self._padding[kept], living
        return order

    def _by_source(self) -> tuple[Tensor, Tensor]:
        """A grid of each source's rows, so that they read its memory together, and each row's seat in it."""
        order = np.argsort(self.owners, kind="stable")
        columns = np.empty_like(order)
        columns[order] = ranks(self.owners[order])
        lines = np.searchsorted(self._held, self.owners)
        grid = np.zeros((len(self._held), columns.max() + 1), dtype=np.intp)
        grid[lines, columns] = np.arange(len(order))
        return self._tensor(grid), self._tensor(lines * grid.shape[1] + columns)

    def _lengthen(self) -> None:
        old, rows = self._past, len(self.owners)
        room = self._beams * len(self._held)
        self._past = old.new_empty((room, *old.shape[1:4], 2 * self._place, old.shape[5]))
        self._past[:rows, :, :, :, : self._place] = old[:rows]

    def _tensor(self, rows: Rows) -> Tensor:
        return torch.as_tensor(rows, device=self._network.device)


def ranks(groups: Rows) -> Rows:
    """Each item's place within its group, where the groups are in order."""
    return np.arange(len(groups)) - np.searchsorted(groups, groups)


def _rows(states: Tensor, rows: Tensor) -> Tensor:
    return states.index_select(0, rows.flatten()).unflatten(0, rows.shape)
