"""Faults that users of MLflow, Great Expectations and DVC have reported, and that we must not pass on."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from bnqa.errors import BnqaError
from bnqa.files import write_json
from bnqa.params.schema import Params
from bnqa.release.results import Results
from bnqa.release.tracking import track
from bnqa.validation.gate import validate


@pytest.mark.slow
def test_mlflow_takes_bangla_names_beside_an_old_file_store(tmp_path, monkeypatch):
    from mlflow import MlflowClient

    monkeypatch.chdir(tmp_path)
    Path("mlruns/0").mkdir(parents=True)
    Path("mlruns/0/meta.yaml").write_text("experiment_id: '0'\nname: Default\n")
    Path("params.yaml").touch()
    track(Params(), Results({"kept": {"বাংলা": 1, "বেংলা": 2}}, [], {}, frozenset(), frozenset()))
    client = MlflowClient(f"sqlite:///{tmp_path / 'mlflow.db'}")
    (run,) = client.search_runs([client.get_experiment_by_name("bnqa").experiment_id])
    assert sorted(run.data.metrics.values()) == [1, 2]


@pytest.mark.parametrize("scores", [[0.5, 0.5], [0.5, None]])
def test_both_expectations_on_one_column_are_judged(tmp_path, monkeypatch, scores):
    monkeypatch.chdir(tmp_path)
    rules = ("expect_column_values_to_not_be_null", "expect_column_values_to_be_unique")
    suite = [{"type": rule, "kwargs": {"column": "score"}} for rule in rules]
    write_json(Path("expectations/scores.json"), {"expectations": suite})
    rows = [{"id": str(number), "score": score} for number, score in enumerate(scores)]
    with pytest.raises(BnqaError, match=rules[None not in scores]):
        validate("scores", rows, "scores")


@pytest.mark.slow
def test_the_libraries_say_that_their_telemetry_is_off(tmp_path):
    code = """
import bnqa, dvc.analytics, huggingface_hub.constants, json, mlflow.environment_variables as mlflow
off = [not dvc.analytics.is_enabled(), mlflow.MLFLOW_DISABLE_TELEMETRY.get()]
print(json.dumps([*off, huggingface_hub.constants.HF_HUB_DISABLE_TELEMETRY]))
"""
    bare = {"PATH": os.environ["PATH"], "HOME": str(tmp_path)}
    printed = subprocess.check_output([sys.executable, "-c", code], env=bare, cwd=tmp_path)
    assert json.loads(printed) == [True] * 3
