"""Our paired bootstrap against sacreBLEU's on FLORES dev, and how often each test sees a false difference."""

import os
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
from sacrebleu.metrics import BLEU, CHRF
from sacrebleu.significance import PairedTest

from bnqa.formats.plain import read_lines
from bnqa.params.comparison import Scoring
from bnqa.text.normalize import tidy
from bnqa.translation.comparison import compare
from bnqa.translation.metrics import Texts, chrf
from bnqa.translation.significance import compare_pairs, resample

SYSTEMS = ("google", "microsoft", "bergamot-tiny", "nllb")
SHUFFLES = 400


def lines(suffix):
    return [tidy(line) for line in read_lines(Path(os.environ["BNQA_MIRROR"]) / f"mt/flores-dev.{suffix}")]


def agreement(texts):
    start = time.process_time()
    pairs = compare({"flores": texts}, Scoring(), "bn", 12345)["flores"].report["pairs"]
    ours = {(pair["metric"], pair["first"], pair["second"]): pair["bootstrap_p"] for pair in pairs}
    middle = time.process_time()
    theirs = {}
    references = [texts.references]
    metrics = {"BLEU": BLEU(references=references), "chrF2++": CHRF(word_order=2, references=references)}
    for place, baseline in enumerate(SYSTEMS[:-1]):  # It tests against one baseline at a time.
        _, found = PairedTest(list(texts.translations.items())[place:], metrics, None, test_type="bs")()
        for metric, label in zip(("bleu", "chrf"), metrics, strict=True):
            for other, result in zip(SYSTEMS[place + 1 :], found[label][1:], strict=True):
                theirs[metric, baseline, other] = result.p_value
    print(f"CPU s for all pairs: ours {middle - start:.1f}, sacreBLEU {time.process_time() - middle:.1f}")
    print(f"Same verdict: {sum((ours[key] < 0.05) == (theirs[key] < 0.05) for key in ours)} of {len(ours)}")
    print(f"Largest difference in p: {max(abs(ours[key] - theirs[key]) for key in ours):.5f}")


def false_alarms(texts):
    """Two systems whose lines are swapped at random are equally good."""
    measured = chrf(replace(texts, translations={name: texts.translations[name] for name in SYSTEMS[:2]}))
    random, segments = np.random.default_rng(1), np.arange(len(texts.sources))
    pairs = []
    for seed in range(SHUFFLES):
        first = random.integers(2, size=len(segments))
        pick = np.array([first, 1 - first]), segments
        mixed = replace(
            measured, statistics=measured.statistics[pick], segment_scores=measured.segment_scores[pick]
        )
        pairs += compare_pairs("ab", mixed, resample(mixed, 1000, seed), Scoring())
    for key in ("bootstrap_p", "bootstrap_p_corrected", "t_test_p"):
        print(f"{key} < 0.05 in {np.mean([pair[key] < 0.05 for pair in pairs]):.1%} of {SHUFFLES} shuffles")


if __name__ == "__main__":
    flores = Texts(lines("en"), lines("bn"), {name: lines(f"{name}.bn") for name in SYSTEMS})
    agreement(flores)
    false_alarms(flores)
