import os
import subprocess
from pathlib import Path

import pytest
from helpers.projects import ROOT, Project

from bnqa.errors import BnqaError
from bnqa.params.load import read_yaml
from bnqa.params.sample import read_params
from bnqa.scaffold import contents, refresh
from bnqa.scaffold.installation import LINK, VERSION, record_installation, refuse_other_code

NEW = Path("আমার project")


@pytest.fixture(autouse=True)
def no_git_identity(monkeypatch):
    for name in [name for name in os.environ if name.startswith("GIT_") or name == "EMAIL"]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")


def tree():
    return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}


def test_a_project_is_committed_whole_with_no_git_identity(bnqa):
    status, output, _ = bnqa("init", NEW, "--profile", "german")
    assert (status, "cd 'আমার project'" in output, "user.email" in output) == (0, True, True)
    assert "not ASCII" in output
    project = Project(NEW)
    assert project.run("git", "status", "--porcelain") == ""
    assert "data/ratings/.gitkeep" in project.run("git", "ls-files")
    assert "analytics = false" in (NEW / ".dvc/config").read_text()
    assert read_yaml(NEW / "params.yaml")["language"] == "de"


def test_the_pipeline_is_the_repositorys_with_the_version_for_its_code(bnqa):
    bnqa("init")
    ours, theirs = (read_yaml(root / "dvc.yaml")["stages"] for root in (ROOT, Path()))
    for stage in ours.values():
        stage = stage.get("do", stage)
        stage["deps"] = [dep for dep in stage["deps"] if not dep.startswith("src/")] + [VERSION]
    assert theirs.pop("installed")["cmd"] == "scripts/stage installed"
    assert theirs == ours


def test_own_files_give_their_branch_alone(bnqa):
    NEW.mkdir()
    for path in (NEW / "প্রশ্ন.csv", Path("2024.txt"), Path("2025.txt")):
        path.touch()
    bnqa("init", NEW, "--passages", "2024.txt", "2025.txt", "--questions", NEW / "প্রশ্ন.csv")
    params, notes = read_params(NEW / "params.yaml")
    assert dict(params.branches) == {"long_context": ["main"], "comparison": [], "conversations": []}
    assert [each.path for each in params.collect.passages.values()] == [
        str(Path(name).resolve()) for name in ("2024.txt", "2025.txt")
    ]
    assert (params.questions.sources["own"].path, notes) == ("প্রশ্ন.csv", [])


def test_a_lone_file_fills_every_split_whatever_its_name(bnqa):
    Path("dev.json").touch()
    bnqa("init", NEW, "--conversations", "dev.json", "--language", "de")
    params, _ = read_params(NEW / "params.yaml")
    assert (params.conversations.sources["dev"].role, params.translate.system.name) == ("mixed", "t5-small")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["."], "already has README.md"),
        (["README.md"], "is not a folder"),
        (["new", "--profile", "opne"], "german, open, paper, sample"),
        (["new", "--conversations", "absent.json"], "absent.json: no such file"),
        (["new", "--conversations", "~dialogues.json"], "Write it as ~/NAME"),
        (["new", "--passages", "README.md"], "Add --questions FILE"),
        (["new", "--questions", "."], "holds the project itself"),
        (["new", "--language", "de"], "Add --conversations"),
        (["new", "--profile", "open", "--conversations", "README.md"], "either a profile or"),
        (["--refresh"], "not a project from `bnqa init`"),
    ],
)
def test_a_refusal_changes_nothing(bnqa, arguments, message):
    Path("README.md").write_text("Mine")
    before = tree()
    status, _, errors = bnqa("init", *arguments)
    assert (status, message in errors, tree()) == (1, True, before)


@pytest.mark.parametrize("folder", ["mine", "new/deep"])
def test_a_failure_half_way_leaves_nothing(bnqa, monkeypatch, folder):
    Path("mine/data").mkdir(parents=True)
    Path("mine/data/notes.txt").write_text("Mine")
    before = tree()
    monkeypatch.setenv("GIT_COMMITTER_DATE", "no date")
    status, _, errors = bnqa("init", folder)
    assert (status, "Git failed" in errors, tree()) == (1, True, before)


def test_an_existing_repository_gets_no_commit(bnqa):
    subprocess.run(["git", "init", "--quiet"], check=True)
    assert "yours to commit" in bnqa("init")[1]
    assert Project(Path()).run("git", "rev-list", "--all") == ""
    assert "a bnqa project already" in bnqa("init")[2]


def test_a_refresh_keeps_every_edit(bnqa, monkeypatch):
    bnqa("init", NEW)
    for name in ("expectations/scores.json", "expectations/splits.json"):
        (NEW / name).write_text("Mine")
    params = NEW / "params.yaml"
    params.write_text(
        params.read_text().replace("seed: 1\n", "seed: 7 # Lucky\n").replace("  rules: bnqa\n", "")
    )

    files = contents.pipeline_files() | {
        f"expectations/{name}.json": b"Later" for name in ("passages", "splits")
    }
    monkeypatch.setattr(refresh, "pipeline_files", lambda: files)
    with pytest.raises(BnqaError, match=r"expectations/passages\.json.*bnqa init --refresh"):
        refresh.refuse_other_pipeline(NEW)

    assert "splits.json.yours" in bnqa("init", NEW, "--refresh")[1]
    refresh.refuse_other_pipeline(NEW)
    names = ("passages.json", "scores.json", "splits.json", "splits.json.yours")
    assert [(NEW / "expectations" / name).read_text() for name in names] == ["Later", "Mine", "Later", "Mine"]
    assert "seed: 7 # Lucky" in params.read_text()
    assert read_yaml(params)["baselines"]["rules"] == "bnqa"


def test_code_that_changed_with_no_installer_stops_the_next_stage(bnqa):
    record_installation()
    Path(VERSION).write_text("bnqa 0.1.0 0123456789abcdef\n")
    with pytest.raises(BnqaError, match="Run `dvc repro` again"):
        refuse_other_code()
    assert not Path(LINK).is_symlink()
