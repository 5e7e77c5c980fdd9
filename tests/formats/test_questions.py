import numpy as np
import pandas as pd
import pytest

from bnqa.errors import BnqaError
from bnqa.files import write_json
from bnqa.formats.passages import read_passages
from bnqa.formats.questions import read_questions

ASKED, CONTEXT, TITLE = "নীলখারি কত লম্বা?", "নীলখারি ১৩৭ কিলোমিটার লম্বা।", "নীলখারি নদী"
ANSWERS = ("১৩৭", "১৩৭ কিলোমিটার")
ROW = {"id": "q1", "question": ASKED, "answers": list(ANSWERS), "context": CONTEXT, "title": TITLE}
SQUAD = {"id": "q1", "question": ASKED, "answers": [{"text": each} for each in (*ANSWERS, ANSWERS[0])]}
RQA = {"question_id": "q1", "question_text": ASKED, "is_answerable": "1", "answers": {"answer_text": ANSWERS}}
LAYOUTS = {
    "squad": {"data": [{"title": "নীলখারি_নদী", "paragraphs": [{"context": CONTEXT, "qas": [SQUAD]}]}]},
    "banglarqa": {"data": [{"title": TITLE, "context": CONTEXT, "qas": [RQA]}]},
    "hugging_face": [ROW | {"answers": {"text": ANSWERS, "answer_start": [8, 8]}}],
    "bncontextqa": [
        ROW | {"documents": [{"title": TITLE, "content": CONTEXT}], "relevant_document_index": 0}
    ],
    "lost_in_the_middle": [ROW | {"ctxs": [{"title": TITLE, "text": CONTEXT, "isgold": True}]}],
}


def fields(path):
    [question] = read_questions(path)
    return {name: getattr(question, name) for name in ROW} | {"answers": list(question.answers)}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_question(tmp_path, layout):
    write_json(tmp_path / "q.json", LAYOUTS[layout])
    assert fields(tmp_path / "q.json") == ROW


def test_tables_as_people_save_them(tmp_path):
    table = pd.DataFrame([ROW])
    table.to_parquet(tmp_path / "q.parquet")
    table.to_csv(tmp_path / "pandas.csv")
    table.assign(answers="\n".join(ANSWERS)).to_excel(tmp_path / "q.xlsx", startrow=2)
    (tmp_path / "excel.CSV").write_text(
        "My questions\r\n\r\nID;Title;Passage;Question;Correct Answer\r\n"
        f'q1;{TITLE};{CONTEXT};{ASKED} ;"১৩৭\n১৩৭ কিলোমিটার"\r\n;;;;\r\n',
        encoding="utf-8-sig",
    )
    assert [fields(path) for path in tmp_path.iterdir()] == [ROW] * 4


def test_numbered_columns_hold_further_answers(tmp_path):
    text = f"id,title,context,question,Answer 1,answer_2\nq1,{TITLE},{CONTEXT},{ASKED},{','.join(ANSWERS)}\n"
    (tmp_path / "q.csv").write_text(text, encoding="utf-8")
    assert fields(tmp_path / "q.csv") == ROW


def test_an_unanswerable_question_is_read_without_answers(tmp_path):
    write_json(tmp_path / "q.json", {"data": [{"context": CONTEXT, "qas": [RQA | {"is_answerable": "0"}]}]})
    [question] = read_questions(tmp_path / "q.json", licence="CC0")
    assert (question.answers, question.source, question.licence) == ((), "q", "CC0")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("q.csv", "question,answer\na,b\n", "needs a header with these columns"),
        ("q.csv", "question,answer,context\n", "holds no questions"),
        ("q.csv", "question,answer,context,decision\na,b,c,maybe\n", "row 2: the decision is 'maybe'"),
        (
            "q.json",
            '{"data": [{"paragraphs": [{"qas": [{"question": "a"}]}]}]}',
            "record 1: not in the layout",
        ),
        (
            "q.csv",
            "question,answer,context\nKx?,XvKv,evsjv‡`‡ki ivRavbx XvKv| Avwg evsjvq Mvb MvB|\n",
            "Bijoy",
        ),
    ],
)
def test_a_faulty_file_is_explained(tmp_path, name, content, message):
    (tmp_path / name).write_text(content, encoding="utf-8")
    with pytest.raises(BnqaError, match=message):
        read_questions(tmp_path / name)


@pytest.mark.parametrize(
    "cell",
    [np.array(ANSWERS, dtype=object), {"text": np.array(ANSWERS), "answer_start": np.array([8, 8], "int32")}],
)
def test_answers_of_a_data_set_that_pandas_saved_as_csv(tmp_path, cell):
    pd.DataFrame([ROW | {"answers": cell}]).to_csv(tmp_path / "q.csv")
    assert fields(tmp_path / "q.csv") == ROW


def test_a_benchmark_passes_on_the_credit_that_its_documents_hide(tmp_path):
    credit = {"title": TITLE, "url": "https://wiki.example/1", "licence": "CC BY-SA 4.0"}
    hidden = {"documents": [{"content": CONTEXT}], "metadata": {"credits": [credit]}}
    write_json(tmp_path / "b.json", [LAYOUTS["bncontextqa"][0] | hidden])
    for read in (read_questions, read_passages):
        [record] = read(tmp_path / "b.json")
        assert {name: getattr(record, name) for name in credit} == credit


@pytest.mark.parametrize(
    "record", [ROW | {"context": [CONTEXT]}, LAYOUTS["bncontextqa"][0] | {"answers": [{"text": "১৩৭"}]}]
)
def test_a_list_or_object_is_not_taken_for_text(tmp_path, record):
    write_json(tmp_path / "q.json", [record])
    with pytest.raises(BnqaError, match="is a list or an object"):
        read_questions(tmp_path / "q.json")
