"""Every reader gives the clean file's result for the same file as Windows and spreadsheets save it."""

import json

import pandas as pd
import pytest
from helpers.conversations import QUAC, coqa

from bnqa.errors import BnqaError
from bnqa.formats.benchmark import read_benchmark
from bnqa.formats.conversations import read_conversations
from bnqa.formats.pairs import read_pairs
from bnqa.formats.parallel import read_parallel
from bnqa.formats.passages import read_passages
from bnqa.formats.predictions import read_predictions
from bnqa.formats.questions import read_questions
from bnqa.formats.ratings import read_ratings

READERS = {
    "questions.csv": read_questions,
    "passages.csv": lambda path: list(read_passages(path)),
    "ratings.csv": lambda path: read_ratings(path).to_dict("records"),
    "pairs.csv": lambda path: read_pairs(path).to_dict("records"),
    "predictions.csv": read_predictions,
    "conversations.jsonl": read_conversations,
    "benchmark.jsonl": read_benchmark,
    "parallel.txt": lambda path: read_parallel(path, path),
}
TABLE = pd.DataFrame(
    {
        "id": ["a", "b"],
        "turn_id": [1, 2],
        "question": ["কে, কবে?", "কী?"],
        "answer": ["007", "NA"],
        "context": ['সে বলল, "যাও"।', "এক;\nদুই"],
        "source": ["Who?", "What?"],
        "translation": ["কে?", "কী?"],
        "rating": [70.5, 90],
    }
)
INSTANCE = {"question": "কে?", "answer": "সে", "documents": [{"content": "সে"}], "relevant_document_index": 0}
RECORDS = {"conversations.jsonl": [QUAC, coqa("a")], "benchmark.jsonl": [INSTANCE] * 2}
SAVED = {
    "notepad": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "old_mac": lambda text: text.replace("\n", "\r"),
    "no_last_line_end": lambda text: text.removesuffix("\n"),
}
EXPORTED = {
    "semicolons": lambda path: TABLE.to_csv(path, sep=";", decimal=","),
    "tabs": lambda path: TABLE.rename(columns=str.upper).to_csv(path, sep="\t"),
    "title_and_gaps": lambda path: path.write_text(f"Round 1,,\n\n{TABLE.to_csv()},,,\n\n", "utf-8"),
    "excel": lambda path: TABLE.iloc[:, ::-1].to_excel(path, startrow=2, startcol=1),
}


def clean_file(folder, name):
    lines = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in RECORDS.get(name, []))
    text = TABLE.to_csv(index=False) if name.endswith(".csv") else lines or "এক\n\nদুই\n"
    (folder / name).write_bytes(text.encode())
    return folder / name, text, READERS[name](folder / name)


@pytest.mark.parametrize("way", SAVED)
@pytest.mark.parametrize("name", READERS)
def test_text_files(tmp_path, name, way):
    path, text, expected = clean_file(tmp_path, name)
    path.write_bytes(SAVED[way](text).encode())
    assert READERS[name](path) == expected


@pytest.mark.parametrize("way", EXPORTED)
@pytest.mark.parametrize("name", [name for name in READERS if name.endswith(".csv")])
def test_spreadsheets(tmp_path, name, way):
    path, _, expected = clean_file(tmp_path, name)
    EXPORTED[way](path := path.with_suffix(".xlsx") if way == "excel" else path)
    assert READERS[name](path) == expected


@pytest.mark.parametrize("name", READERS)
def test_another_encoding_is_named(tmp_path, name):
    path, text, _ = clean_file(tmp_path, name)
    path.write_text(text, "utf-16")
    with pytest.raises(BnqaError, match=rf"{name}, line 1: not UTF-8 text\. Save"):
        READERS[name](path)
