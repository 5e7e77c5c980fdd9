"""Build, check and benchmark Bangla question-answering data."""

import os
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from bnqa.api import (
        Benchmark,
        BnqaError,
        Quality,
        build_benchmark,
        estimate_quality,
        load_benchmark,
        load_split,
        normalize,
        on_cluster,
        score_answers,
        translate,
    )

__all__ = [
    "Benchmark",
    "BnqaError",
    "Quality",
    "build_benchmark",
    "estimate_quality",
    "load_benchmark",
    "load_split",
    "normalize",
    "on_cluster",
    "score_answers",
    "translate",
]

# Nothing phones home. Libraries read these as they are imported, so they are set before any is.
os.environ.update(
    DVC_NO_ANALYTICS="1",
    GRADIO_ANALYTICS_ENABLED="False",
    GX_ANALYTICS_ENABLED="false",
    HF_HUB_DISABLE_TELEMETRY="1",
    MLFLOW_DISABLE_TELEMETRY="true",
    ORT_DISABLE_TELEMETRY="1",
    RAY_USAGE_STATS_ENABLED="0",
)
# PyTorch's threads wait for each other by spinning, which is ten times slower on a machine with other work.
os.environ.setdefault("GOMP_SPINCOUNT", "10000")


def __getattr__(name: str) -> object:
    """The API is imported on first use, so that commands and stages do not pay for it."""
    if name not in __all__:
        raise AttributeError(f"module 'bnqa' has no attribute {name!r}")
    return getattr(import_module("bnqa.api"), name)


def __dir__() -> list[str]:
    return [*globals(), *__all__]
