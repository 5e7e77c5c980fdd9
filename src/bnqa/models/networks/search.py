"""Beam search that spends beams only where the model is in doubt."""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from bnqa.models.networks import Search
from bnqa.models.networks.seq2seq import Decoding, Rows, Seq2Seq


@torch.inference_mode()
def beam_search(
    network: Seq2Seq,
    sources: Sequence[Sequence[int]],
    prefix: Sequence[int],
    limits: Sequence[int],
    search: Search,
) -> list[list[list[int]]]:
    """Each source's outputs after the prefix, to their end or limit. Whole and likely ones are first."""
    decoding, end = Decoding(network, sources, search.beams), network.settings["end"]
    for token in (network.settings["start"], *prefix):
        logits = decoding.step(np.full(len(sources), token))
    logits[:, end] = -torch.inf  # No output is empty.
    written, scores = np.empty((len(sources), 0), dtype=np.intp), np.zeros(len(sources))
    ended: list[list[tuple[bool, float, list[int]]]] = [[] for _ in sources]
    to_beat, limit = np.full(len(sources), -np.inf), np.array(limits)
    while True:
        chances, choices = _likeliest(logits, search.beams + 1)
        offered = (scores[:, None] + chances).ravel()
        order = np.lexsort((-offered, decoding.owners.repeat(chances.shape[1])))
        parents, tokens, scores = order // chances.shape[1], choices.ravel()[order], offered[order]
        owners = decoding.owners[parents]
        rank, length = _ranks(owners), written.shape[1] + 1
        near = scores >= scores[np.arange(len(rank)) - rank] - search.margin
        stops = (tokens == end) | (length == limit[owners])
        for row in np.flatnonzero(near & stops & (rank < search.beams)):
            mean = scores[row] / (len(prefix) + length)
            output = [*written[parents[row]].tolist(), int(tokens[row])]
            ended[owners[row]].append((output[-1] == end, mean, output))
            full = len(ended[owners[row]]) >= search.beams
            to_beat[owners[row]] = np.inf if full else max(to_beat[owners[row]], mean)
        hopeful = (scores + search.margin) / (len(prefix) + length) > to_beat[owners]
        going = np.flatnonzero(near & ~stops & hopeful)
        if search.margin < np.inf:
            endings = owners[going] * logits.shape[1] + tokens[going]
            going = going[np.sort(np.unique(endings, return_index=True)[1])]
        going = going[_ranks(owners[going]) < search.beams]
        if not len(going):
            return [[ids for *_, ids in sorted(each, reverse=True)[: search.beams]] for each in ended]
        going = going[decoding.branch(parents[going])]
        written, scores = np.column_stack([written[parents[going]], tokens[going]]), scores[going]
        logits = decoding.step(tokens[going])


def _ranks(groups: Rows) -> Rows:
    """Each item's place within its group, where the groups are in order."""
    return np.arange(len(groups)) - np.searchsorted(groups, groups)


def _likeliest(logits: Tensor, count: int) -> tuple[NDArray[np.float32], Rows]:
    """Each row's best tokens, with their log probabilities."""
    chances, tokens = logits.log_softmax(1, torch.float32).topk(count)
    if chances.isnan().any():
        raise FloatingPointError
    return chances.cpu().numpy(), tokens.cpu().numpy()
