"""Time and memory of every conversation stage at the paper's size, and how they grow beyond it.

    BNQA_MIRROR=FOLDER python benchmarks/full_size.py             # also a new threshold, and 1% more
    BNQA_MIRROR=FOLDER python benchmarks/full_size.py --times 10  # the stages alone, at both sizes

Each stage is a whole process, in a project from `bnqa init` with a generated corpus (full_size_corpus.py) and
an empty result cache. No model runs, since that would take days on a CPU: the cache is handed made-up
translations and scores (full_size_stage.py). So the figures are everything but the models' own time and
memory. Peak memory is that of a stage's processes together.
"""

import json
import os
import subprocess
import sys
import tempfile
from argparse import ArgumentParser
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import chdir, contextmanager, suppress
from pathlib import Path

import psutil
from measure import BNQA, Cost, measured

HERE = Path(__file__).resolve().parent
DVC = BNQA.with_name("dvc")
# Each file's layout, role and share of the conversations, which make 38.2 segments a conversation.
SOURCES = {
    "coqa-train": ("coqa", "train", 0.42),
    "coqa-dev": ("coqa", "dev", 0.025),
    "quac-train": ("quac", "train", 0.505),
    "quac-dev": ("quac", "dev", 0.05),
}
TO_SPLITS = ("segment", "translate", "estimate", "repair", "calibrate", "filter")
LATER = ("heuristics", "baselines", "report", "track")
ASKED = Path("asked.txt")
HEADING = "Seconds | CPU seconds | Peak GB | Texts for a model |\n|---|--:|--:|--:|--:|"


def script(name, *arguments):
    return [sys.executable, HERE / f"full_size_{name}.py", *map(str, arguments)]


def run(*command):
    subprocess.run(command, check=True, stdout=sys.stderr)


def cost_of(command):
    """`measured` knows the largest process only, and a stage has a second one for Great Expectations."""
    together = 0
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(measured, command, stdout=sys.stderr)
        while not wait([running], 0.2).done:
            with suppress(psutil.Error):
                children = psutil.Process().children(recursive=True)
                together = max(together, sum(child.memory_info().rss for child in children))
    cost = running.result()
    return cost._replace(gigabytes=max(cost.gigabytes, together / 2**30))


def row(name, *commands):
    ASKED.write_bytes(b"")
    seconds, cpu_seconds, gigabytes = zip(*map(cost_of, commands), strict=True)
    cost = Cost(sum(seconds), sum(cpu_seconds), max(gigabytes))
    with ASKED.open("rb") as file:
        asked = sum(1 for _ in file)
    print(f"| {name} | {cost.seconds:.1f} | {cost.cpu_seconds:.1f} | {cost.gigabytes:.2f} | {asked:,} |")
    return cost


def add_source(profile, key, layout, role, count):
    run(*script("corpus", f"{key}.json", layout, max(round(count), 3)))
    profile["conversations"]["sources"][key] = {"path": f"{key}.json", "role": role, "dataset": layout}


def use(profile):
    Path("profiles/generated.yaml").write_text(json.dumps(profile))
    run(BNQA, "use", "generated", "--force")


@contextmanager
def project(count, keep_in):
    """Work in a new project with this many conversations. Gives its profile."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(keep_in or scratch, str(count)).resolve()
        run(BNQA, "init", folder)
        with chdir(folder):
            os.environ["BNQA_CACHE"] = str(folder / "cache")
            Path("model").mkdir()
            Path("model/config.json").write_text("{}")
            profile = {
                "conversations": {"sources": {}},
                "translate": {"system": {"name": "nllb-600m", "model": "model"}},
            }
            for key, (layout, role, share) in SOURCES.items():
                add_source(profile, key, layout, role, count * share)
            use(profile)
            run(DVC, "repro", "--quiet", "installed")
            yield profile


def stages(count):
    print(f"\n| {count:,} conversations | {HEADING}")
    costs = {"import": row("import", *(script("stage", "import_conversations", key) for key in SOURCES))}
    costs |= {name: row(name, script("stage", name)) for name in (*TO_SPLITS, *LATER)}
    subprocess.run(script("checks", "describe"), check=True)
    return costs


def changes(profile, count):
    run(DVC, "commit", "--force", "--quiet")
    print(f"\n| A change | {HEADING}")
    use(profile | {"filter": {"threshold": 0.55}})
    row("A new threshold: `dvc repro filter`", [DVC, "repro", "filter"])
    row("The sweep of 51 thresholds, without the splits", script("checks", "sweep"))

    Path("data/conversations/roster.parquet").rename("old_roster.parquet")
    add_source(profile, "more", "coqa", "mixed", count / 100)
    use(profile)
    to_splits = [script("stage", name) for name in TO_SPLITS]
    row("1% more, import to filter", script("stage", "import_conversations", "more"), *to_splits)
    subprocess.run(script("checks", "growth"), check=True)


def compare(small, large, times):
    for costs in (small, large):
        seconds, cpu_seconds, gigabytes = zip(*costs.values(), strict=True)
        costs["All"] = Cost(sum(seconds), sum(cpu_seconds), max(gigabytes))
    print(f"\n| Stage | Seconds | At {times} times | Ratio | Peak GB | At {times} times |")
    print("|---|--:|--:|--:|--:|--:|")
    for name, one in small.items():
        many = large[name]
        print(
            f"| {name} | {one.seconds:.1f} | {many.seconds:.1f} | {many.seconds / one.seconds:.1f} "
            f"| {one.gigabytes:.2f} | {many.gigabytes:.2f} |"
        )


def main():
    parser = ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("conversations", type=int, nargs="?", default=20_000)
    parser.add_argument("--times", type=int, help="compare the stages with a corpus so many times as large")
    parser.add_argument("--folder", type=Path, help="work here, and keep the projects")
    options = parser.parse_args()
    if "BNQA_MIRROR" not in os.environ:
        parser.error("set BNQA_MIRROR to the folder that has conversations/ and mt/")
    os.environ["BNQA_MIRROR"] = str(Path(os.environ["BNQA_MIRROR"]).resolve())
    os.environ["DVC_NO_ANALYTICS"] = "1"
    os.environ.pop("MLFLOW_TRACKING_URI", None)
    sys.stdout.reconfigure(line_buffering=True)

    count = options.conversations
    with project(count, options.folder) as profile:
        small = stages(count)
        if not options.times:
            changes(profile, count)
    if options.times:
        with project(count * options.times, options.folder):
            compare(small, stages(count * options.times), options.times)


if __name__ == "__main__":
    main()
