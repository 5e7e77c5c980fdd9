import openpyxl
import pandas as pd
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from bnqa.errors import BnqaError
from bnqa.formats.tables import read_table, write_sheet

COLUMNS = {"question": (), "answer": ("correct_answer",)}


@pytest.mark.parametrize(
    "text",
    [
        'question,answer\n"কে, কবে?",007\nকী?,NA\n',
        "\ufeffQuestion;Correct Answer\r\nকে, কবে?;007\r\n;\r\n\r\nকী?;NA\r\n",
        "Our questions, 2026\n\nnote\tANSWER\tquestion\n\t007\tকে, কবে?\nx\tNA\tকী?",
        "sep=;\nquestion;answer;;\nকে, কবে?;007;;\nকী?;NA;;\n",
    ],
)
def test_a_table_as_people_save_it(text, tmp_path):
    (tmp_path / "a.csv").write_bytes(text.encode())
    assert read_table(tmp_path / "a.csv", COLUMNS).to_numpy().tolist() == [["কে, কবে?", "007"], ["কী?", "NA"]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("question,reply\nকে?,সে\n", "answer or correct_answer. It starts with: question, reply"),
        ("question,answer\nকে?,সে\nকে, কবে?,সে\n", "row 3: 3 cells under a header of 2"),
        ('question,answer\nকে?,"সে\nকী?,তা\n', "row 2: a quote opens a cell and is never closed"),
        ("", "It starts with: nothing"),
    ],
)
def test_a_bad_table_names_the_cause(text, message, tmp_path):
    (tmp_path / "a.csv").write_text(text)
    with pytest.raises(BnqaError, match=message):
        read_table(tmp_path / "a.csv", COLUMNS)


@given(st.text("ক=+-@'\",;\n\t1 "))
def test_csv_gives_back_any_text_and_holds_no_formula(tmp_path_factory, text):
    path = tmp_path_factory.getbasetemp() / "sheet.csv"
    write_sheet(path, pd.DataFrame({"question": ["কে?"], "answer": [text]}))
    assert read_table(path, COLUMNS)["answer"].tolist() == [text]
    assert not pd.read_csv(path, dtype=str, keep_default_na=False)["answer"][0].startswith(tuple("=+-@"))


def test_excel_holds_a_formula_as_text(tmp_path):
    write_sheet(tmp_path / "a.xlsx", pd.DataFrame({"question": ["=SUM(A1)"], "answer": ["007"]}))
    assert openpyxl.load_workbook(tmp_path / "a.xlsx").active["A2"].data_type == "s"
    assert read_table(tmp_path / "a.xlsx", COLUMNS).to_numpy().tolist() == [["=SUM(A1)", "007"]]


@pytest.mark.parametrize("name", ["a.tsv", "a.xlsx"])
@settings(max_examples=25)
@example(texts=["a\n\tb"])
@given(st.lists(st.lists(st.sampled_from([*"ক='\"\t\n\v ", "_x000B_", "#N/A"])).map("".join), max_size=9))
def test_the_other_sheets_give_back_any_text(tmp_path_factory, name, texts):
    path = tmp_path_factory.getbasetemp() / name
    write_sheet(path, pd.DataFrame({"question": "কে?", "answer": texts}))
    assert read_table(path, COLUMNS)["answer"].tolist() == texts


def test_a_second_sheet_or_column_is_not_passed_over(tmp_path):
    def workbook(*sheets):
        with pd.ExcelWriter(tmp_path / "a.xlsx") as writer:
            for number, rows in enumerate(sheets):
                pd.DataFrame(rows, columns=list(COLUMNS)).to_excel(writer, sheet_name=str(number))
        return tmp_path / "a.xlsx"

    assert len(read_table(workbook([], [["Who?", "Ann"]]), COLUMNS)) == 1
    with pytest.raises(BnqaError, match="2 sheets have these columns"):
        read_table(workbook([["Why?", "Rain"]], [["Who?", "Ann"]]), COLUMNS)
    (tmp_path / "a.csv").write_text("question,answer,Answer\nWho?,Ann,Bob\n")
    with pytest.raises(BnqaError, match="two columns are named answer"):
        read_table(tmp_path / "a.csv", COLUMNS)
