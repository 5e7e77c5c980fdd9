import json

import pytest

from bnqa.errors import BnqaError
from bnqa.files import write_jsonl
from bnqa.formats.benchmark import read_benchmark

INSTANCE = {
    "question": "নীলখারি কোথায়?",
    "language": "bn",
    "documents": [{"title": "ক", "content": "অন্য কথা।"}, {"title": None, "content": "নীলখারি শালমুড়ায়।"}],
    "answer": "শালমুড়া",
    "relevant_document_index": 1,
    "context_length": 2,
    "metadata": {"notes": "kept"},
}


def read(tmp_path, *records):
    write_jsonl(tmp_path / "b.jsonl", records)
    return read_benchmark(tmp_path / "b.jsonl")


def test_bncontextqa_loads_with_its_trailing_comma_and_gains_our_fields(tmp_path):
    (tmp_path / "b.json").write_text(f"[\n{json.dumps(INSTANCE, indent=1)},\n]")
    [instance] = read_benchmark(tmp_path / "b.json")
    assert instance["answers"] == ["শালমুড়া"]
    assert instance["documents"][1] == {"title": "", "content": "নীলখারি শালমুড়ায়।", "source": ""}
    assert instance["metadata"]["notes"] == "kept"
    assert read(tmp_path, instance) == [instance]


def test_questions_on_one_passage_share_its_id_but_not_their_own(tmp_path):
    first, second = read(tmp_path, INSTANCE, INSTANCE | {"question": "আর কোথায়?"})
    assert first["metadata"]["passage_id"] == second["metadata"]["passage_id"]
    assert first["id"] != second["id"]


def test_lost_in_the_middle_keeps_its_order_and_every_answer(tmp_path):
    passages = [
        {"title": "A", "text": "Nothing.", "isgold": False},
        {"title": "B", "text": "Ada.", "isgold": True},
    ]
    [instance] = read(tmp_path, {"question": "who", "answers": ["Ada", "Ada King"], "ctxs": passages})
    assert (instance["language"], instance["answer"], instance["answers"]) == (
        "en",
        "Ada",
        ["Ada", "Ada King"],
    )
    assert instance["documents"][instance["relevant_document_index"]]["content"] == "Ada."


@pytest.mark.parametrize(
    ("record", "message"),
    [
        (INSTANCE | {"relevant_document_index": 2}, "from 0 to 1"),
        (INSTANCE | {"relevant_document_index": -1}, "from 0 to 1"),
        (INSTANCE | {"documents": ["text"]}, "wrong type"),
        (INSTANCE | {"documents": [{"title": "ক"}]}, "'content' is missing"),
        (INSTANCE | {"answer": " "}, "answer is empty"),
        ({"question": "who", "answers": ["Ada"], "ctxs": [{"text": "Ada."}]}, "0 passages have `isgold`"),
        ({"question": "who"}, "neither `documents` nor `ctxs`"),
    ],
)
def test_a_faulty_record_is_named(tmp_path, record, message):
    with pytest.raises(BnqaError, match=f"record 2: .*{message}"):
        read(tmp_path, INSTANCE, record)


def test_the_published_files_load(mirror):
    [instance] = read_benchmark(mirror / "long-context/bncontextqa-sample.json")
    assert len(instance["documents"]) == 30
    assert len(read_benchmark(mirror / "long-context/nq-open-oracle.jsonl.gz")) == 2655
