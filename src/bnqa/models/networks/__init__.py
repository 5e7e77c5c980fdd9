"""The fast engine: transformers for inference alone, in int8 on a CPU and in half precision on CUDA.

The modules in here import torch, so import them only where a model is about to run.
"""

from typing import NamedTuple

FORMAT = "net2"  # In the name of a converted model's folder. Raise it when the conversion changes.
PLACES = 512  # The most tokens of a translator's source or output.


class Search(NamedTuple):
    beams: int
    margin: float = float("inf")
    """Beams this far behind the best in log probability are dropped. With any margin, so is a beam whose
    latest token a better one shares, since they have much the same future."""
