"""What full_size.py asks of a finished project, in a process of its own so as not to weigh on the stages.

python benchmarks/full_size_checks.py describe|sweep|growth
"""

import sys
from pathlib import Path

from bnqa.conversations import filter as filtering
from bnqa.conversations import summary
from bnqa.conversations.parts import read_parts
from bnqa.formats.plain import read_json, read_lines
from bnqa.formats.tables import read_parquet
from bnqa.params.conversations import Filter
from bnqa.stages import paths


def describe():
    kept, repair = (read_json(paths.METRICS / f"{name}.json") for name in ("filter", "repair"))
    segments = kept["segments"]
    print(
        f"\n{kept['conversations']['in']:,} conversations and {segments['in']:,} segments, of which "
        f"{repair['repaired'] / segments['in']:.1%} are repaired and {segments['kept_percent']}% kept."
    )


def sweep():
    """The part of the filter stage that draws the curve."""
    roster, thresholds = read_parquet(paths.ROSTER), filtering.Thresholds(0.5, 0.5)
    parts = [
        filtering.without_text(filtering.apply_filter(part, roster, Filter(), thresholds))
        for part in read_parts(paths.REPAIRED, "Sweeping")
    ]
    assert len({point["x"] for point in summary.sweep(filtering.whole(parts))}) == 51


def growth():
    old, roster = read_parquet(Path("old_roster.parquet")), read_parquet(paths.ROSTER).set_index("id")
    moved = (roster.loc[old["id"], "split"].to_numpy() != old["split"]).sum()
    new = [
        text
        for part in read_parts(paths.SEGMENTS, "Checking", ["source"])
        for text in part.loc[~part["conversation"].isin(old["id"]), "source"]
    ]
    # A model may be asked for one sentence or clause of a segment.
    together = "\n".join(new)
    stale = [text for text in set(read_lines(Path("asked.txt"))) - set(new) if text not in together]
    print(
        f"\n{len(new):,} new segments. Texts for a model that are in none of them: {len(stale)}. "
        f"Old conversations that changed split: {moved}."
    )
    sys.exit(bool(stale or moved))


if __name__ == "__main__":
    {"describe": describe, "sweep": sweep, "growth": growth}[sys.argv[1]]()
