import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bnqa.errors import BnqaError
from bnqa.formats.ratings import COLUMNS, read_ratings
from bnqa.formats.tables import write_sheet


def read(folder, text, name="ratings.csv"):
    (folder / name).write_text(text, encoding="utf-8")
    return read_ratings(folder / name)


def test_wmt_lists_become_one_row_a_rater(tmp_path):
    text = "index\toriginal\ttranslation\tscores\tmean\n7\tWhy, then?\tকেন?\t[90, 61]\t75.5\n"
    ratings = read(tmp_path, text, "wmt.tsv")
    assert list(ratings) == COLUMNS
    assert ratings.to_numpy().tolist() == [
        ["7", "Why, then?", "কেন?", "1", 90, "", 1, False],
        ["7", "Why, then?", "কেন?", "2", 61, "", 1, False],
    ]


def test_a_spreadsheet_as_people_save_it(tmp_path, capsys):
    text = (
        "\ufeffRound one\r\nSource;Translation;Score;Rating\r\na;ক;0.9;৮৫\r\n\r\nb;খ;0.2;\r\na;ক;0.9;70,5\r\n"
    )
    ratings = read(tmp_path, text)
    assert ratings[["id", "rater", "rating"]].to_numpy().tolist() == [["1", "1", 85], ["1", "2", 70.5]]
    assert "left out 1 of 3 rows" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("cells", "weights"),
    [
        (["1,528", "2,5"], [1.528, 2.5]),
        (["1.528,5", "1 528,5"], [1528.5] * 2),
        (["1,528.5", ""], [1528.5, 1]),
    ],
)
def test_weights_in_a_spreadsheets_number_format(tmp_path, cells, weights):
    rows = "".join(f"a;b;50;{cell}\n" for cell in cells)
    assert read(tmp_path, f"source;translation;rating;weight\n{rows}")["weight"].tolist() == weights


def test_numbered_ratings_a_totals_row_and_a_name_in_another_case(tmp_path):
    text = "source,translation,rater,rating 1,rating 2\na,ক,Mita,80,60\nb,খ, mita ,৯০,\nTotal,,,170,60\n"
    assert read(tmp_path, text)[["rater", "rating"]].to_numpy().tolist() == [
        ["Mita", 80],
        ["Mita", 60],
        ["Mita", 90],
    ]


def test_json_lines_keep_every_optional_field(tmp_path):
    line = (
        '{"id": 0, "source": "a", "translation": "", "rater": "x", "rating": 0,'
        ' "kind": "Answer", "weight": 2.5, "repaired": true}'
    )
    assert read(tmp_path, line, "r.jsonl").to_numpy().tolist() == [
        ["0", "a", "", "x", 0, "answer", 2.5, True]
    ]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("a,b,101,,", "row 2: the rating is '101'"),
        ("a,b,good,,", "row 2: the rating is 'good'"),
        ("a,b,nan,,", "row 2: the rating is 'nan'"),
        ("a,b,50,-1,", "row 2: the weight"),
        ('a,b,50,7,\nc,d,50,"1,528",', "row 3: the comma in the weight 1,528 could mark"),
        ("a,b,50,1,maybe", "row 2: repaired"),
        ("a,Avgvi †mvbvi evsjv,50,,", "row 2: .* Bijoy"),
        (",,50,,", "row 2: has a rating, but no source"),
        ("a,b,,,", "holds no ratings"),
        ("a,b,5,,\n" * 20, "Rescale"),
    ],
)
def test_bad_ratings_are_named(tmp_path, rows, message):
    with pytest.raises(BnqaError, match=message):
        read(tmp_path, "source,translation,rating,weight,repaired\n" + rows)


@settings(max_examples=30)
@given(
    st.lists(
        st.tuples(st.text('aক ,;"=\n').filter(str.strip), st.text("bখ\t'"), st.integers(11, 100)),
        min_size=1,
        max_size=5,
    )
)
def test_what_is_written_is_read(tmp_path_factory, rows):
    path = tmp_path_factory.getbasetemp() / "written-ratings.csv"
    write_sheet(path, pd.DataFrame(rows, columns=["source", "translation", "rating"]))
    assert list(read_ratings(path)[["source", "translation", "rating"]].itertuples(index=False)) == rows


@pytest.mark.parametrize(("name", "count"), [("wmt23-en-hi-dev.tsv", 4000), ("wmt21-hi-bn.csv", 4512)])
def test_published_files(mirror, name, count):
    assert len(read_ratings(mirror / "ratings" / name)) == count
