from math import log

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bnqa.long_context.bm25 import Index, best


@given(st.lists(st.lists(st.sampled_from("abcd"), min_size=1), min_size=1))
def test_scores_follow_the_formula_although_other_terms_are_not_indexed(documents):
    mean = np.mean([len(document) for document in documents])

    def score(term, document):
        holders, count = sum(term in other for other in documents), document.count(term)
        idf = log(1 + (len(documents) - holders + 0.5) / (holders + 0.5))
        return idf * count * 2.5 / (count + 1.5 * (0.25 + 0.75 * len(document) / mean))

    expected = [score("a", document) + 0.5 * score("b", document) for document in documents]
    assert Index(documents, "abz").scores({"a": 1, "b": 0.5, "z": 1}) == pytest.approx(expected, rel=1e-4)


def test_the_best_are_allowed_and_ties_keep_their_order():
    scores = np.array([1, 9, 2, 2, 5, 2], dtype=np.float32)
    assert best(scores, scores < 9, 3) == [4, 2, 3]
