import pytest
from hypothesis import given
from hypothesis import strategies as st

from bnqa.errors import BnqaError
from bnqa.long_context.grid import CLOSED_BOOK, GOLD_ONLY, Cell, contexts, grid, seeded_sample
from bnqa.params.reading import Reader


def reader(**settings):
    return Reader(baseline="keyword", **settings)


def instance(order, question="কে?"):
    """Document 0 is the gold."""
    documents = [{"title": "", "content": str(number)} for number in order]
    return {"question": question, "documents": documents, "relevant_document_index": list(order).index(0)}


def numbers(documents):
    return [int(document["content"]) for document in documents]


def test_the_default_is_the_papers_grid_with_both_controls():
    paper = {5: [1, 3, 5], 10: [1, 3, 5, 7, 10], 20: [1, 5, 10, 15, 20], 30: [1, 5, 10, 15, 20, 25, 30]}
    cells = [(size, at) for size in paper for at in paper[size]]
    assert grid(reader(), 30) == [CLOSED_BOOK, GOLD_ONLY, *cells]


@pytest.mark.parametrize(
    ("available", "settings", "cells"),
    [
        (9, {}, [(5, 1), (5, 3), (5, 5)]),
        (3, {}, [(3, 1), (3, 2), (3, 3)]),
        (1, {}, [(1, 1)]),
        (80, {"documents": [75]}, [(75, 1), (75, 19), (75, 38), (75, 56), (75, 75)]),
        (30, {"documents": [10, 5, 5], "positions": [10, 1]}, [(5, 1), (10, 1), (10, 10)]),
    ],
)
def test_other_grids(available, settings, cells):
    assert grid(reader(controls=False, **settings), available) == cells


@pytest.mark.parametrize(
    ("settings", "message"), [({"documents": [20]}, "more than 10"), ({"positions": [11]}, "Position 11")]
)
def test_a_grid_that_cannot_be_filled_is_refused(settings, message):
    with pytest.raises(BnqaError, match=message):
        grid(reader(**settings), 10)


@given(st.permutations(range(30)), st.integers(0, 99))
def test_only_the_gold_moves_and_short_contexts_are_subsets(order, seed):
    shown = contexts(instance(order), grid(reader(), 30), seed)
    assert shown.pop(CLOSED_BOOK) == []
    distractors = numbers(shown[30, 1])[1:]
    assert sorted(distractors) == list(range(1, 30))
    for cell, documents in shown.items():
        found = numbers(documents)
        assert found.pop(cell.position - 1) == 0
        assert found == distractors[: cell.documents - 1]


def test_the_order_comes_from_the_seed_and_the_question_and_never_from_the_file():
    def order(stored, question="কে?", seed=1):
        return numbers(contexts(instance(stored, question), [Cell(30, 1)], seed)[30, 1])

    ranked = list(range(30))
    assert order(ranked) == order(ranked[::-1]) != ranked
    assert order(ranked, seed=2) != order(ranked) != order(ranked, question="কী?")


def test_an_instance_fills_only_the_cells_that_it_has_documents_for():
    assert {cell.documents for cell in contexts(instance(range(12)), grid(reader(), 30), 1)} == {0, 1, 5, 10}


def test_a_larger_sample_holds_the_smaller():
    instances = [{"id": str(number)} for number in range(50)]
    small, large = (seeded_sample(instances, count, 1) for count in (5, 20))
    assert len(small) == 5 and small != instances[:5] and all(drawn in large for drawn in small)
    assert seeded_sample(instances, None, 1) == instances
