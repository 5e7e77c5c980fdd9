import json
from pathlib import Path

import pandas as pd
import pytest
from helpers.chat_servers import scripted_server

from bnqa.errors import BnqaError
from bnqa.stages.__main__ import run_stage

BANGLA = {
    "The river is wide.": "নদীটি অনেক চওড়া।",
    "It rained all night.": "সারা রাত বৃষ্টি হয়েছে।",
    "She sold the boat.": "সে নৌকাটি বেচে দিল।",
    "The market is closed.": "বাজারটি এখন বন্ধ।",
}
PAIR = {"path": "text", "source": "en", "reference": "bn"}


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch, empty_cache):
    monkeypatch.chdir(tmp_path)
    Path("text").mkdir()
    Path("text/en").write_text("\n".join(BANGLA), encoding="utf-8")
    Path("text/bn").write_text("\n".join(BANGLA.values()), encoding="utf-8")


def run_branch(compare, **params):
    Path("params.yaml").write_text(json.dumps({"compare": compare, **params}))
    keys = {
        "recording": params.get("recordings", {}),
        "test_set": compare["test_sets"],
        "translate_tests": compare["systems"],
    }
    for stage in keys:
        for key in keys[stage]:
            run_stage(stage, key)
    run_stage("compare")
    return json.loads(Path("data/comparison/results/comparison.json").read_bytes())


def test_the_stages_give_what_the_command_gives_on_the_sample(sample, bnqa):
    folder, names = sample / "translations", ("careful", "hasty")
    results = run_branch(
        {
            "test_sets": {"sample": {"path": str(folder), "source": "test.en", "reference": "test.bn"}},
            "systems": {
                name: {"name": "recorded", "model": f"data/recordings/{name}.parquet"} for name in names
            },
        },
        recordings={
            name: {"source": f"{folder}/segments.en", "translation": f"{folder}/{name}.bn"} for name in names
        },
    )
    for name in names:
        lines = pd.read_parquet(f"data/comparison/outputs/{name}/translations.parquet")["as_given"]
        Path(name).write_text("\n".join(lines) + "\n", encoding="utf-8")
    files = ["--source", folder / "test.en", "--reference", folder / "test.bn", "--out", "C.json"]
    bnqa("compare", *files, "--seed", 1, "--system", "careful=careful", "hasty=hasty")
    assert results["test_sets"]["sample"] == json.loads(Path("C.json").read_bytes())
    systems = json.loads(Path("metrics/comparison.json").read_bytes())["sample"]["systems"]
    for name, scores in results["test_sets"]["sample"]["systems"].items():
        assert systems[name]["chrf"] == round(scores["chrf"], 2)
    assert [pair["better"] for pair in results["test_sets"]["sample"]["pairs"]] == ["careful", "careful"]


def test_files_with_a_byte_order_mark_and_blank_lines_are_compared():
    Path("set").mkdir()
    for name, lines in {"en": ["Who came?", "", "A\u2028boy."], "bn": ["কে এল?", "", "একটি ছেলে।"]}.items():
        Path("set", name).write_bytes("\r\n".join([*lines, "", ""]).encode("utf-8-sig"))
    results = run_branch(
        {
            "test_sets": {"mine": {"path": "set", "source": "en", "reference": "bn"}},
            "systems": {"same": {"name": "recorded", "model": "data/recordings/same.parquet"}},
        },
        recordings={"same": {"source": "set/en", "translation": "set/bn"}},
    )
    report = results["test_sets"]["mine"]
    assert (report["segments"], report["blank_lines"], report["systems"]["same"]["chrf"]) == (2, 2, 100)


def chat_comparison(server, **test_sets):
    system = {"name": "chat", "chat": {"base_url": server.url, "model": "test-model"}}
    return run_branch({"test_sets": test_sets, "systems": {"model": system}, "prompt_trial": "trial"})


@pytest.mark.slow
def test_the_prompt_is_picked_on_segments_that_are_not_scored():
    def reply(prompt):
        """The persona is right on the first line alone, and the plain prompt on the other three."""
        (source,) = (source for source in BANGLA if source in prompt)
        style = "persona" if "for a living" in prompt else "example" if "example" in prompt else "plain"
        return BANGLA[source] if style == ("persona" if "river" in source else "plain") else "ভুল।"

    with scripted_server(reply) as server:
        results = chat_comparison(server, trial=PAIR, rest=PAIR | {"skip": 1})
    system = results["systems"]["model"]
    assert [system["prompt_trial"][key] for key in ("best", "segments", "left_out")] == ["persona", 1, 3]
    assert system["signature"].endswith("prompt:persona")
    assert len(server.prompts) == 3 + 3
    assert list(results["test_sets"]) == ["rest"]
    assert results["test_sets"]["rest"]["systems"]["model"]["chrf"] < 10


@pytest.mark.slow
def test_a_trial_with_no_segments_of_its_own_is_refused():
    with scripted_server(str) as server, pytest.raises(BnqaError, match="also in a scored test set"):
        chat_comparison(server, trial=PAIR, same=PAIR)
    assert not server.prompts
