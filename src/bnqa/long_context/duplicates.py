"""Near-duplicates: MinHash finds the candidates, and their exact Jaccard similarity decides."""

import string
import zlib
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

_HASHES = 96  # Of 16 bits, so that each band of four is one 64-bit number.
_MULTIPLIERS = np.random.RandomState(0).randint(2**32, size=(_HASHES, 1), dtype=np.uint32) | 1
_ESTIMATE_ERROR = 0.15  # Three standard errors.
_CANDIDATES_CHECKED = 5
_PUNCTUATION = string.punctuation.encode()


def sketches(texts: Sequence[str]) -> np.ndarray:
    """One row for each text. Two rows agree in about the share of three-word runs that their texts share."""
    rows = [(_MULTIPLIERS * _runs(text)).min(axis=1) >> 4 for text in texts]
    return np.array(rows, dtype=np.uint32).astype(np.uint16).reshape(-1, _HASHES)


def near_duplicates(texts: Sequence[str], sketch: np.ndarray, threshold: float) -> dict[int, int]:
    """For each text that nearly repeats an earlier one that is kept, the index of that one."""
    bands = sketch.view(np.uint64)
    is_shared = np.zeros(bands.shape, dtype=bool)
    for band, column in enumerate(bands.T):
        _, group, sizes = np.unique(column, return_inverse=True, return_counts=True)
        is_shared[:, band] = sizes[group] > 1
    originals = {}
    buckets: defaultdict[int, list[int]] = defaultdict(list)
    for index in np.flatnonzero(is_shared.any(axis=1)).tolist():
        keys = bands[index, is_shared[index]].tolist()
        earlier = np.array(sorted(set().union(*(buckets[key] for key in keys))), dtype=int)
        estimates = (sketch[earlier] == sketch[index]).mean(axis=1)
        best = np.argsort(-estimates, kind="stable")[:_CANDIDATES_CHECKED]
        for other in earlier[best[estimates[best] >= threshold - _ESTIMATE_ERROR]].tolist():
            if similarity(texts[index], texts[other]) >= threshold:
                originals[index] = other
                break
        else:
            for key in keys:
                buckets[key].append(index)
    return originals


def similarity(first: str, second: str) -> float:
    """The Jaccard similarity of two texts' three-word runs."""
    ours, theirs = set(_runs(first).tolist()), set(_runs(second).tolist())
    return len(ours & theirs) / len(ours | theirs)


def _runs(text: str) -> np.ndarray:
    words = text.replace("।", " ").encode().lower().translate(None, _PUNCTUATION).split()
    words += [b""] * (3 - len(words))
    hashes = np.fromiter(map(zlib.crc32, words), np.uint32, len(words))
    return hashes[:-2] * np.uint32(0x9E3779B1) + hashes[1:-1] * np.uint32(0x85EBCA77) + hashes[2:]
