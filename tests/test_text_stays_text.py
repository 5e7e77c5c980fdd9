"""Markup, formulas and slots in users' text, in the sheets that we write and the prompts that we send."""

import csv
from pathlib import Path

import openpyxl
import pytest
from helpers.chat_servers import scripted_server
from helpers.tiny_labse import make_labse

from bnqa.conversations.baselines.untrained import zero_shot
from bnqa.conversations.rewrite import rewrite_spans
from bnqa.conversations.segments import segment
from bnqa.errors import BnqaError
from bnqa.files import write_jsonl
from bnqa.formats.conversations import Answer, Conversation, Turn
from bnqa.formats.pairs import read_pairs
from bnqa.formats.questions import read_questions
from bnqa.formats.tables import read_table
from bnqa.long_context.generate import generate
from bnqa.long_context.prompts import question_prompt
from bnqa.models.translators import translate_texts
from bnqa.params.benchmark import Generator
from bnqa.params.passages import Curate
from bnqa.params.reading import Reader
from bnqa.params.translator import SystemSpec
from bnqa.records import Passage

TEXTS = ["=SUM(A1)", "+1+1", "-1+1", "@SUM(A1)", "'=SUM(A1)", "<script>alert(1)</script>", "{question}"]
TEXT = "=SUM(A1) <script> {question} {documents} {language} {span} {0} %s \\1 end"
TALK = Conversation("a", TEXT, (Turn(1, TEXT, (Answer(TEXT, (0, len(TEXT)), "span"),)),))


def formulas(path):
    """The cells that a spreadsheet would run."""
    if path.suffix == ".xlsx":
        return [cell for row in openpyxl.load_workbook(path).active for cell in row if cell.data_type == "f"]
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = csv.reader(file, delimiter="\t" if path.suffix == ".tsv" else ",")
        return [cell for row in rows for cell in row if cell.startswith(tuple(TEXTS[:4]))]


@pytest.mark.parametrize("name", ["review.csv", "review.tsv", "review.xlsx"])
def test_the_review_sheet(bnqa, name):
    fields = ("id", "question", "answer", "context", "title")
    write_jsonl(Path("q.jsonl"), [dict.fromkeys(fields, text) for text in TEXTS])
    assert bnqa("questions", "export", "--questions", "q.jsonl", "--out", name)[0] == 0
    assert formulas(Path(name)) == []
    back = [
        {each.id, each.question, *each.answers, each.context, each.title}
        for each in read_questions(Path(name))
    ]
    assert back == [{text} for text in TEXTS]


def test_the_sheet_to_rate(bnqa, tmp_path):
    Path("a.txt").write_text("\n".join(TEXTS))
    options = ["--draw", 20, "--model", make_labse(tmp_path / "labse"), "--language", "en"]
    for name in ("sample.csv", "sample.xlsx"):
        assert bnqa("calibrate", "a.txt", "a.txt", *options, "--out", name)[0] == 0
        assert formulas(Path(name)) == []
        assert sorted(read_pairs(Path(name))["translation"]) == sorted(TEXTS)


def test_the_comparisons_sheets(bnqa):
    Path("a").write_text("\n".join(TEXTS))
    Path("b").write_text("\n".join(TEXTS[1:] + TEXTS[:1]))
    options = ["--source", "a", "--reference", "a", "--language", "en", "--out", "C.json"]
    assert bnqa("compare", *options, "--system", "@SUM(A1)=a", "+1+1=b")[0] == 0
    assert [formulas(path) for path in Path().glob("*.csv")] == [[]] * 4
    assert set(read_table(Path("C.differences.csv"), {"source": ()})["source"]) == set(TEXTS)


@pytest.mark.parametrize(
    ("ask", "times"),
    [
        (lambda chat: translate_texts(SystemSpec(name="chat", chat=chat), [TEXT]), 1),
        (lambda chat: rewrite_spans(segment([TALK]), [TALK], chat), 3),
        (lambda chat: zero_shot(chat, [TALK], "en"), 2),
    ],
    ids=["translating", "rewriting", "answering"],
)
def test_what_a_chat_model_is_sent(empty_cache, ask, times):
    with scripted_server(lambda prompt: "end") as server:
        ask(server.spec())
    assert [prompt.count(TEXT) for prompt in server.prompts] == [times]


def test_a_passage_to_write_questions_about(empty_cache):
    text = TEXT.replace("\\", "")  # It is sent as a JSON string.
    with scripted_server(lambda prompt: "none") as server, pytest.raises(BnqaError, match="No generated"):
        generate([Passage("a", text, "Title")], Generator(chat=server.spec()), Curate(), "en", 1)
    assert text in server.prompts[0]


def test_a_readers_prompt():
    prompt = question_prompt(Reader(baseline="keyword"), TEXT, [{"title": TEXT, "content": TEXT}], "bn")
    assert prompt.count(TEXT) == 3
