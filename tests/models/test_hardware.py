import loky
import pytest
import torch

from bnqa.models import hardware


@pytest.mark.parametrize("limit", ["max\n", f"{2**62}\n", f"{2**20}\n"])
def test_a_containers_memory_counts_where_it_is_less(limit, tmp_path, monkeypatch):
    monkeypatch.setattr(hardware, "_CONTAINER_LIMITS", [tmp_path / "memory.max"])
    whole = hardware.memory()
    (tmp_path / "memory.max").write_text(limit)
    assert hardware.memory() == (2**20 if limit == f"{2**20}\n" else whole)


@pytest.mark.parametrize(("threads", "expected"), [("", 3), ("0", 3), ("2", 2), ("64", 3)])
def test_cores_keep_within_the_quota_and_the_threads_asked_for(threads, expected, monkeypatch):
    monkeypatch.setattr(loky, "cpu_count", lambda: 3)
    monkeypatch.setenv("OMP_NUM_THREADS", threads)
    assert hardware.cores() == expected


def test_a_gpu_attends_without_a_plan_for_every_shape(monkeypatch):
    monkeypatch.setattr(hardware, "has_cuda", lambda: True)
    monkeypatch.setattr(hardware, "device", lambda: "meta")
    torch.backends.cuda.enable_cudnn_sdp(True)
    assert hardware.to_device(torch.ones(1)).is_meta
    assert not torch.backends.cuda.cudnn_sdp_enabled()
