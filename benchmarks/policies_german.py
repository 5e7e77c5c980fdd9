"""Turns lost by the paper's rule and by ours, at the threshold where the paper's loses nearest to 35%.

Run it in a project after `make repro PROFILE=german`.
"""

import numpy as np

from bnqa.conversations.filter import Thresholds, apply_filter
from bnqa.formats.tables import read_parquet
from bnqa.params.conversations import Filter
from bnqa.stages import paths

segments, roster = read_parquet(paths.REPAIRED), read_parquet(paths.ROSTER)
no_flags = [[]] * len(segments)
variants = {"checks": segments, "no checks": segments.assign(flags=no_flags, first_flags=no_flags)}
survival = {
    f"{policy}, {name}": limits
    for name, table in variants.items()
    for policy, limits in apply_filter(table, roster, Filter(), Thresholds(0, 0)).survival.items()
}
papers = survival["conversation_without_repair, no checks"]
threshold = min(np.arange(101) / 100, key=lambda level: abs((papers < level).mean() - 0.35))
print(f"{len(papers):,} turns, threshold {threshold}")
for name, limits in survival.items():
    print(f"{name}: {(limits < threshold).mean():.1%} lost")
