import json

import pytest
from helpers.conversations import recorded, sample_recording, save

from bnqa.conversations.segments import Story
from bnqa.conversations.translate_file import translate_conversation_file
from bnqa.formats.conversations import read_conversations
from bnqa.text.words import script_share


@pytest.fixture
def translated(sample, tmp_path):
    def of(name):
        records = json.loads((sample / name).read_bytes())["data"]
        titles = {
            record[key]: "শিরোনাম"
            for record in records
            for key in ("title", "section_title", "background")
            if key in record
        }
        pieces = {piece: "ভূমিকা" for text in titles for piece in Story.of(text).sentences()}
        spans = {}
        for record in records:  # The recording has no spans that stand for a yes or a no.
            for question in record.get("paragraphs", [{"qas": []}])[0]["qas"]:
                spans |= {answer["text"]: "অন্য কথা" for answer in question["answers"]}
        spec = recorded(tmp_path / "r.parquet", pieces | spans | sample_recording(sample, "careful"))
        translate_conversation_file(sample / name, tmp_path / name, spec, "bn")
        return json.loads((sample / name).read_bytes()), json.loads((tmp_path / name).read_bytes())

    return of


def shape(value):
    if isinstance(value, dict):
        return {key: shape(item) for key, item in value.items()}
    return [shape(item) for item in value] if isinstance(value, list) else type(value)


def test_coqa_keeps_its_layout_and_gets_new_offsets(translated):
    english, bangla = translated("coqa-dev.json")
    assert shape(bangla) == shape(english)
    for before, record in zip(english["data"], bangla["data"], strict=True):
        assert record["id"] == before["id"] and script_share(record["story"], "bn") > 0.95
        for answers in (record["answers"], *record["additional_answers"].values()):
            for answer in answers:
                if answer["span_start"] < 0:
                    assert answer["input_text"] == "অজানা"
                else:
                    assert (
                        record["story"][answer["span_start"] : answer["span_end"]]
                        == answer["span_text"]
                        != ""
                    )


def test_quac_answers_stay_spans_of_the_translated_story(translated, tmp_path):
    english, bangla = translated("quac-dev.json")
    assert shape(bangla) == shape(english)
    texts = []
    for record in bangla["data"]:
        (paragraph,) = record["paragraphs"]
        assert paragraph["context"].endswith(" CANNOTANSWER")
        for question in paragraph["qas"]:
            for answer in (*question["answers"], question["orig_answer"]):
                assert answer["text"] and paragraph["context"].startswith(
                    answer["text"], answer["answer_start"]
                )
                texts.append(answer["text"])
    assert (
        sum(not text.endswith("।") for text in texts) > len(texts) / 2
    )  # Most are narrower than a sentence.
    assert len(read_conversations(tmp_path / "quac-dev.json", "bn")) == 4


def test_bcoqa_lines_stay_lines(tmp_path):
    record = {
        "id": "a",
        "story": "Ann left.\nBob came.",
        "questions": [{"question": "Who?"}],
        "answers": [{"answer": "No."}],
    }
    (tmp_path / "in.jsonl").write_text(json.dumps(record) + "\n")
    spec = recorded(
        tmp_path / "r.parquet", {"Ann left.": "Ann ging.", "Bob came.": "Bob kam.", "Who?": "Wer?"}
    )
    translate_conversation_file(tmp_path / "in.jsonl", tmp_path / "out.jsonl", spec, "de")
    assert json.loads((tmp_path / "out.jsonl").read_text()) == {
        "id": "a",
        "story": "Ann ging.\nBob kam.",
        "questions": [{"question": "Wer?"}],
        "answers": [{"answer": "nein"}],
    }


def test_bcoqa_evidence_points_into_the_translated_story(tmp_path):
    answer = {"answer": "Bob", "evidence": "Bob came.", "evidence_start": 10, "evidence_end": 19}
    record = {"id": "a", "story": "Ann left. Bob came.", "questions": [{"question": "Who?"}]}
    texts = {"Ann left.": "Ann ist gegangen.", "Bob came.": "Bob kam.", "Who?": "Wer?", "Bob": "Bob"}
    path, out = save(tmp_path, [record | {"answers": [answer]}]), tmp_path / "out.jsonl"
    translate_conversation_file(path, out, recorded(tmp_path / "r.parquet", texts), "de")
    assert json.loads(out.read_bytes())["answers"] == [
        answer | {"evidence": "Bob kam.", "evidence_start": 18, "evidence_end": 26}
    ]
