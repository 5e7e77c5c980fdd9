"""What this machine has, found without importing an inference library."""

import ctypes
import os
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from bnqa.errors import BnqaError

_COMPUTE_CAPABILITY = 75  # The CUDA driver's number for the attribute with its major version.
_FIRST_GENERATION = {"float16": 7, "bfloat16": 8}
_CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


@cache
def has_cuda() -> bool:
    try:
        driver = ctypes.CDLL("libcuda.so.1")
    except OSError:
        return False
    count = ctypes.c_int()
    return driver.cuInit(0) == 0 and driver.cuDeviceGetCount(ctypes.byref(count)) == 0 and count.value > 0


def cuda_runs(precision: str) -> bool:
    """Whether the GPU computes in this precision. A T4 lacks bfloat16, and a P100 fast float16."""
    return _cuda_generation() >= _FIRST_GENERATION.get(precision, 0)


def gpu_precisions() -> list[str]:
    """The precisions that the GPU computes in. With no GPU, there are none."""
    return [name for name in ("float32", *_FIRST_GENERATION) if has_cuda() and cuda_runs(name)]


@cache
def _cuda_generation() -> int:
    major = ctypes.c_int()
    ctypes.CDLL("libcuda.so.1").cuDeviceGetAttribute(ctypes.byref(major), _COMPUTE_CAPABILITY, 0)
    return major.value


def device() -> str:
    return "cuda" if has_cuda() else "cpu"


def to_device(model: Any) -> Any:
    """Move a torch model to `device()`. A GPU that the driver sees may be one that this torch cannot use."""
    if has_cuda():
        import torch

        # torch prefers it on an H100 or later, where it builds a plan for each new shape. Few of ours repeat.
        torch.backends.cuda.enable_cudnn_sdp(False)
    try:
        return model.to(device())
    except (AssertionError, RuntimeError) as error:
        reason = str(error).strip().partition("\n")[0][:160]
        raise BnqaError(
            f"The model cannot be put on the GPU ({reason}). Free its memory, install a torch that fits "
            "its driver, or set CUDA_VISIBLE_DEVICES to nothing to use the CPU."
        ) from error


def cores() -> int:
    """Those that this process may use, or fewer by OMP_NUM_THREADS, as on a cluster's worker."""
    import loky  # It knows a container's quota.

    allowed = loky.cpu_count()
    limit = os.environ.get("OMP_NUM_THREADS", "")
    return min(allowed, int(limit)) if limit.isdecimal() and int(limit) else allowed


def memory() -> int:
    """In bytes: the machine's, or less in a container."""
    sizes = [os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")]
    for file in _CONTAINER_LIMITS:
        with suppress(OSError, ValueError):  # With no limit, the file is missing or says "max".
            sizes.append(int(Path(file).read_text()))
    return min(sizes)


def resolve_precision(
    precision: str, on_cpu: str = "int8", half: str = "float16", on_gpu: Callable[[], list[str]] | None = None
) -> str:
    """What `auto` means: half precision on a GPU that has it, and `on_cpu` with none."""
    if precision != "auto":
        return precision
    if not (offered := (on_gpu or gpu_precisions)()):
        return on_cpu
    return half if half in offered else "float32"
