import json
from pathlib import Path

import pytest

from bnqa.errors import BnqaError
from bnqa.formats.parallel import read_parallel
from bnqa.models.translators import candidate_translations, translate_texts
from bnqa.params.schema import Params
from bnqa.params.translator import SystemSpec
from bnqa.stages import recording

RECORDED = ("--system", "recorded", "--model", "data/recordings/mine.parquet")
SPEC = SystemSpec(name="recorded", model="data/recordings/mine.parquet")
PAIRS = [
    ("It is time.", "সম\u09df হল।"),
    ("Who came to the café?", "ক্যাফেতে কে এল?"),
    ("Rina came.", ""),
    ("Rina came.", "রিনা এল।"),
    ("Go. Now.", "এখনই যাও।"),
]


@pytest.fixture(autouse=True)
def recorded(bnqa):
    for name, lines in zip(("mine.en", "mine.bn"), zip(*PAIRS, strict=True), strict=True):
        Path(name).write_text("\n".join(lines) + "\n")
    recording.run(Params(recordings={"mine": {"source": "mine.en", "translation": "mine.bn"}}), "mine")


def test_a_recording_is_looked_up_whole_and_then_by_sentence():
    texts = ["Go.  Now. ", "Who came to the cafe\u0301?\nRina\u00a0came."]
    assert translate_texts(SPEC, texts) == ["এখনই যাও।", "ক্যাফেতে কে এল?\nরিনা এল।"]


def test_the_recorded_file_itself_gets_its_own_lines():
    sources, translations = read_parallel(Path("mine.en"), Path("mine.bn"))
    assert translate_texts(SPEC, sources) == translations


def test_a_text_that_was_not_recorded_is_an_error_but_merely_no_candidate():
    texts = ["Rina came.", "Rina came. She left."]
    assert candidate_translations(SPEC, texts, "bn", 3) == [["রিনা এল।"], []]
    with pytest.raises(BnqaError, match=r"mine\.parquet: no recorded translation for 1 .*She left"):
        translate_texts(SPEC, texts)


def test_a_spreadsheet_serves_as_a_recording():
    Path("mine.csv").write_text("English;Bangla\r\nRina came.;রিনা এল।\r\n", encoding="utf-8-sig")
    assert translate_texts(SystemSpec(name="recorded", model="mine.csv"), ["Rina came."]) == ["রিনা এল।"]


def test_unequal_files_are_refused_with_both_counts():
    Path("short.bn").write_text("এক\u2028দুই\n")
    with pytest.raises(BnqaError, match=r"has 5 lines and short\.bn has 1"):
        read_parallel(Path("mine.en"), Path("short.bn"))


def test_plain_text_goes_line_for_line_and_comes_out_normalized(bnqa):
    Path("in.txt").write_bytes("\ufeffIt is time.\r\n\r\n  \r\nRina came.\u2028It is time.".encode())
    assert bnqa("translate", "in.txt", *RECORDED, "--out", "out.txt")[0] == 0
    assert Path("out.txt").read_text() == "সময\u09bc হল।\n\n\nরিনা এল। সময\u09bc হল।\n"


def test_a_conversation_file_keeps_its_layout(bnqa):
    conversation = {
        "id": "a",
        "story": "Rina came.",
        "questions": [{"turn_id": 1, "input_text": "Who came to the café?"}],
        "answers": [{"turn_id": 1, "input_text": "unknown", "span_start": -1, "span_end": -1}],
    }
    Path("in.JSON").write_text(json.dumps({"data": [conversation]}))
    assert bnqa("translate", "in.JSON", *RECORDED, "--out", "out.json")[0] == 0
    (written,) = json.loads(Path("out.json").read_text())["data"]
    assert (written["story"], written["questions"][0]["input_text"]) == ("রিনা এল।", "ক্যাফেতে কে এল?")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--system", "t5-small", "--out", "out.txt"), "cannot write Bangla"),
        (("--system", "google", "--out", "out.txt"), "Use one of"),
        (("--system", "recorded", "--model", "none.csv", "--out", "out.txt"), "no such recording"),
        ((*RECORDED, "--out", "mine.en"), "is also an input"),
        ((*RECORDED, "--out", RECORDED[-1]), "is also an input"),
    ],
)
def test_a_mistake_gets_a_message_and_writes_nothing(bnqa, options, message):
    status, _, errors = bnqa("translate", "mine.en", *options)
    assert status == 1 and message in errors
    assert not Path("out.txt").exists() and Path("mine.en").read_text().startswith("It is time.")
