import pytest

from bnqa.long_context.audit import SHORTCUTS, audit, is_hard
from bnqa.params.benchmark import Dense

PLAIN = {"title": "Hills", "content": "Sheep graze on the slopes.", "source": "https://a.example/hills"}


def instance(**gold):
    return {
        "question": "Who built the Velmora bridge?",
        "language": "en",
        "documents": [PLAIN, PLAIN | gold, PLAIN, PLAIN],
        "relevant_document_index": 1,
        "metadata": {"passage_id": "p"},
    }


def found(**gold):
    return {name: rate["found"] for name, rate in audit([instance(**gold)], Dense(), 1)["shortcuts"].items()}


def test_alike_documents_leave_every_shortcut_at_chance():
    assert found() == dict.fromkeys(SHORTCUTS, 25)


@pytest.mark.parametrize(
    ("shortcut", "gold"),
    [
        ("longest", {"content": PLAIN["content"] * 2}),
        ("shortest", {"content": "Sheep."}),
        ("missing_title", {"title": ""}),
        ("unrepeated_title", {"title": "Dales"}),
        ("telltale_source", {"source": "https://b.example/hills"}),
        ("opens_with_title", {"content": "Hills are high."}),
        ("open_ending", {"content": "Sheep graze on"}),
        ("title_overlap", {"title": "Velmora"}),
        ("bm25", {"content": "Ada built a bridge."}),
    ],
)
def test_a_planted_shortcut_is_found(shortcut, gold):
    assert found(**gold)[shortcut] == 100


def test_an_instance_is_hard_unless_bm25_singles_out_its_gold():
    assert is_hard(instance())
    assert not is_hard(instance(content="Ada built a bridge."))
