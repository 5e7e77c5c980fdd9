"""Translating and scoring on a real Ray cluster of two nodes. test_cluster.py runs these with no network."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from helpers import tiny_translators as tiny
from helpers.ray_cluster import SETTINGS, two_nodes
from helpers.tiny_labse import make_labse

from bnqa.errors import BnqaError
from bnqa.models import cache, cluster, hardware, hub
from bnqa.models.cache import cached, remembered, stored, uncached
from bnqa.models.cluster import on_cluster, spread
from bnqa.models.scorers import ScorerSpec, score_pairs
from bnqa.models.translators import system_signature, translate_texts
from bnqa.params.translator import SystemSpec
from bnqa.progress import note

SCORE_TOLERANCE = 0.0002  # Of float32 scores, which are kept to four places. Translations are equal.
TEXTS = [f"She has {number} books." for number in range(200)] + [*tiny.BANGLA, *tiny.UNSEEN]


def on_workers(function, inputs, *models):
    with uncached():
        return cached({}, inputs, spread(lambda part: [{x: function(x) for x in part}], *models), "")


@pytest.fixture(scope="module")
def nodes(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch, two_nodes(tmp_path_factory.mktemp("ray")) as nodes:
        for name, value in SETTINGS.items():
            patch.setenv(name, value)
        yield nodes


@pytest.fixture(scope="module", autouse=True)
def connected(nodes):
    with on_cluster(nodes.address):
        while len(set(on_workers(lambda _: os.getpid(), list("abcdefgh")))) < 2:
            time.sleep(0.1)  # Until both workers have started.
        yield


@pytest.fixture(scope="module")
def system(tmp_path_factory):
    return SystemSpec(name="nllb-600m", model=str(tiny.trained(tiny.nllb, tmp_path_factory)), beams=2)


@pytest.fixture
def locally(monkeypatch):
    def run(work):
        with uncached(), monkeypatch.context() as patch:
            patch.setattr(cluster, "_clusters", [])
            return work()

    return run


def test_both_nodes_translate_as_this_machine_does(nodes, system, locally):
    assert translate_texts(system, TEXTS) == locally(lambda: translate_texts(system, TEXTS))
    assert system_signature(system) == locally(lambda: system_signature(system))
    assert all(list((nodes.folder / name).glob("models/*/")) for name in ("head", "second"))


def test_a_cached_run_needs_neither_ray_nor_a_model(nodes, system):
    translations = translate_texts(system, TEXTS)
    script = f"""
import sys
from bnqa.models.cluster import on_cluster
from bnqa.models.translators import SystemSpec, translate_texts
with on_cluster({nodes.address!r}):
    assert translate_texts(SystemSpec(**{system.model_dump(exclude_unset=True)}), {TEXTS}) == {translations}
assert not {{"ray", "torch"}} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.parametrize("name", ["labse", "aligned"])
def test_scores_are_those_of_this_machine(name, locally, tmp_path_factory):
    model = tmp_path_factory.getbasetemp() / "cluster-labse"
    spec = ScorerSpec(
        name=name, model=str(model) if model.exists() else make_labse(model), precision="float32"
    )
    pairs = [(text, f"তার {number} বই আছে।") for number, text in enumerate(TEXTS[:40])]
    expected = locally(lambda: score_pairs(spec, pairs))
    assert score_pairs(spec, pairs) == pytest.approx(expected, abs=SCORE_TOLERANCE)


def test_a_worker_keeps_to_its_cores():
    assert on_workers(lambda _: [hardware.cores(), os.environ["OMP_NUM_THREADS"]], ["a"]) == [[1, "1"]]


def test_a_worker_uses_the_revision_of_this_machine(nodes, monkeypatch):
    def pin(commit):
        remembered({"hub": "maker/pinned"}, lambda: {"commit": commit, "files": ["config.json"]})

    pin("ours")
    for name in ("head", "second"):
        with monkeypatch.context() as patch:
            patch.setenv("BNQA_CACHE", str(nodes.folder / name))
            pin("theirs")
    assert on_workers(hub.revision, ["maker/pinned"], "maker/pinned") == ["ours"]


def test_a_folder_that_a_worker_lacks_is_named(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # The workers stay in the folder of the connection.
    Path("my-model").mkdir()
    with pytest.raises(BnqaError, match=r"On the worker at .*my-model is not here"):
        on_workers(str, ["a"], "my-model")


def test_a_workers_notes_and_faults_reach_the_user_and_its_results_are_kept(capsys):
    def compute(part):
        note("Mind this.")
        yield dict.fromkeys(part, 1)
        raise BnqaError("Use fewer beams.")

    with pytest.raises(BnqaError, match=r": Use fewer beams\.$"):
        cached({"fails": True}, ["a"], spread(compute), "")
    assert "Mind this." in capsys.readouterr().err
    assert stored({"fails": True}, ["a"]) == {"a": 1}


def test_other_hardware_than_remembered_is_never_labelled_as_that(nodes, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(cluster._clusters[-1], "gpu_precisions", ["float32", "float16"])
        with pytest.raises(BnqaError, match="other hardware"):
            on_workers(str, ["a"])
    assert not stored({"cluster": nodes.address}, [""])


def test_a_worker_killed_midway_changes_no_translation(system, locally, empty_cache, monkeypatch, capsys):
    victims, store = {min(on_workers(lambda _: os.getpid(), list("abcdefgh")))}, cache._store

    def store_and_kill(signature, batch):
        if victims and "precision" in signature:
            os.kill(victims.pop(), signal.SIGKILL)
        return store(signature, batch)

    monkeypatch.setattr(cache, "_store", store_and_kill)
    assert translate_texts(system, TEXTS) == locally(lambda: translate_texts(system, TEXTS))
    assert "was lost. Its part goes to another" in capsys.readouterr().err


def test_a_part_that_kills_every_worker_ends_the_run():
    with pytest.raises(BnqaError, match=r"3 workers .* died on the same part"):
        on_workers(lambda _: os.kill(os.getpid(), signal.SIGKILL), ["a"])


def test_a_node_that_goes_leaves_the_work_to_the_other(capsys):
    while len(set(on_workers(lambda _: os.getpid(), list("abcdefgh")))) < 2:
        time.sleep(0.1)

    def work(_):
        if os.environ["BNQA_CACHE"].endswith("second"):
            os.kill(os.getppid(), signal.SIGKILL)  # The node's raylet.
            time.sleep(60)
        return Path(os.environ["BNQA_CACHE"]).name

    assert on_workers(work, list("abcdefgh")) == ["head"] * 8
    assert "was lost" in capsys.readouterr().err
