"""What the networks share: named weights, kept in one file in the precision that they run in."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import accumulate, groupby
from math import prod
from pathlib import Path
from typing import Any, Self

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor
from torch.nn import functional

from bnqa.errors import BnqaError
from bnqa.files import write_json
from bnqa.formats.plain import read_json
from bnqa.models.hardware import cores, device, to_device
from bnqa.models.networks.int8 import NARROW, Int8Linear, quantized

Ids = Sequence[int]
Parts = dict[str, dict[str, Tensor]]
"""By name. A linear layer has a `weight` and maybe a `bias`, a norm has a `gain`, and the rest a `table`."""

ACTIVATIONS: dict[str, Callable[[Tensor], Tensor]] = {
    "relu": functional.relu,
    "gelu": functional.gelu,
    "gelu_new": partial(functional.gelu, approximate="tanh"),
    "silu": functional.silu,
}


class Network:
    def __init__(self, settings: dict[str, Any], parts: Parts) -> None:
        self.settings, self.parts = settings, parts
        self.linear: dict[str, Callable[[Tensor], Tensor]] = {
            name: Int8Linear(part) if "scale" in part else partial(functional.linear, **part)
            for name, part in parts.items()
            if "weight" in part
        }
        norm = next(part["gain"] for part in parts.values() if "gain" in part)
        self.device, self.dtype = norm.device, norm.dtype
        self.workers = 1 if norm.is_cuda else cores()
        self.tokens_a_pass = 16384 if norm.is_cuda else 512  # Of an encoder. A CPU wants them in its cache.

    @classmethod
    def load(cls, folder: Path) -> Self:
        tensors = load_file(folder / "weights.safetensors")  # Mapped, so unused embeddings are never read.
        on_cpu = device() == "cpu" or any(tensor.dtype == torch.int8 for tensor in tensors.values())
        parts: Parts = defaultdict(dict)
        for key, tensor in tensors.items():
            name, _, role = key.rpartition(".")
            parts[name][role] = tensor if on_cpu else to_device(tensor)
        return cls(read_json(folder / "network.json"), dict(parts))

    def table(self, name: str, rows: Any) -> Tensor:
        return self.parts[name]["table"][rows].to(self.dtype)

    def norm(self, name: str, states: Tensor) -> Tensor:
        part, width, epsilon = self.parts[name], states.shape[-1:], self.settings["epsilon"]
        if "shift" in part:
            return functional.layer_norm(states, width, part["gain"], part["shift"], epsilon)
        return functional.rms_norm(states, width, part["gain"], epsilon)

    def activated(self, hidden: Tensor) -> Tensor:
        activation = ACTIVATIONS[self.settings["activation"]]
        if self.settings.get("gated"):
            gate, hidden = hidden.chunk(2, -1)
            return activation(gate).mul_(hidden)
        return activation(hidden)

    def heads(self, states: Tensor, count: int) -> Tensor:
        """From (batch, token, `count` projections side by side) to (projection, batch, head, token, size)."""
        return states.unflatten(-1, (count, self.settings["heads"], -1)).permute(2, 0, 3, 1, 4)

    def laid_out(self, texts: Sequence[Ids]) -> tuple[Tensor, Tensor]:
        """The id and the place of every token, text after text."""
        ids = torch.tensor([token for text in texts for token in text], device=self.device)
        return ids, torch.cat([torch.arange(len(text)) for text in texts]).to(self.device)

    def by_length(self, projected: Tensor, texts: Sequence[Ids]) -> Iterator[Tensor]:
        """Queries, keys and values of each run of texts of one length, which can attend together.

        Padding would take time, and make a text's states depend on its batch mates, since it changes the
        order of sums and int8 rounding amplifies that.
        """
        shapes = [(len(list(run)), length) for length, run in groupby(map(len, texts))]
        for shape, rows in zip(shapes, projected.split(list(map(prod, shapes))), strict=True):
            yield self.heads(rows.unflatten(0, shape), 3)


def attend(queries: Tensor, keys: Tensor, values: Tensor, bias: Tensor | None = None) -> Tensor:
    """The heads' results side by side, for each query. The queries' weights already hold any scaling."""
    if queries.shape[2] == 1 and queries.dtype == torch.float32 and not queries.is_cuda:
        # numpy's products of a matrix and a vector take half as long as torch's.
        scores = torch.from_numpy(queries.numpy() @ keys.mT.numpy())
        shares = (scores if bias is None else scores.add_(bias)).softmax(-1)
        attended = torch.from_numpy(shares.numpy() @ values.numpy())
    else:
        attended = functional.scaled_dot_product_attention(queries, keys, values, bias, scale=1)
    return attended.transpose(1, 2).flatten(2)


def firsts(texts: Sequence[Ids]) -> list[int]:
    """The row of each text's first token."""
    return list(accumulate(map(len, texts[:-1]), initial=0))


def linear_part(*layers: Any, first_scale: float = 1) -> dict[str, Tensor]:
    """torch's linear layers, which read the same input, as one."""
    return {
        role: torch.cat(
            [getattr(layers[0], role) * first_scale, *(getattr(each, role) for each in layers[1:])]
        )
        for role in ("weight", "bias")
        if getattr(layers[0], role) is not None
    }


def norm_part(norm: Any) -> dict[str, Tensor]:
    return {"gain": norm.weight, **({"shift": norm.bias} if hasattr(norm, "bias") else {})}


def save(
    folder: Path,
    settings: dict[str, Any],
    parts: Parts,
    precision: str,
    examples: dict[str, Tensor],
    largest: int = NARROW,
) -> None:
    """`examples` has inputs of the linear layers that should be fitted to them in int8."""
    tensors: dict[str, Tensor] = {}
    for name, part in parts.items():
        if precision != "int8":
            part = {role: tensor.to(getattr(torch, precision)) for role, tensor in part.items()}
        elif "weight" in part:
            part = part | quantized(part["weight"], part.get("bias"), examples.get(name), largest)
        elif name.endswith("tokens"):
            part = {"table": part["table"].half()}
        tensors |= {f"{name}.{role}": tensor.contiguous() for role, tensor in part.items()}
    if settings["activation"] not in ACTIVATIONS:
        known = ", ".join(ACTIVATIONS)
        raise BnqaError(f"The activation {settings['activation']} is not one of {known}. Use another model.")
    folder.mkdir()
    save_file(tensors, folder / "weights.safetensors")
    write_json(folder / "network.json", settings)
