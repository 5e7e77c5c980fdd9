"""What this machine has, found without importing an inference library."""

import ctypes
import os
from functools import cache


@cache
def has_cuda() -> bool:
    try:
        driver = ctypes.CDLL("libcuda.so.1")
    except OSError:
        return False
    count = ctypes.c_int()
    return driver.cuInit(0) == 0 and driver.cuDeviceGetCount(ctypes.byref(count)) == 0 and count.value > 0


def device() -> str:
    return "cuda" if has_cuda() else "cpu"


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def resolve_precision(precision: str, on_cpu: str = "int8") -> str:
    """What `auto` means here: half precision on CUDA, and the engine's best on a CPU."""
    if precision != "auto":
        return precision
    return "float16" if has_cuda() else on_cpu
