import json

import pytest
from helpers.conversations import QUAC, coqa, save

from bnqa.errors import BnqaError
from bnqa.formats.conversations import read_conversations


def test_coqa_keeps_every_reference_with_its_evidence(sample):
    record = json.loads((sample / "coqa-dev.json").read_bytes())["data"][0]
    conversation = read_conversations(sample / "coqa-dev.json")[0]
    first = conversation.turns[0]
    given = [record["answers"][0], *(answers[0] for answers in record["additional_answers"].values())]
    assert first.references == tuple(answer["input_text"] for answer in given)
    assert conversation.story[slice(*first.answers[0].evidence)] == given[0]["span_text"]


def test_quac_labels_become_the_languages_words(tmp_path):
    (conversation,) = read_conversations(save(tmp_path, [QUAC]), "bn")
    assert "CANNOTANSWER" not in conversation.story
    assert [turn.references for turn in conversation.turns] == [
        ("in the old mill by the river", "the old mill", "অজানা"),
        ("না",),
        ("অজানা",),
    ]
    assert conversation.story[slice(*conversation.turns[1].answers[0].evidence)] == "She never sold it"


def test_squad_and_drifted_offsets(tmp_path):
    questions = [
        {"id": "q1", "question": "Who?", "answers": [{"text": "Ann", "answer_start": 14}]},
        {"id": "q2", "question": "Why?", "answers": [], "is_impossible": True},
    ]
    path = save(
        tmp_path, [{"title": "T", "paragraphs": [{"context": "Ann met Bob. Ann left.", "qas": questions}]}]
    )
    (conversation,) = read_conversations(path)
    assert (conversation.id, conversation.turns[1].answer) == ("q1", "unknown")
    assert conversation.turns[0].answers[0].evidence == (13, 16)


def test_bcoqa_as_lines_with_a_byte_order_mark(tmp_path):
    record = {
        "id": 7,
        "story": "গল্প",
        "questions": [{"question": "কবে?"}],
        "answers": [{"turn_id": 1, "answer": 1971}],
    }
    path = tmp_path / "b.jsonl"
    path.write_text(f"\ufeff{json.dumps(record)}\r\n\r\n", encoding="utf-8")
    (conversation,) = read_conversations(path)
    assert (conversation.id, conversation.turns[0].answer) == ("7", "1971")


@pytest.mark.parametrize(
    ("records", "message"),
    [
        ([], "holds no conversations"),
        ([coqa("a"), {"text": "x"}], "record 2: not a conversation"),
        ([coqa("a") | {"story": None}], "record 1: `story` is None"),
        ([coqa("a") | {"answers": []}], "one answer with that turn_id"),
        (
            [{"paragraphs": [{"context": "x", "qas": [{"answers": []}]}]}],
            "`paragraphs.0.qas.0.question` is missing",
        ),
        (
            [{"id": "a", "story": "x", "questions": [{"question": "y"}], "answers": []}],
            "1 questions and 0 answers",
        ),
    ],
)
def test_a_faulty_file_is_named_with_its_place(tmp_path, records, message):
    with pytest.raises(BnqaError, match=message):
        read_conversations(save(tmp_path, records))


@pytest.mark.parametrize(("asked", "answered"), [((1, 2), (2, 1)), ((None, None), (2, 1)), ((1, 1), (1, 1))])
def test_bcoqa_turns_out_of_order_are_not_paired_wrongly(tmp_path, asked, answered):
    questions = [{"question": "q", "turn_id": turn} for turn in asked]
    answers = [{"answer": "a", "turn_id": turn} for turn in answered]
    path = save(tmp_path, [{"id": "a", "story": "x", "questions": questions, "answers": answers}])
    with pytest.raises(BnqaError, match=r"record 1: turn_id . is out of place"):
        read_conversations(path)


def test_real_files(mirror):
    for name, turns in (("coqa-5", 75), ("coqa-wikipedia-in-quac-layout", 1626), ("quac-train-572", 4178)):
        conversations = read_conversations(mirror / "conversations" / f"{name}.json")
        assert sum(len(each.turns) for each in conversations) == turns
