"""The fast engine: transformers for inference alone, in int8 on a CPU and in half precision on CUDA.

The modules in here import torch, so import them only where a model is about to run.
"""

from typing import NamedTuple

FORMAT = "net1"  # In the name of a converted model's folder. Raise it when the conversion changes.


class Search(NamedTuple):
    beams: int
    margin: float = float("inf")
    """A beam is dropped once its log probability is this far behind the best."""
    merges: bool = False
    """Whether a beam is dropped once a better one has the same latest token, and so much the same future."""
