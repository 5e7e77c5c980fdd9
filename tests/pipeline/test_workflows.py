"""The user's four workflows, on real DVC, Git, MLflow and remotes: run, compare, track and share."""

import doctest
import json
import re
import socket
import subprocess
import sys
import time
from pathlib import Path

import boto3
import dvc.api
import httpx
import pytest
from helpers.projects import ROOT, Project, new_project
from mlflow import MlflowClient
from moto.server import ThreadedMotoServer
from ruamel.yaml import YAML

pytestmark = pytest.mark.slow

TRAIN = "data/splits/train.jsonl"


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """The sample's two datasets, run and tagged at the default threshold (v1) and at 0.8 (v2)."""
    project = new_project(tmp_path_factory.mktemp("project"))
    sample = YAML(typ="safe").load(project.root / "profiles" / "sample.yaml")
    sections = ("collect", "questions", "recordings", "conversations", "translate", "repair")
    kept = {key: sample[key] for key in sections}
    YAML().dump(kept, project.root / "profiles" / "conversations.yaml")
    project.run("bnqa", "use", "conversations", "--force")
    project.commit("start")
    project.run("dvc", "repro")
    project.commit("v1")
    project.first_train = (project.root / TRAIN).read_text()
    project.set("filter.threshold", 0.8)
    project.second_log = project.run("dvc", "repro")
    project.commit("v2")
    return project


def runs(store):
    client = MlflowClient(store if isinstance(store, str) else f"sqlite:///{store.root / 'mlflow.db'}")
    experiment = client.get_experiment_by_name("bnqa").experiment_id
    return client, client.search_runs([experiment], order_by=["attributes.start_time"])


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def test_a_new_threshold_reruns_nothing_before_the_filter(project):
    rerun = [
        line.split("'")[1] for line in project.second_log.splitlines() if line.startswith("Running stage")
    ]
    assert rerun[0] == "filter@main"
    assert json.loads(project.run("dvc", "status", "--json")) == {}


def test_diffs_show_what_the_threshold_changed(project):
    changes = json.loads(project.run("dvc", "metrics", "diff", "v1", "v2", "--json"))["metrics/filter.json"]
    assert any("kept" in key and change["diff"] < 0 for key, change in changes.items())
    project.run("dvc", "plots", "diff", "v1", "v2")
    assert "Data kept by threshold" in (project.root / "dvc_plots" / "index.html").read_text()


def test_the_api_pages_examples_give_what_it_shows(project, monkeypatch):
    monkeypatch.chdir(project.root)
    page = (ROOT / "docs" / "api.md").read_text()
    examples = "\n".join(re.findall(r"```pycon\n(.*?)```", page, re.DOTALL))
    results = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(examples, {}, "api", None, 0))
    assert (results.failed, results.attempted) == (0, page.count(">>> "))


def test_each_result_is_one_run_and_a_repeat_adds_none(project):
    project.run("dvc", "repro", "--force", "--single-item", "track")
    client, (first, second) = runs(project)
    assert [run.data.params["filter.threshold"] for run in (first, second)] == ["default", "0.8"]
    assert second.data.tags["mlflow.source.git.commit"] == project.run("git", "rev-parse", "v1").strip()
    assert second.data.tags["dvc.data.splits.train.jsonl"] in (project.root / "dvc.lock").read_text()
    assert first.data.metrics != second.data.metrics
    plots = client.list_artifacts(second.info.run_id, "plots")
    assert "plots/threshold_sweep.png" in [plot.path for plot in plots]


@pytest.fixture(params=["folder", "s3"])
def remote(request, tmp_path, monkeypatch):
    if request.param == "folder":
        yield {"url": str(tmp_path / "remote")}
        return
    server = ThreadedMotoServer("127.0.0.1", port=0, verbose=False)
    server.start()
    endpoint = f"http://127.0.0.1:{server.get_host_and_port()[1]}"
    for name in ("ACCESS_KEY_ID", "SECRET_ACCESS_KEY"):
        monkeypatch.setenv(f"AWS_{name}", "tests")
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    monkeypatch.setenv("AWS_DEFAULT_REGION", "us-east-1")
    boto3.client("s3", endpoint_url=endpoint).create_bucket(Bucket="datasets")
    yield {"url": "s3://datasets/bnqa", "endpointurl": endpoint}
    server.stop()


def test_a_colleague_gets_either_version_from_a_remote(project, remote, tmp_path):
    options = [f"{key}={value}" for key, value in remote.items()]

    def use_remote(repository):
        repository.run("dvc", "remote", "add", "--local", "--force", "--default", "shared", remote["url"])
        for key, value in remote.items():
            repository.run("dvc", "remote", "modify", "--local", "shared", key, value)

    use_remote(project)
    project.run("dvc", "push", "--all-tags")
    # A bare clone has no cache that could stand in for the remote.
    published = project.clone(tmp_path / "published.git", "--bare")
    outside = Project(tmp_path)
    outside.run(
        "dvc", "get", published.root, TRAIN, "--rev", "v1", "--remote", "shared", "--remote-config", *options
    )
    assert (tmp_path / "train.jsonl").read_text() == project.first_train
    second = dvc.api.read(TRAIN, repo=str(published.root), rev="v2", remote="shared", remote_config=remote)
    assert second == (project.root / TRAIN).read_text() != project.first_train

    colleague = published.clone(tmp_path / "colleague")
    use_remote(colleague)
    colleague.run("dvc", "pull", "filter")
    assert (colleague.root / "data/splits/README.md").exists()
    assert "turns dropped" in colleague.run("bnqa", "diff", "v1")
    colleague.run("dvc", "pull")
    assert (colleague.root / TRAIN).read_text() == second
    assert colleague.run("dvc", "repro").count("Running stage") == 1
    assert (
        runs(colleague)[1][0].data.tags["bnqa.fingerprint"]
        == runs(project)[1][1].data.tags["bnqa.fingerprint"]
    )
    assert json.loads(colleague.run("dvc", "status", "--json")) == {}


def test_a_server_that_is_down_is_named_and_gets_the_run_once_it_is_up(project, tmp_path):
    port = free_port()
    address = f"http://127.0.0.1:{port}"
    failed = project.attempt("scripts/stage", "track", MLFLOW_TRACKING_URI=address)
    assert "MLflow did not take the run" in failed.stderr
    assert "Traceback" not in failed.stderr

    command = [
        "env",
        "MLFLOW_SERVER_ENABLE_JOB_EXECUTION=false",
        Path(sys.executable).with_name("mlflow"),
        "server",
    ]
    with subprocess.Popen([*command, "--workers", "1", "--port", str(port)], cwd=tmp_path) as server:
        try:
            for _ in range(240):
                try:
                    httpx.get(f"{address}/health")
                    break
                except httpx.TransportError:
                    time.sleep(0.5)
            project.run("scripts/stage", "track", MLFLOW_TRACKING_URI=address)
            client, (run,) = runs(address)
            assert "params.yaml" in [file.path for file in client.list_artifacts(run.info.run_id)]
        finally:
            server.terminate()


def test_a_queued_experiment_reaches_the_same_store(project):
    project.run("dvc", "exp", "run", "--queue", "--name", "strict", "-S", "filter.threshold=0.9")
    project.run("dvc", "exp", "run", "--run-all")
    client, (*_, run) = runs(project)
    assert (run.data.params["filter.threshold"], run.data.tags["dvc.experiment"]) == ("0.9", "strict")
    assert client.list_artifacts(run.info.run_id, "plots")
