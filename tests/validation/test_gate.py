import copy
import gzip
import json
from pathlib import Path

import pandas as pd
import pytest

from bnqa.errors import BnqaError
from bnqa.files import project_file, write_jsonl, write_parquet
from bnqa.validation.gate import validate

UNNORMALIZED = "সম\u09df"


def instance(name):
    documents = [
        {"title": "নদী", "content": f"নদীটি {number} মাইল লম্বা।", "source": ""} for number in range(29)
    ]
    documents.insert(4, {"title": "দুর্গ", "content": "দুর্গটি নীলপুরে অবস্থিত।", "source": ""})
    return {
        "id": name,
        "question": "দুর্গটি কোথায়?",
        "language": "bn",
        "documents": documents,
        "answer": "নীলপুর",
        "answers": ["নীলপুর", "১৯৭১"],
        "relevant_document_index": 4,
        "context_length": 30,
    }


def conversation(name, story, split):
    return {
        "id": name,
        "split": split,
        "story": story,
        "questions": [{"turn_id": 1, "question": "কে?"}, {"turn_id": 2, "question": "কবে?"}],
        "answers": [{"turn_id": 1, "answer": "মিতা"}, {"turn_id": 2, "answer": "কাল"}],
    }


VALID = {
    "passages": [{"id": "a", "title": "নদী", "text": "এক নদী।"}, {"id": "b", "title": "", "text": "দুই নদী।"}],
    "benchmark": [instance("a"), instance("b")],
    "translations": [{"id": name, "source": "River", "translation": "নদী"} for name in "ab"],
    "scores": [{"id": name, "translation": "নদী", "score": 0.5, "flags": []} for name in "ab"],
    "splits": [conversation("a", "এক গল্প।", "train"), conversation("b", "দুই গল্প।", "test")],
}


def put(*path):
    def change(row):
        *keys, last, value = path
        for key in keys:
            row = row[key]
        row[last] = value

    return change


def drop_document(row):
    row["documents"].pop()
    row["context_length"] = 29


# Each spoils the second row, in a way that breaks just the expectation with these words.
FAULTS = [
    *((kind, "No id is repeated", put("id", "a")) for kind in VALID),
    ("passages", "has an id and a text", put("text", " ")),
    ("passages", "No passage is repeated", put("text", "এক  নদী।")),
    ("passages", "normalized", put("title", UNNORMALIZED)),
    ("passages", "Bijoy", put("text", "Avwg evsjvq Mvb MvB| evsjv‡`‡ki ivRavbx XvKv|")),
    ("benchmark", "non-empty strings", put("documents", 7, "not an object")),
    ("benchmark", "expected number of documents", drop_document),
    ("benchmark", "context_length equals", put("context_length", 20)),
    ("benchmark", "is in range", put("relevant_document_index", 30)),
    ("benchmark", "is in range", put("relevant_document_index", -1)),
    ("benchmark", "gold document holds", put("answer", "লালপুর")),
    ("benchmark", "No distractor", put("documents", 0, "content", "সে নীলপুরের লোক।")),
    ("benchmark", "No distractor", put("documents", 0, "title", "1971")),
    ("benchmark", "No document is repeated", put("documents", 0, "content", "নদীটি 1 মাইল লম্বা।")),
    ("benchmark", "normalized", put("documents", 9, "title", UNNORMALIZED)),
    ("translations", "has an id, a source", put("translation", None)),
    ("translations", "normalized", put("translation", UNNORMALIZED)),
    ("scores", "a number as its score", put("score", "high")),
    ("scores", "from -1 to 1", put("score", 1.2)),
    ("scores", "normalized", put("translation", UNNORMALIZED)),
    ("splits", "no text is empty", put("answers", 0, "answer", "")),
    ("splits", "no gap", put("answers", 1, "turn_id", 3)),
    ("splits", "two splits", put("story", "এক গল্প।")),
    ("splits", "normalized", put("questions", 1, "question", UNNORMALIZED)),
]


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def descriptions(kind):
    suite = json.loads((project_file("expectations") / f"{kind}.json").read_text())
    return [expectation["description"] for expectation in suite["expectations"]]


def failures(kind, rows):
    with pytest.raises(BnqaError) as caught:
        validate(kind, rows, "file")
    return str(caught.value).split("\n")[1:-1]


@pytest.mark.parametrize("kind", VALID)
def test_valid_rows_meet_the_whole_suite(kind):
    assert validate(kind, VALID[kind], "file") == len(descriptions(kind))


@pytest.mark.parametrize("kind", VALID)
def test_empty_file_fails(kind):
    assert failures(kind, []) == ["  - The file has at least one row."]


@pytest.mark.parametrize(("kind", "words", "spoil"), FAULTS)
def test_fault_breaks_its_expectation_and_names_the_row(kind, words, spoil):
    rows = copy.deepcopy(VALID[kind])
    spoil(rows[1])
    (failure,) = failures(kind, rows)
    assert words in failure
    assert f"2 ({rows[1]['id']})" in failure


@pytest.mark.parametrize("kind", VALID)
def test_every_expectation_has_a_fault_above(kind):
    tried = ["at least one row", *(words for other, words, _ in FAULTS if other == kind)]
    assert [rule for rule in descriptions(kind) if not any(words in rule for words in tried)] == []


@pytest.mark.parametrize("kind", VALID)
def test_check_finds_the_kind(kind, bnqa):
    write_jsonl(Path("rows.jsonl"), VALID[kind])
    write_parquet(Path("rows.parquet"), pd.DataFrame(VALID[kind]))
    for name in ("rows.jsonl", "rows.parquet"):
        status, output, _ = bnqa("check", name)
        assert (status, f"the {kind} suite" in output) == (0, True)


def test_check_leaves_data_docs_that_run_no_text_of_the_file_and_report_to_nobody(bnqa):
    write_jsonl(Path("rows.jsonl"), [{"id": "<script>alert(1)</script>", "text": "<b>নদী"}] * 2)
    status, _, errors = bnqa("check", "rows.jsonl")
    index = Path(errors.split("Data Docs: ")[1].strip())
    pages = "".join(page.read_text() for page in index.parent.rglob("*.html"))
    assert (status, index.exists()) == (1, True)
    assert "No id is repeated" in pages
    assert "alert(1)" not in pages
    assert "web-assets" not in pages


def test_check_compares_a_split_with_those_beside_it(bnqa):
    write_jsonl(Path("train.jsonl"), [conversation("a", "এক গল্প।", "train")])
    write_jsonl(Path("test.jsonl"), [conversation("b", "এক গল্প।", "train")])
    for target in ("train.jsonl", "."):
        status, _, errors = bnqa("check", target)
        assert (status, "two splits" in errors) == (1, True)


def test_check_takes_a_compressed_copy_for_the_same_split_and_ignores_dvc_files(bnqa):
    write_jsonl(Path("train.jsonl"), [conversation("a", "এক গল্প।", "train")])
    Path("train.jsonl.gz").write_bytes(gzip.compress(Path("train.jsonl").read_bytes()))
    Path("test.jsonl.dvc").write_text("outs:\n- path: test.jsonl\n")
    assert bnqa("check", "train.jsonl")[0] == 0
