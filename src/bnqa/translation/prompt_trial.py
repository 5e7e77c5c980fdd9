"""Choosing a chat model's prompt style."""

from collections.abc import Collection, Sequence
from typing import Any

from bnqa.errors import BnqaError
from bnqa.models.translators import translate_texts
from bnqa.models.translators.chat import PROMPTS
from bnqa.params.comparison import Scoring
from bnqa.params.translator import SystemSpec
from bnqa.text.normalize import tidy
from bnqa.translation.comparison import compare
from bnqa.translation.metrics import Texts


def pick_prompt(
    spec: SystemSpec,
    sources: Sequence[str],
    references: Sequence[str],
    scored_sources: Collection[str],
    language: str,
    seed: int,
) -> tuple[SystemSpec, dict[str, Any]]:
    """The system with the style that has the highest chrF++ on these segments, and the trial's report.

    The best of three tries is lucky as well as good, so no segment in `scored_sources` takes part.
    """
    scored = {tidy(source, "en").casefold() for source in scored_sources}
    rows = [
        row for row in zip(sources, references, strict=True) if tidy(row[0], "en").casefold() not in scored
    ]
    if not rows:
        raise BnqaError(
            "Every segment of compare.prompt_trial is also in a scored test set. "
            "Give it other text, or keep the two apart with `limit` and `skip`."
        )
    held_out, expected = zip(*rows, strict=True)
    styled = {
        style: spec.model_copy(update={"prompt": style}) for style in dict.fromkeys([spec.prompt, *PROMPTS])
    }
    translations = {style: translate_texts(each, held_out, language) for style, each in styled.items()}
    trial = {"the prompt trial": Texts(held_out, expected, translations)}
    (comparison,) = compare(trial, Scoring(metrics=["chrf"], examples=0), language, seed).values()
    report = comparison.report
    best = max(styled, key=lambda style: report["systems"][style]["chrf"])  # A tie keeps the given style.
    return styled[best], {
        "best": best,
        "segments": report["segments"],
        "left_out": len(sources) - len(rows),
        "styles": report["systems"],
        "pairs": report["pairs"],
    }
