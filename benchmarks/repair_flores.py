"""Does repair bring translations closer to the reference? Four real systems' output on FLORES dev.

BNQA_MIRROR=FOLDER python benchmarks/repair_flores.py [BELOW ...]
"""

import os
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from sacrebleu.metrics import CHRF

from bnqa.formats.plain import read_lines
from bnqa.params.conversations import Estimate, Repair
from bnqa.params.translator import SystemSpec
from bnqa.text.normalize import tidy
from bnqa.translation.repair import Candidate, judge, repair

SYSTEMS = ("nllb", "google", "microsoft", "bergamot-tiny")
DRAWS = 1000
FOLDER = Path(os.environ["BNQA_MIRROR"]) / "mt"
METRIC = CHRF(word_order=2)


def bangla(name: str) -> list[str]:
    return [tidy(line) for line in read_lines(FOLDER / name)]


def main(levels: list[float | str], scratch: Path) -> None:
    sources, references = read_lines(FOLDER / "flores-dev.en"), bangla("flores-dev.bn")
    outputs = {name: bangla(f"flores-dev.{name}.bn") for name in SYSTEMS}
    # Per-segment counts, so that the corpus score of any choice of systems is one sum.
    counts = np.array([METRIC._extract_corpus_statistics(outputs[name], [references]) for name in SYSTEMS])
    specs = {}
    for name, lines in outputs.items():
        pd.DataFrame({"source": sources, "translation": lines}).to_parquet(scratch / f"{name}.parquet")
        specs[name] = SystemSpec(name="recorded", model=str(scratch / f"{name}.parquet"))

    def chrf(choice: np.ndarray) -> float:
        return METRIC._compute_score_from_stats(counts[choice, np.arange(len(sources))].sum(0).tolist()).score

    print("| First | `below` | Replaced | chrF++ before | Repaired | Random choice (95% of draws) |")
    for place, name in enumerate(SYSTEMS[:2]):
        judged = judge(sources, outputs[name], Estimate(), "bn")
        first = [Candidate(text, *found) for text, found in zip(outputs[name], judged, strict=True)]
        others = {other: spec for other, spec in specs.items() if other != name}
        for below in levels:
            settings = Repair(below=below, alternatives=0, systems=others)
            best = repair(sources, first, specs[name], settings, Estimate(), "bn")
            choice = np.array(
                [SYSTEMS.index(each.origin) if each.origin in others else place for each in best]
            )
            rivals = np.random.default_rng(1).choice(
                [SYSTEMS.index(key) for key in others], (DRAWS, len(best))
            )
            random = [chrf(np.where(choice != place, draw, place)) for draw in rivals]
            low, high = np.percentile(random, [2.5, 97.5])
            print(
                f"| {name} | {below} | {(choice != place).sum()} | {chrf(np.full(len(best), place)):.2f} "
                f"| {chrf(choice):.2f} | {np.mean(random):.2f} ({low:.2f} to {high:.2f}) |",
                flush=True,
            )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main([float(level) for level in sys.argv[1:]] or ["default"], Path(folder))
