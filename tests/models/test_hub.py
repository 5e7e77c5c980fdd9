"""Model downloads that go wrong. Each has its own process, as Hugging Face reads its settings once."""

import os
import shutil
import subprocess
import sys

import pytest
from helpers.hubs import COMMIT, FILES, dead_address, mock_hub
from helpers.namespaces import with_small_disk

pytestmark = pytest.mark.slow

WEIGHTS = bytes(range(256)) * 50_000  # More than Hugging Face reads at a time, so that a rerun can resume.
DOWNLOAD = """
import sys
from bnqa.errors import exit_status
from bnqa.models.hub import model_folder
sys.exit(exit_status(lambda: model_folder("a/model")))
"""


@pytest.fixture
def hub(monkeypatch, tmp_path, empty_cache):
    with mock_hub({"a/model": FILES | {"model.safetensors": WEIGHTS}}) as hub:
        for name in [name for name in os.environ if name.startswith(("HF_", "HUGGING"))]:
            monkeypatch.delenv(name)
        monkeypatch.setenv("HF_ENDPOINT", hub.url)
        monkeypatch.setenv("HF_HOME", str(tmp_path / "hf"))
        yield hub


def refusal(*command):
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 1 and "Traceback" not in done.stderr, done.stderr
    return done.stderr


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (lambda body: body[:-100], "a/model could not be downloaded"),
        (lambda body: body[::-1], "model.safetensors arrived with a wrong SHA-256"),
    ],
)
def test_weights_that_suffer_on_the_way_are_not_kept(fault, message, hub, tmp_path):
    hub.on_the_way = lambda body: fault(body) if len(body) > 1000 else body
    assert message in refusal(sys.executable, "-c", DOWNLOAD)
    assert not list(tmp_path.rglob("model.safetensors"))
    hub.on_the_way = bytes
    subprocess.run([sys.executable, "-c", DOWNLOAD], check=True)
    assert next(tmp_path.rglob("model.safetensors")).read_bytes() == WEIGHTS


def test_a_full_disk_is_not_blamed_on_the_network(hub, tmp_path):
    command = with_small_disk(tmp_path / "hf", 256, sys.executable, "-c", DOWNLOAD)
    assert "the disk is full" in refusal(*command)


def test_a_model_first_used_offline_is_pinned_but_not_taken_as_whole(hub, tmp_path, empty_cache):
    def run(code, **variables):
        command = [sys.executable, "-c", f"from bnqa.models.hub import *\n{code}"]
        return subprocess.check_output(command, env=os.environ | variables, text=True).strip()

    run("model_file('a/model', 'config.json')")
    shutil.rmtree(empty_cache)
    assert run("print(revision('a/model'))", HF_ENDPOINT=dead_address()) == COMMIT
    # As on a laptop that has the result cache, but neither the model nor a network.
    assert run("print(revision('a/model'))", HF_ENDPOINT=dead_address(), HF_HOME=str(tmp_path)) == COMMIT
    assert run("print((model_folder('a/model') / 'model.safetensors').exists())") == "True"
