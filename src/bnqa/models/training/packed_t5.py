"""The loss of a T5 or mT5 model, from its own weights, for much less work on a CPU.

A batch's tokens lie end to end, so nothing is computed for padding, and each example's attention is small
enough to stay in the processor's cache. The loss and the gradients are those of the model's own `forward`.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence
from transformers.modeling_outputs import BaseModelOutput

IGNORED = -100  # The label of padding.

Dropout = Callable[[Tensor], Tensor]


def can_pack(model: Any) -> bool:
    return model.config.model_type in ("t5", "mt5") and model.device.type == "cpu"


def packed_loss(model: Any, input_ids: Tensor, attention_mask: Tensor, labels: Tensor) -> Tensor:
    config = model.config
    drop = _dropout(config.dropout_rate if model.training else 0)
    is_source, is_target = attention_mask.bool(), labels != IGNORED
    source_sizes, target_sizes = is_source.sum(1).tolist(), is_target.sum(1).tolist()
    previous = model.prepare_decoder_input_ids_from_labels(labels)
    # One look-up for both, since each look-up's gradient is a table the size of the vocabulary.
    embedded = drop(model.shared(torch.cat([input_ids[is_source], previous[is_target]])))
    source, target = embedded.split([sum(source_sizes), sum(target_sizes)])

    memories = _stack(model.encoder, source, source_sizes, None, drop).split(source_sizes)
    states = _stack(model.decoder, target, target_sizes, memories, drop)
    if config.tie_word_embeddings:
        states = states * config.d_model**-0.5
    return functional.cross_entropy(model.lm_head(states).float(), labels[is_target])


def pack_encoder(model: Any) -> None:
    """Have `generate` use the packed encoder, where nearly all the work of a short answer lies."""

    def forward(input_ids: Tensor, attention_mask: Tensor, **_: Any) -> BaseModelOutput:
        sizes = attention_mask.sum(1).tolist()
        states = _stack(
            model.encoder, model.shared(input_ids[attention_mask.bool()]), sizes, None, _dropout(0)
        )
        return BaseModelOutput(pad_sequence(states.split(sizes), batch_first=True))

    model.encoder.forward = forward


def _dropout(rate: float) -> Dropout:
    """Four 16-bit draws from each random word: a fifth of the time of torch's own masks."""
    if not rate:
        return lambda values: values
    bits = np.random.SFC64(int(torch.randint(2**62, ())))
    cut = round(rate * 2**16)
    scale = 2**16 / (2**16 - cut)

    def drop(values: Tensor) -> Tensor:
        count = values.numel()
        kept = bits.random_raw(-(-count // 4)).view(np.uint16)[:count] >= cut
        return values * torch.from_numpy(kept.view(np.uint8)).view(values.shape).to(values.dtype).mul_(scale)

    return drop


def _stack(
    stack: Any, states: Tensor, sizes: list[int], memories: tuple[Tensor, ...] | None, drop: Dropout
) -> Tensor:
    longest = max(sizes)
    bias = stack.block[0].layer[0].SelfAttention.compute_bias(longest, longest)[0]
    if memories is not None:
        bias = bias + torch.full((longest, longest), -torch.inf).triu(1)
    biases = [bias[:, :size, :size].contiguous() for size in sizes]
    for block in stack.block:
        first, last = block.layer[0], block.layer[-1]
        states = states + drop(
            _self_attention(first.SelfAttention, first.layer_norm(states), sizes, biases, drop)
        )
        if memories is not None:
            cross = block.layer[1]
            states = states + drop(
                _cross_attention(cross.EncDecAttention, cross.layer_norm(states), sizes, memories, drop)
            )
        states = states + drop(_feed_forward(last.DenseReluDense, last.layer_norm(states), drop))
    return drop(stack.final_layer_norm(states))


def _self_attention(
    layer: Any, states: Tensor, sizes: list[int], biases: list[Tensor], drop: Dropout
) -> Tensor:
    def by_example(projection: Any) -> list[Tensor]:
        return [
            part.transpose(0, 1) for part in projection(states).unflatten(1, (layer.n_heads, -1)).split(sizes)
        ]

    mixed = [
        (drop(torch.baddbmm(bias, queries, keys.mT).softmax(-1)) @ values).transpose(0, 1)
        for bias, queries, keys, values in zip(
            biases, *map(by_example, (layer.q, layer.k, layer.v)), strict=True
        )
    ]
    return layer.o(torch.cat(mixed).flatten(1))


def _cross_attention(
    layer: Any, states: Tensor, sizes: list[int], memories: tuple[Tensor, ...], drop: Dropout
) -> Tensor:
    """The key and value weights multiply an answer's few tokens, in place of a passage's hundreds."""
    heads = (layer.n_heads, -1)
    queries = torch.einsum(
        "thk,hkd->thd", layer.q(states).unflatten(1, heads), layer.k.weight.unflatten(0, heads)
    )
    mixed = [
        drop((asked @ memory.T).softmax(-1)) @ memory
        for asked, memory in zip(queries.contiguous().split(sizes), memories, strict=True)
    ]
    return layer.o(
        torch.einsum("thd,hkd->thk", torch.cat(mixed), layer.v.weight.unflatten(0, heads)).flatten(1)
    )


def _feed_forward(layer: Any, states: Tensor, drop: Dropout) -> Tensor:
    def activate(values: Tensor) -> Tensor:
        is_spelt_out = type(layer.act).__name__ == "NewGELUActivation"  # As eight operations.
        return functional.gelu(values, approximate="tanh") if is_spelt_out else layer.act(values)

    is_gated = hasattr(layer, "wi_1")
    inner = activate(layer.wi_0(states)) * layer.wi_1(states) if is_gated else activate(layer.wi(states))
    return layer.wo(drop(inner))
