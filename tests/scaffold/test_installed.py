"""A stranger's path: a built wheel, in an environment that is never activated and cannot see the checkout."""

import json
import os
import re
import subprocess
import sys
import sysconfig
import tarfile
import venv
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
import pytest
from helpers.conversations import coqa, save
from helpers.hubs import mock_hub
from helpers.projects import ROOT, Project
from helpers.tiny_translators import nllb, trained
from mlflow import MlflowClient

from bnqa import load_benchmark

pytestmark = pytest.mark.slow

DVC = Path(sys.executable).with_name("dvc")


@dataclass
class Installation:
    source: Path  # The unpacked sdist.
    bin: Path

    def install(self):
        dist = self.bin.parent / "dist"
        for old in dist.glob("*.whl"):
            old.unlink()
        python(self.source, "build", "--no-isolation", "--skip-dependency-check", "--wheel", "--outdir", dist)
        options = ("--no-deps", "--no-index", "--no-compile", "--force-reinstall")
        python(dist, "pip", "--python", self.bin / "python", "install", *options, *dist.glob("*.whl"))

    def edit(self, name, old, new):
        file = self.source / name
        assert old in file.read_text()
        file.write_text(file.read_text().replace(old, new, 1))


class Outside(Project):
    def attempt(self, *command, **variables):
        return super().attempt(*command, **{"PATH": os.defpath, "PYTHONPATH": "", **variables})

    def stages_run(self, *targets):
        lines = self.run(DVC, "repro", *targets).splitlines()
        return [line.split("'")[1] for line in lines if line.startswith("Running stage")]


def python(folder, module, *arguments):
    subprocess.run([sys.executable, "-m", module, *arguments], cwd=folder, check=True, capture_output=True)


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("installed")
    python(ROOT, "build", "--no-isolation", "--skip-dependency-check", "--sdist", "--outdir", folder)
    with tarfile.open(next(folder.glob("*.tar.gz"))) as sdist:
        sdist.extractall(folder / "source", filter="data")
    environment = folder / "an environment"
    venv.create(environment, symlinks=True)
    # A folder named in a .pth file lends its libraries, but not its own .pth files, which lead to src/.
    (libraries,) = environment.glob("lib/*/site-packages")
    (libraries / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    installation = Installation(next((folder / "source").iterdir()), environment / "bin")
    installation.install()
    return installation


@pytest.fixture(scope="module")
def project(installed, sample, tmp_path_factory):
    folder = tmp_path_factory.mktemp("home")
    files = ("--passages", sample / "passages.jsonl", "--questions", sample / "questions.jsonl")
    Outside(folder).run(installed.bin / "bnqa", "init", "my project", *files)
    project = Outside(folder / "my project")
    project.run(DVC, "repro")
    project.commit("v1")
    return project


def test_the_pipeline_runs_on_the_installed_code(project, installed):
    where = project.run(installed.bin / "python", "-c", "import bnqa; print(bnqa.__file__, end='')")
    assert Path(where).is_relative_to(installed.bin.parent)
    assert Path(where).with_name("py.typed").exists()
    assert (project.root / "reports/report.html").exists()
    assert json.loads(project.run(DVC, "status", "--json")) == {}
    assert load_benchmark(project.root, "v1") == load_benchmark(project.root) != []


def test_commands_find_their_suites_in_any_folder(project, installed, tmp_path):
    (tmp_path / "expectations").mkdir()
    Outside(tmp_path).run(installed.bin / "bnqa", "check", project.root / "data/long_context/benchmark.jsonl")


def test_a_queued_experiment_is_tracked(project, tmp_path):
    (tmp_path / "dvc").symlink_to(DVC)  # The queue waits for good unless it finds `dvc` on the PATH.
    project.run(DVC, "exp", "run", "--queue", "--name", "few", "-S", "+read.readers.keyword.questions=5")
    project.run(DVC, "exp", "run", "--run-all", PATH=f"{tmp_path}{os.pathsep}{os.defpath}")
    client = MlflowClient(f"sqlite:///{project.root / 'mlflow.db'}")
    runs = client.search_runs([client.get_experiment_by_name("bnqa").experiment_id])
    assert {run.data.tags.get("dvc.experiment") for run in runs} == {None, "few"}


def test_one_edit_brings_ones_own_passages_or_conversations(installed, tmp_path, tmp_path_factory):
    """The default translator is a tiny NLLB, from a hub on loopback."""
    Outside(tmp_path).run(installed.bin / "bnqa", "init", "আমার project")
    project = Outside(tmp_path / "আমার project")
    passages = (project.root / "data/sample/passages.jsonl").read_text().splitlines()
    (project.root / "mine.jsonl").write_text("\n".join(passages[1:]))
    project.set("collect.passages.sample.path", "mine.jsonl")
    project.run(DVC, "repro", "build")
    card = (project.root / "data/long_context/README.md").read_text()
    assert re.search(r"\| sample \| 0 \| \d+ \| not stated \|", card)

    save(project.root, [coqa(name) for name in "abcdef"], "mine.json")
    project.set("conversations.sources.coqa-train.path", "mine.json")
    files = {path.name: path.read_bytes() for path in trained(nllb, tmp_path_factory).iterdir()}
    with mock_hub({"facebook/nllb-200-distilled-600M": files}) as hub:
        folders = {"HF_HOME": str(tmp_path / "hf"), "BNQA_CACHE": str(tmp_path / "cache")}
        project.run(DVC, "repro", "translate", HF_ENDPOINT=hub.url, **folders)
    roster = pd.read_parquet(project.root / "data/conversations/roster.parquet")
    assert (sorted(roster["id"]), roster["split"].nunique()) == (list("abcdef"), 3)
    assert pd.read_parquet(project.root / "data/conversations/translations.parquet")["translation"].all()


def test_an_upgrade_is_noticed_and_a_reinstall_reruns_nothing(project, installed):
    installed.install()
    assert set(project.stages_run("questions")) <= {"installed"}

    installed.edit("src/bnqa/errors.py", '"""The', '"""Now the')  # As from Git, under the same number.
    installed.install()
    assert "installed" in json.loads(project.run(DVC, "status", "--json"))
    assert project.stages_run("questions") == ["installed", "questions@questions"]

    installed.edit("pyproject.toml", '\nversion = "', '\nversion = "1')
    installed.edit("dvc.yaml", 'params: ["questions.sources.${key}"]', "params: [questions]")
    installed.install()
    assert "bnqa init --refresh" in project.attempt(DVC, "repro").stderr
    project.run(installed.bin / "bnqa", "init", "--refresh")
    assert project.stages_run("questions") == ["installed", "questions@questions"]
    assert "params: [questions]" in (project.root / "dvc.yaml").read_text()
