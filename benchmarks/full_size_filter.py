"""Time and memory of a new threshold at the paper's size: 20,000 conversations, 764,000 segments.

    BNQA_MIRROR=FOLDER python benchmarks/full_size_filter.py [CONVERSATIONS]

The texts are real Bangla, shuffled into conversations, and the scores are random.
"""

import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

from bnqa.conversations.filter import Thresholds, apply_filter
from bnqa.conversations.method import Method
from bnqa.conversations.summary import sweep
from bnqa.files import write_json, write_parquet, write_text
from bnqa.formats.plain import read_lines
from bnqa.formats.tables import read_parquet
from bnqa.params.conversations import Filter
from bnqa.stages import paths
from bnqa.text.normalize import tidy

SENTENCES, TURNS = 16, 11
MIRROR = Path(os.environ["BNQA_MIRROR"]).resolve() / "mt"


def generate(count: int) -> None:
    random = np.random.default_rng(1)
    layout = [("story", 0, position) for position in range(SENTENCES)]
    layout += [(kind, turn, 0) for turn in range(1, TURNS + 1) for kind in ("question", "answer")]
    table = pd.DataFrame(layout * count, columns=["kind", "turn", "position"])
    in_story, size = table["kind"] == "story", len(table)
    table["conversation"] = [f"{number:030}" for number in range(count) for _ in layout]
    table["id"] = table["conversation"] + "/" + table.index.astype(str)
    long, short = random.integers(997, size=size), random.integers(1000, size=size)
    for column, code in (("source", "en"), ("translation", "bn")):
        sentences = [tidy(line) for line in read_lines(MIRROR / f"flores-dev.{code}")]
        phrases = [" ".join(tidy(line).split()[:5]) for line in read_lines(MIRROR / f"ntrex.{code}")]
        texts = zip(in_story, long, short, strict=True)  # A number on each, so that no two are alike.
        table[column] = [
            f"{sentences[a] if story else phrases[b]} {n}" for n, (story, a, b) in enumerate(texts)
        ]
    table = table.assign(
        score=np.where(random.random(size) < 0.005, 0.3, 0.9),
        flags=[[]] * size,
        matches_evidence=pd.array([True] * size, dtype="boolean"),
        gap=np.where(table["position"] > 0, " ", ""),
        evidence_start=0,
        evidence_stop=(table["kind"] == "answer").astype(int),
        **{"fixed": False, "repaired": True, "origin": "first", "answer_type": "long", "form": "free"},
        **{"span": "", "refusal": "", "refused_rewrite": ""},
    )
    before = {f"first_{name}": table[name] for name in ("translation", "score", "flags", "matches_evidence")}
    write_parquet(paths.REPAIRED, table.assign(**before))
    names = table["conversation"].unique()
    splits = random.choice(["train", "validation", "test"], count, p=[0.9, 0.05, 0.05])
    roster = pd.DataFrame({"id": names, "story_id": names, "split": splits})
    write_parquet(paths.ROSTER, roster.assign(source="made", domain="", title="", rejected=""))
    write_json(paths.METHOD, Method([], 0.5, True, 0.5, 0.5))
    write_text(Path("params.yaml"), "conversations: {sources: {made: {path: none}}}\n")
    print(f"{count:,} conversations, {size:,} segments")


def main(count: int) -> None:
    generate(count)
    start = time.perf_counter()
    subprocess.run([sys.executable, "-m", "bnqa.stages", "filter"], check=True)
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    print(
        f"filter stage: {time.perf_counter() - start:.1f} s, {used.ru_utime + used.ru_stime:.1f} s of CPU, "
        f"{used.ru_maxrss / 2**20:.2f} GB"
    )
    start, cpu = time.perf_counter(), time.process_time()
    filtered = apply_filter(
        read_parquet(paths.REPAIRED), read_parquet(paths.ROSTER), Filter(), Thresholds(0.5, 0.5)
    )
    points = len(list(sweep(filtered)))
    wall, cpu = time.perf_counter() - start, time.process_time() - cpu
    print(f"sweep, {points} points: {wall:.1f} s, {cpu:.1f} s of CPU")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        main(int(sys.argv[1]) if sys.argv[1:] else 20_106)
