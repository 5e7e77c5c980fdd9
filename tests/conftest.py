import os
from pathlib import Path

import pytest
from hypothesis import settings

from bnqa.cli import main

ROOT = Path(__file__).parents[1]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=100)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def mirror():
    """The folder of real data. Tests that need it skip without it."""
    folder = ROOT / os.environ.get("BNQA_MIRROR", "no-mirror")
    if not folder.is_dir():
        pytest.skip("needs the real data in BNQA_MIRROR")
    return folder


@pytest.fixture(scope="session")
def sample():
    return ROOT / "data" / "sample"


@pytest.fixture(scope="session", autouse=True)
def session_cache(tmp_path_factory):
    """No test touches the user's cache, and a model is converted once for all of them."""
    with pytest.MonkeyPatch.context() as patch:
        folder = tmp_path_factory.mktemp("cache")
        patch.setenv("BNQA_CACHE", str(folder))
        patch.delenv("MLFLOW_TRACKING_URI", raising=False)
        yield folder


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("BNQA_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def bnqa(capsys, tmp_path, monkeypatch):
    """Runs the command in an empty folder, and gives its status, output and errors."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        status = main([str(argument) for argument in arguments])
        return status, *capsys.readouterr()

    return run
