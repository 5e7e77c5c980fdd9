"""The sample on a machine with no network, and its results taken on to a machine with no models."""

import json
import sys
from pathlib import Path

import pytest
from helpers.hubs import mock_hub
from helpers.namespaces import offline
from helpers.projects import new_project
from helpers.tiny_labse import make_labse
from helpers.tiny_seq2seq import make_model

pytestmark = pytest.mark.slow

DOWNLOAD = "import sys; from bnqa.models.hub import model_folder; list(map(model_folder, sys.argv[1:]))"


def machine(folder):
    return {"BNQA_CACHE": str(folder / "cache"), "HF_HUB_CACHE": str(folder / "downloads")}


def files(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in Path(folder).rglob("*.*")}


def stages_run(log):
    return [line.split("'")[1] for line in log.splitlines() if line.startswith("Running stage")]


@pytest.fixture(scope="module")
def rented(tmp_path_factory):
    """The whole sample, with tiny models that were downloaded, run with no network and an empty cache."""
    folder = tmp_path_factory.mktemp("rented")
    repro = offline("dvc", "repro")
    project = new_project(folder / "project")
    project.variables = machine(folder)
    models = {
        "tiny/labse": files(make_labse(folder / "labse")),
        "tiny/t5": files(make_model(folder / "t5", "banglat5")),
    }
    with mock_hub(models) as hub:
        downloading = project.variables | {"HF_ENDPOINT": hub.url, "BNQA_CACHE": str(folder / "other")}
        project.run(sys.executable, "-c", DOWNLOAD, *models, **downloading)
    project.set("estimate.scorer.model", "tiny/labse")
    project.set("filter.threshold", 0)
    project.set("read.readers.smollm2.chat", {"model": "tiny/t5", "window": 10_000})
    project.set("read.readers.smollm2.questions", 1)
    small = {"model": "tiny/t5", "max_steps": 1, "max_answer_tokens": 4, "new_tokens": 600}
    project.set("baselines.models.small", small)
    project.run("dvc", "remote", "add", "--force", "--default", "shared", folder / "remote")
    project.commit("start")
    project.log = project.run(*repro, **project.variables)
    project.commit("run")
    project.run("dvc", "push")
    return project


@pytest.fixture
def laptop(rented, tmp_path):
    laptop = rented.clone(tmp_path / "laptop")
    laptop.variables = machine(tmp_path)
    laptop.run("dvc", "pull")
    return laptop


def test_the_sample_runs_with_no_network(rented):
    assert {"read@smollm2", "estimate@main", "train@small", "track"} <= set(stages_run(rented.log))
    assert json.loads(rented.run("dvc", "status", "--json")) == {}


def test_after_a_pull_a_new_threshold_needs_no_model_and_no_cache(laptop):
    before = laptop.json("metrics/filter.json")
    laptop.set("filter.threshold", 0.5)
    assert stages_run(laptop.run(*offline("dvc", "repro", "filter"), **laptop.variables)) == ["filter@main"]
    assert laptop.json("metrics/filter.json") != before
    assert not Path(laptop.variables["BNQA_CACHE"]).exists()


def test_a_merged_cache_stands_in_for_the_models(rented, laptop, tmp_path):
    rented.run("bnqa", "cache", "export", tmp_path / "carried", **rented.variables)
    laptop.run("bnqa", "cache", "merge", tmp_path / "carried", **laptop.variables)
    again = offline("dvc", "repro", "--force", "--single-item", "estimate", "read@smollm2")
    assert len(stages_run(laptop.run(*again, **laptop.variables))) == 2
    assert json.loads(laptop.run("dvc", "diff", "--json")) == {}
