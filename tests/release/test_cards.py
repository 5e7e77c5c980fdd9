"""Both datasets as their stages write them, loaded with the real pandas and `datasets`."""

import json
import re
import shutil

import pandas as pd
import pytest
from helpers.chat_servers import scripted_server
from helpers.conversations import coqa, recorded, save

from bnqa.conversations import method
from bnqa.conversations.splits import SPLITS
from bnqa.files import write_jsonl
from bnqa.params.schema import Params
from bnqa.stages import (
    build,
    collect,
    curate,
    estimate,
    generate,
    import_conversations,
    paths,
    questions,
    repair,
    segment,
    translate,
)
from bnqa.stages import filter as filter_stage
from bnqa.translation import quality

DATE = "1971-03-26"


@pytest.fixture
def load(tmp_path, monkeypatch, empty_cache):
    datasets = pytest.importorskip("datasets")
    monkeypatch.setattr(datasets.config, "HF_HUB_OFFLINE", True)  # Or it reports each load.
    monkeypatch.chdir(tmp_path)
    return lambda path, **files: datasets.load_dataset(str(path), cache_dir=tmp_path / "loaded", **files)


def lines(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def make_splits(folder, monkeypatch):
    """Ids that look like numbers, answers that look like dates, and more references only outside training."""
    stories = {f"{at:03}": f"The mill {'abcdefghij'[at] * 5} opened." for at in range(10)}
    records = [coqa(name, story, turns=1) for name, story in stories.items()]
    for at, record in enumerate(records):
        record["answers"][0]["input_text"] = DATE
        record |= {"additional_answers": {"0": record["answers"]}} if at >= 4 else {"source": "race"}
    files = {"train": save(folder, records[:4], "train.json"), "dev": save(folder, records[4:], "dev.json")}
    texts = {story: f"কারখানা {'ক' * at} চালু হয়।" for at, story in enumerate(stories.values(), 1)}
    params = Params(
        conversations={"sources": {role: {"path": str(path), "role": role} for role, path in files.items()}},
        translate={"system": recorded(folder / "a.parquet", texts | {"Question 1?": "কবে?", DATE: DATE})},
        estimate={"checks": False},
        repair={"enabled": False},
    )
    monkeypatch.setattr(quality, "score_pairs", lambda _, pairs: [1.0] * len(pairs))
    monkeypatch.setattr(method, "scorer_signature", lambda _: "constant")
    for key in files:
        import_conversations.run(params, key)
    for stage in (segment, translate, estimate, repair, filter_stage):
        stage.run(params)


@pytest.mark.slow
def test_splits_load_as_they_were_written(load, tmp_path, monkeypatch):
    make_splits(tmp_path, monkeypatch)
    folder = load(paths.SPLITS.absolute())
    by_file = load("json", data_files={split: str(paths.SPLITS / f"{split}.jsonl") for split in SPLITS})
    for split in SPLITS:
        file = paths.SPLITS / f"{split}.jsonl"
        written, copy = lines(file), file.with_suffix(".parquet")
        assert written[0]["id"].startswith("00") and written[0]["answers"][0]["answer"] == DATE
        assert folder[split].to_list() == written
        assert load("parquet", data_files=str(copy))["train"].to_list() == written
        assert pd.read_json(file, lines=True, dtype=False).to_dict("records") == written
        assert (
            list(pd.read_parquet(copy)["id"])
            == list(by_file[split]["id"])
            == [each["id"] for each in written]
        )
    card = (paths.SPLITS / "README.md").read_text()
    assert "**Non-commercial use only**, because of train, race" in card
    assert "dev (licence unknown)" in card and str(tmp_path) not in card


def make_benchmark(sample, **sources):
    params = Params(
        collect={"passages": {"wiki": {"path": str(sample / "passages.jsonl"), "credit": "Its editors"}}},
        questions=sources,
        build={"documents": 5},
    )
    collect.run(params, "wiki")
    curate.run(params)
    for key in params.questions.sources:
        questions.run(params, key)
    for key in params.questions.generators:
        generate.run(params, key)
    build.run(params)
    return (paths.LONG_CONTEXT / "README.md").read_text()


@pytest.mark.slow
def test_a_benchmark_loads_and_carries_its_terms(load, sample, tmp_path):
    numbered = [
        each | {"id": f"{at:03}", "licence": ""} for at, each in enumerate(lines(sample / "questions.jsonl"))
    ]
    write_jsonl(tmp_path / "asked.jsonl", numbered[:6])
    card = make_benchmark(sample, sources={"asked": {"path": "asked.jsonl", "licence": "CC BY-NC-SA 4.0"}})
    assert "**Non-commercial use only**, because of asked (CC BY-NC-SA 4.0)" in card
    assert "| asked | 6 |" in card and "Its editors" in card and "| Instances | 6 |" in card

    def shown(instances):
        return [{key: value for key, value in each.items() if key != "metadata"} for each in instances]

    written = lines(paths.BENCHMARK)
    assert shown(load(paths.LONG_CONTEXT.absolute())["test"]) == shown(written)
    assert shown(load("json", data_files=str(paths.BENCHMARK))["train"]) == shown(written)
    assert pd.read_parquet(paths.BENCHMARK.with_suffix(".parquet"))["id"][0] == "000"

    odd = [
        each | {"metadata": {"passage_id": 7, "note": [at]}, "extra": at} for at, each in enumerate(written)
    ]
    write_jsonl(tmp_path / "finished.jsonl", odd)
    shutil.rmtree(tmp_path / "loaded")
    card = make_benchmark(sample, sources={"theirs": {"path": "finished.jsonl", "as_is": True}})
    assert "theirs (licence unknown)" in card and "6 instances were imported" in card
    assert load(paths.LONG_CONTEXT.absolute())["test"][0]["metadata"]["passage_id"] == "7"


@pytest.mark.slow
def test_passages_and_questions_under_one_key_keep_their_own_credits(sample, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    card = make_benchmark(sample, sources={"wiki": {"path": str(sample / "questions.jsonl"), "credit": "Us"}})
    assert "| wiki | 44 | 44 | Us |" in card
    assert re.search(r"\| wiki \| 0 \| \d+ \| Its editors \|", card)


@pytest.mark.slow
def test_a_question_writers_terms_reach_the_card(sample, tmp_path, monkeypatch, empty_cache):
    monkeypatch.chdir(tmp_path)
    known = lines(sample / "questions.jsonl")

    def script(prompt):
        each = next((each for each in known if each["answers"][0] in prompt and "JSON" in prompt), None)
        return json.dumps({"question": each["question"], "answer": each["answers"][0]}) if each else "জানি না"

    with scripted_server(script) as server:
        card = make_benchmark(
            sample, generators={"g": {"chat": server.spec(model="gemma-3-12b"), "passages": 60}}
        )
    assert "gemma-3-12b (Gemma Terms of Use) may add" in card and "Writing questions (g)" in card
