"""How often the threshold's 95% interval holds the true value, in simulation.

PYTHONPATH=tests python benchmarks/threshold_coverage.py [TRIALS]
"""

import sys

from helpers.simulated_ratings import SHAPES, coverage

SIZES = (100, 300, 1000)

trials = int(sys.argv[1]) if sys.argv[1:] else 200
print("Coverage, (median width), and trials that gave a threshold, at", *SIZES, "ratings")
for shape in SHAPES:
    for weighted in (False, True):
        cells = ["{:.1%} ({:.2f}) {}".format(*coverage(shape, size, weighted, trials)) for size in SIZES]
        print(shape, "stratified" if weighted else "random", *cells, sep=" | ", flush=True)
