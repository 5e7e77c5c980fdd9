import json
from pathlib import Path

import pandas as pd
import pytest
from helpers.chat_servers import scripted_server

from bnqa.files import write_jsonl
from bnqa.formats.benchmark import read_benchmark
from bnqa.formats.plain import read_objects
from bnqa.params.schema import Params
from bnqa.stages import build, collect, curate, generate, paths, questions

ASKED = {"question": "নীলখারি নদীর দৈর্ঘ্য কত কিলোমিটার?", "answer": "১৩৭"}


def ask_one_question(prompt):
    return json.dumps(ASKED) if "JSON" in prompt else "জানি না"


@pytest.mark.parametrize("sheet", ["review.xlsx", "review.csv"])
def test_decisions_in_an_exported_sheet_shape_the_benchmark(bnqa, sample, sheet):
    write_jsonl(Path("q.jsonl"), read_objects(sample / "questions.jsonl")[:4])
    assert bnqa("questions", "export", "--questions", "q.jsonl", "--out", sheet)[0] == 0
    table = pd.read_excel(sheet) if sheet.endswith("xlsx") else pd.read_csv(sheet)
    table["decision"] = ["Accept", "edit", "reject", ""]
    table.loc[1, "question"] = edited = f"আচ্ছা, {table.question[1]}"
    (table.to_excel if sheet.endswith("xlsx") else table.to_csv)(sheet, index=False)

    status, _, errors = bnqa("questions", "export", "--questions", "q.jsonl", "--out", sheet)
    assert (status, "decisions" in errors) == (1, True)
    assert (
        bnqa("build", "--passages", sample / "passages.jsonl", "--questions", sheet, "--out", "b.jsonl")[0]
        == 0
    )
    first, second = read_benchmark(Path("b.jsonl"))
    assert (len(first["answers"]), second["question"]) == (2, edited)
    reasons = [each["reason"] for each in read_objects(Path("b.rejects.jsonl"))]
    assert reasons == ["rejected_in_review", "not_reviewed"]
    assert json.loads(Path("b.audit.json").read_bytes())["build"]["kept"] == 2


def test_generated_questions_build_beside_imported_ones(bnqa, sample, empty_cache):
    passages = ("--passages", sample / "passages.jsonl")
    with scripted_server(ask_one_question) as server:
        chat = ("--base-url", server.url, "--model", "m")
        assert bnqa("questions", "generate", *passages, *chat, "--out", "g.jsonl")[0] == 0
    kept, rejects = (read_objects(Path(name)) for name in ("g.jsonl", "g.rejects.jsonl"))
    assert len(kept) + len(rejects) == len(read_objects(sample / "passages.jsonl"))
    write_jsonl(Path("q.jsonl"), read_objects(sample / "questions.jsonl")[-1:])
    sources = ("--questions", "g.jsonl", "--questions", "q.jsonl")
    assert bnqa("build", *passages, *sources, "--documents", 5, "--out", "b.jsonl")[0] == 0
    generated, imported = read_benchmark(Path("b.jsonl"))
    assert (generated["answer"], imported["context_length"]) == ("১৩৭", 5)


def test_a_failed_build_writes_nothing(bnqa, sample, tmp_path):
    sources = ("--passages", sample / "passages.jsonl", "--questions", sample / "questions.jsonl")
    status, _, errors = bnqa("build", *sources, "--documents", 0, "--out", "b.jsonl")
    assert (status, "`documents` is 0" in errors, list(tmp_path.iterdir())) == (1, True, [])


def test_the_stages_join_imported_generated_and_finished_questions(bnqa, sample, empty_cache):
    passages = sample / "passages.jsonl"
    for name, part in (("first.jsonl", slice(-2, -1)), ("second.jsonl", slice(-1, None))):
        write_jsonl(Path(name), read_objects(sample / "questions.jsonl")[part])
    bnqa("build", "--passages", passages, "--questions", "second.jsonl", "--seed", 7, "--out", "done.jsonl")
    with scripted_server(ask_one_question) as server:
        sources = {"new": {"path": "first.jsonl"}, "done": {"path": "done.jsonl", "as_is": True}}
        params = Params(
            collect={"passages": {"sample": {"path": str(passages)}}},
            questions={"sources": sources, "generators": {"model": {"chat": server.spec()}}},
        )
        collect.run(params, "sample")
        curate.run(params)
        generate.run(params, "model")
    for key in sources:
        questions.run(params, key)
    build.run(params)
    finished, *others = read_benchmark(paths.BENCHMARK)
    assert [finished] == read_benchmark(Path("done.jsonl"))
    assert [each["metadata"]["source_dataset"] for each in others] == ["new", "sample"]
    assert json.loads((paths.METRICS / "audit.json").read_bytes())["instances"] == 3


@pytest.mark.parametrize(
    ("out", "message"),
    [("q.jsonl", "also an input"), ("b.csv", ".jsonl"), ("b.jsonl.gz", ".jsonl"), (".", ".jsonl")],
)
def test_an_output_that_would_lose_an_input_or_belie_its_name_is_refused(bnqa, sample, out, message):
    write_jsonl(Path("q.jsonl"), asked := read_objects(sample / "questions.jsonl")[:1])
    status, _, errors = bnqa(
        "build", "--passages", sample / "passages.jsonl", "--questions", "q.jsonl", "--out", out
    )
    assert (status, message in errors, read_objects(Path("q.jsonl"))) == (1, True, asked)
