import subprocess
import sys
from pathlib import Path

import pytest

from bnqa.files import cache_folder, replacing, write_jsonl


def test_a_failed_write_leaves_the_old_file_and_no_draft(tmp_path):
    def records():
        yield {"id": 1}
        raise RuntimeError

    path = tmp_path / "out.jsonl"
    path.write_text("old")
    with pytest.raises(RuntimeError):
        write_jsonl(path, records())
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("out.jsonl", "old")]


def test_a_folder_is_replaced_whole(tmp_path):
    for name in ("first", "second"):
        with replacing(tmp_path / "model") as draft:
            draft.mkdir()
            (draft / name).touch()
    assert [file.name for file in (tmp_path / "model").iterdir()] == ["second"]


def test_a_descriptor_that_the_shell_pointed_at_a_file_is_written_through(tmp_path):
    with (tmp_path / "redirected").open("wb") as file:
        write_jsonl(Path(f"/dev/fd/{file.fileno()}"), [1])
    assert (tmp_path / "redirected").read_text() == "1\n"


def test_a_queued_experiment_uses_the_repositorys_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("DVC_ROOT", str(tmp_path))
    monkeypatch.setenv("BNQA_CACHE", "results")
    assert cache_folder() == tmp_path / "results"


def test_the_draft_of_a_killed_run_is_removed_and_that_of_a_running_one_is_not(tmp_path):
    writer = """
from pathlib import Path
from bnqa.files import replacing
with replacing(Path("out.txt")) as draft:
    draft.write_text("half")
    input("writing\\n")
"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", writer], cwd=tmp_path, **pipes) as process:
        process.stdout.readline()
        write_jsonl(tmp_path / "other.jsonl", [])
        assert [draft.read_text() for draft in tmp_path.glob(".draft-*/*/out.txt")] == ["half"]
        process.kill()
    write_jsonl(tmp_path / "other.jsonl", [])
    assert [file.name for file in tmp_path.iterdir()] == ["other.jsonl"]
