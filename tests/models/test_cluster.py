import subprocess
import sys
from pathlib import Path

import pytest
from helpers.namespaces import offline
from helpers.ray_cluster import free_port

from bnqa.errors import BnqaError
from bnqa.models import hardware
from bnqa.models.cache import remembered
from bnqa.models.cluster import on_cluster, spread, spread_precision


def test_without_a_cluster_the_work_is_left_as_it_is():
    with on_cluster(None):
        assert spread(print) is print


@pytest.mark.parametrize(
    ("address", "message"),
    [
        ("head", "not a cluster's address"),
        ("127.0.0.1:{}", "cannot be reached"),
        ("ray://127.0.0.1:{}", "cannot be reached"),
    ],
)
def test_a_wrong_address_is_refused(address, message):
    with on_cluster(address.format(free_port())), pytest.raises(BnqaError, match=message):
        spread(print)(["a"])


def test_a_missing_ray_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "ray", None)
    with on_cluster(f"127.0.0.1:{free_port()}"), pytest.raises(BnqaError, match="`ray` extra"):
        spread(print)(["a"])


@pytest.mark.parametrize(
    ("gpu", "precision"),
    [([], "int8"), (["float32", "float16"], "float32"), (["float32", "bfloat16"], "bfloat16")],
)
def test_auto_means_the_best_of_the_workers_and_not_of_this_machine(gpu, precision, empty_cache, monkeypatch):
    monkeypatch.setattr(hardware, "gpu_precisions", pytest.fail)
    remembered({"cluster": "127.0.0.1:1"}, lambda: gpu)
    with on_cluster("127.0.0.1:1"):
        assert spread_precision("auto", half="bfloat16") == precision


@pytest.mark.slow
def test_a_real_cluster_of_two_nodes(tmp_path):
    checks = Path(__file__).with_name("on_two_nodes.py")
    command = offline(sys.executable, "-m", "pytest", checks, "--basetemp", tmp_path / "checks")
    assert subprocess.run(command, timeout=900).returncode == 0
