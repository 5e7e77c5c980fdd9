"""BM25 over only the terms that will be searched for, at five bytes a posting, so that a whole wiki fits."""

from array import array
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from math import log

import numpy as np
from numpy.typing import NDArray

K1, B = 1.5, 0.75


class Index:
    def __init__(self, documents: Iterable[Sequence[str]], vocabulary: Iterable[str]) -> None:
        """Each document is its terms, as `text.words.terms` gives them."""
        self._postings = {term: (array("i"), array("B")) for term in vocabulary}
        lengths = []
        for at, document in enumerate(documents):
            lengths.append(len(document))
            for term, count in Counter(filter(self._postings.__contains__, document)).items():
                places, counts = self._postings[term]
                places.append(at)
                counts.append(count if count < 255 else 255)
        mean_length = max(sum(lengths), 1) / max(len(lengths), 1)
        self._damping = K1 * (1 - B + B * np.array(lengths, dtype=np.float32) / mean_length)

    def idf(self, term: str) -> float:
        holders = len(self._postings[term][0])
        return log(1 + (len(self._damping) - holders + 0.5) / (holders + 0.5))

    def scores(self, query: Mapping[str, float]) -> NDArray[np.float32]:
        """Every document's score for terms with these weights."""
        scores = np.zeros(len(self._damping), dtype=np.float32)
        for term, weight in query.items():
            places, counts = map(np.asarray, self._postings[term])
            scores[places] += weight * self.idf(term) * (K1 + 1) * (counts / (counts + self._damping[places]))
        return scores


def best(scores: NDArray[np.float32], allowed: NDArray[np.bool_], count: int) -> list[int]:
    """The places of the highest allowed scores, from the top, with ties in the documents' order."""
    places = np.flatnonzero(allowed)
    if len(places) > count:
        places = places[scores[places] >= np.partition(scores[places], -count)[-count]]
    return places[np.argsort(-scores[places], kind="stable")[:count]].tolist()
