"""How the segments were made. It is stored beside them, so that the filter needs no model to say so."""

from dataclasses import dataclass

import pandas as pd

from bnqa.models.scorers import default_threshold, scorer_model, scorer_signature
from bnqa.models.translators import system_signature
from bnqa.params.chat import ChatSpec
from bnqa.params.conversations import Estimate, Repair
from bnqa.params.translator import SystemSpec
from bnqa.translation.repair import repair_level


@dataclass(frozen=True)
class Method:
    models: list[dict[str, str]]  # Each has its role, model and signature.
    default_threshold: float
    checks: bool
    repair_below: float | None  # None without repair.
    repair_test_below: float | None


def describe(
    segments: pd.DataFrame, rewriter: ChatSpec | None, system: SystemSpec, estimate: Estimate, repair: Repair
) -> Method:
    models = []
    if rewriter and (segments["form"] == "rewrite").any():
        from bnqa.models.chat import chat_signature  # Slow to import, and seldom needed.

        models.append(("Rewriting spans", rewriter.resolved().model or "", chat_signature(rewriter)))
    models.append(("Translation", _name(system), system_signature(system)))
    origins = set(segments["origin"].unique())
    for key, spec in repair.systems.items():
        if key in origins:
            models.append((f"Repair ({key})", _name(spec), system_signature(spec)))
    models.append(("Quality scores", scorer_model(estimate.scorer), scorer_signature(estimate.scorer)))
    return Method(
        [{"role": role, "model": model, "signature": signature} for role, model, signature in models],
        default_threshold(estimate.scorer),
        estimate.checks,
        repair_level(repair.below, estimate) if repair.enabled else None,
        repair_level(repair.test_below, estimate) if repair.enabled else None,
    )


def _name(spec: SystemSpec) -> str:
    return spec.weights or spec.chat_model.resolved().model or ""
