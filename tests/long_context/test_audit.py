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


def test_only_stemmed_bm25_sees_through_an_ending():
    rates = found(content="Ada loves the old bridges.")
    assert (rates["bm25"], rates["bm25_unstemmed"]) == (100, 25)


def test_an_easy_source_shows_beside_the_mean():
    def instances(source, count, **gold):
        return [
            instance(**gold) | {"metadata": {"passage_id": at, "source_dataset": source}}
            for at in range(count)
        ]

    mixed = [*instances("easy", 30, content="Ada built it."), *instances("hard", 60), *instances("few", 2)]
    sources = audit(mixed, Dense(), 1)["by_source"]
    assert {name: rates["bm25"]["found"] for name, rates in sources.items()} == {"easy": 100, "hard": 25}
