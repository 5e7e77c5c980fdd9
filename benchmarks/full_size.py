"""Time and memory of every conversation stage at the paper's size, or any other.

    BNQA_MIRROR=FOLDER python benchmarks/full_size.py [CONVERSATIONS] [--no-growth] [--folder KEEP_HERE]

Each stage is a whole process, on a generated corpus (full_size_corpus.py) and an empty result cache. No model
runs, since that would take days on a CPU: the cache is handed made-up translations and scores
(full_size_stage.py). So the figures are everything but the models' own time and memory.
"""

import json
import os
import subprocess
import sys
import tempfile
from argparse import SUPPRESS, ArgumentParser
from pathlib import Path

from measure import measured

HERE = Path(__file__).resolve().parent
# Each file's layout, role and share of the conversations, which make 38.2 segments a conversation.
SOURCES = {
    "coqa-train": ("coqa", "train", 0.42),
    "coqa-dev": ("coqa", "dev", 0.025),
    "quac-train": ("quac", "train", 0.505),
    "quac-dev": ("quac", "dev", 0.05),
}
TO_SPLITS = ("segment", "translate", "estimate", "repair", "calibrate", "filter")
ASKED = Path("asked.txt")


def python(script, *arguments):
    return [sys.executable, str(HERE / script), *map(str, arguments)]


def row(name, *commands):
    ASKED.write_bytes(b"")
    costs = [measured(command) for command in commands]
    seconds, cpu_seconds, gigabytes = zip(*costs, strict=True)
    with ASKED.open("rb") as file:
        asked = sum(1 for _ in file)
    print(f"| {name} | {sum(seconds):.1f} | {sum(cpu_seconds):.1f} | {max(gigabytes):.2f} | {asked:,} |")


def stage(*arguments):
    return python("full_size_stage.py", *arguments)


def add_source(params, key, layout, role, count):
    subprocess.run(python("full_size_corpus.py", f"{key}.json", layout, max(round(count), 3)), check=True)
    params["conversations"]["sources"][key] = {"path": f"{key}.json", "role": role, "dataset": layout}
    save(params)


def save(params):
    Path("params.yaml").write_text(json.dumps(params))


def main(count, growth):
    os.environ["BNQA_CACHE"] = str(Path("cache").resolve())
    Path("model").mkdir()
    Path("model/config.json").write_text("{}")
    params = {
        "conversations": {"sources": {}},
        "translate": {"system": {"name": "nllb-600m", "model": "model"}},
    }
    for key, (layout, role, share) in SOURCES.items():
        add_source(params, key, layout, role, count * share)

    print("| Stage | Seconds | CPU seconds | Peak GB | Texts for a model |\n|---|--:|--:|--:|--:|")
    row("import, four files", *(stage("import_conversations", key) for key in SOURCES))
    for name in (*TO_SPLITS, "heuristics", "baselines"):
        row(name, stage(name))
    save(params | {"filter": {"threshold": 0.55}})
    row("A new threshold", stage("filter"))
    row("The sweep alone", python("full_size.py", "--part", "sweep"))
    subprocess.run(python("full_size.py", "--part", "describe"), check=True)
    if growth:
        Path("data/conversations/roster.parquet").rename("old_roster.parquet")
        add_source(params, "more", "coqa", "mixed", count / 100)
        print("\n| 1% more | Seconds | CPU seconds | Peak GB | Texts for a model |\n|---|--:|--:|--:|--:|")
        row("import to filter", stage("import_conversations", "more"), *map(stage, TO_SPLITS))
        subprocess.run(python("full_size.py", "--part", "check_growth"), check=True)


# These three run in processes of their own, since a child's peak memory starts from its parent's.


def sweep():
    from bnqa.conversations import filter as filtering
    from bnqa.conversations import summary
    from bnqa.conversations.parts import read_parts
    from bnqa.formats.tables import read_parquet
    from bnqa.params.conversations import Filter
    from bnqa.stages import paths

    roster, thresholds = read_parquet(paths.ROSTER), filtering.Thresholds(0.5, 0.5)
    parts = [
        filtering.without_text(filtering.apply_filter(part, roster, Filter(), thresholds))
        for part in read_parts(paths.REPAIRED, "Sweeping")
    ]
    assert len({point["x"] for point in summary.sweep(filtering.whole(parts))}) == 51


def describe():
    from bnqa.conversations.parts import read_parts
    from bnqa.formats.plain import read_json
    from bnqa.stages import paths

    texts = {
        hash(text) for part in read_parts(paths.SEGMENTS, "Counting", ["source"]) for text in part["source"]
    }
    kept, repair = (read_json(paths.METRICS / f"{name}.json") for name in ("filter", "repair"))
    segments = kept["segments"]["in"]
    print(
        f"\n{kept['conversations']['in']:,} conversations, {segments:,} segments, of which "
        f"{len(texts) / segments:.0%} are distinct and {repair['repaired'] / segments:.1%} repaired. "
        f"The new threshold keeps {kept['segments']['kept_percent']}%. No model ran."
    )


def check_growth():
    from bnqa.conversations.parts import read_parts
    from bnqa.formats.plain import read_lines
    from bnqa.formats.tables import read_parquet
    from bnqa.stages import paths

    old, roster = read_parquet(Path("old_roster.parquet")), read_parquet(paths.ROSTER).set_index("id")
    moved = (roster.loc[old["id"], "split"].to_numpy() != old["split"]).sum()
    new = [
        text
        for part in read_parts(paths.SEGMENTS, "Checking", ["source"])
        for text in part.loc[~part["conversation"].isin(old["id"]), "source"]
    ]
    # A model may be asked for one sentence or clause of a segment.
    together = "\n".join(new)
    stale = [text for text in set(read_lines(ASKED)) - set(new) if text not in together]
    print(
        f"\n{len(new):,} new segments. Texts for a model that are in none of them: {len(stale)}. "
        f"Old conversations that changed split: {moved}."
    )
    sys.exit(bool(stale or moved))


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("conversations", type=int, nargs="?", default=20_000)
    parser.add_argument("--no-growth", action="store_true", help="leave out the rerun with 1%% more")
    parser.add_argument("--folder", type=Path, help="a new folder to work in, which is kept")
    parser.add_argument("--part", help=SUPPRESS)
    options = parser.parse_args()
    if options.part:
        sys.exit({"sweep": sweep, "describe": describe, "check_growth": check_growth}[options.part]())
    sys.stdout.reconfigure(line_buffering=True)
    os.environ["BNQA_MIRROR"] = str(Path(os.environ["BNQA_MIRROR"]).resolve())
    with tempfile.TemporaryDirectory() as scratch:
        if options.folder:
            options.folder.mkdir(parents=True)
        os.chdir(options.folder or scratch)
        main(options.conversations, not options.no_growth)
