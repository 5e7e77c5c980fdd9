"""How often simulated readers are called flat, and how often a cell's interval holds the true score."""

import sys
from collections import Counter
from pathlib import Path

from bnqa.long_context.positions import position_effect
from bnqa.stats import mean_score

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from helpers.simulated_readers import simulated_answers

RUNS = 1000
READERS = [  # Passages, and the true accuracy at each position.
    (15, {1: 0.5, 5: 0.5, 10: 0.5}),
    (120, {1: 0.5, 5: 0.5, 10: 0.5}),
    (120, {1: 0.6, 5: 0.4, 10: 0.6}),
]

for passages, curve in READERS:
    shapes, covered = Counter(), 0
    for seed in range(RUNS):
        answers = simulated_answers(curve, seed, passages)
        shapes[position_effect(answers, "em")["shape"]] += 1
        middle = answers[answers["position"] == 5]
        estimate = mean_score(middle["em"], middle["passage_id"])
        covered += estimate.low <= curve[5] <= estimate.high
    print(f"{passages} passages, {curve}: {dict(shapes)}, {covered} of {RUNS} intervals hold the truth")
