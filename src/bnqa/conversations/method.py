"""How the segments were made. It is stored beside them, so that the filter needs no model to say so."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import pandas as pd

from bnqa.models.scorers import default_threshold, scorer_model, scorer_signature
from bnqa.models.translators import system_signature
from bnqa.params.chat import ChatSpec
from bnqa.params.conversations import Estimate, Repair
from bnqa.params.translator import SystemSpec
from bnqa.translation.repair import repair_level

_Row = tuple[str, str, str]


@dataclass(frozen=True)
class Method:
    models: list[dict[str, str]]  # Each has its role, model and signature.
    default_threshold: float
    checks: bool
    repair_below: float | None  # None without repair.
    repair_test_below: float | None


def translated_by(system: SystemSpec) -> dict[str, str]:
    return {"Translation": system_signature(system)}


def scored_by(estimate: Estimate) -> dict[str, str]:
    return {"Quality scores": scorer_signature(estimate.scorer)}


def describe(
    segments: pd.DataFrame,
    signatures: Mapping[str, str],
    rewriter: ChatSpec | None,
    system: SystemSpec,
    estimate: Estimate,
    repair: Repair,
) -> Method:
    """`signatures` are the earlier stages' own. Repair gets a row where this machine's differ from them."""

    def rows(role: str, model: str, here: Callable[[], dict[str, str]], repaired: bool) -> list[_Row]:
        then = signatures.get(role) or here()[role]
        now = here()[role] if repaired else then
        return [(role, model, then), *([(f"{role} in repair", model, now)] if now != then else [])]

    models: list[_Row] = []
    if rewriter and (segments["form"] == "rewrite").any():
        from bnqa.models.chat import chat_signature  # Slow to import, and seldom needed.

        models.append(("Rewriting spans", rewriter.resolved().model or "", chat_signature(rewriter)))
    origins = set(segments["origin"].unique())
    by_itself = bool(origins & {"alternative", "clauses"})
    models += rows("Translation", _name(system), lambda: translated_by(system), by_itself)
    for key, spec in repair.systems.items():
        if key in origins:
            models.append((f"Repair ({key})", _name(spec), system_signature(spec)))
    scorer = scorer_model(estimate.scorer)
    models += rows("Quality scores", scorer, lambda: scored_by(estimate), segments["repaired"].any())
    return Method(
        [{"role": role, "model": model, "signature": signature} for role, model, signature in models],
        default_threshold(estimate.scorer),
        estimate.checks,
        repair_level(repair.below, estimate) if repair.enabled else None,
        repair_level(repair.test_below, estimate) if repair.enabled else None,
    )


def _name(spec: SystemSpec) -> str:
    return spec.weights or spec.chat_model.resolved().model or ""
