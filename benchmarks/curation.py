"""The figures of docs/passages.md: what curation keeps, whether answers survive, and wikitext speed.

    BNQA_MIRROR=... python benchmarks/curation.py [SEED]

With a seed, it also prints 50 random passages to read. The comparison needs mwparserfromhell.
"""

import bz2
import html
import os
import random
import re
import sys
import time
from importlib.util import find_spec
from pathlib import Path
from timeit import timeit

from bnqa.formats.passages import read_passages
from bnqa.formats.questions import read_questions
from bnqa.formats.wikitext import to_prose
from bnqa.long_context.curate import curate, curation_metrics
from bnqa.long_context.gold import gold_passage
from bnqa.params.passages import Curate
from bnqa.text.answers import holds_answer

MIRROR = Path(os.environ["BNQA_MIRROR"])
QUESTIONS = {
    "questions/banglarqa-validation.json": "bn",
    "questions/tydiqa-1000.csv": "bn",
    "questions/tydiqa-goldp-dev-bengali.json": "bn",
    "long-context/nq-open-oracle.jsonl.gz": "en",
}

started = time.process_time()
kept, rejects = curate(read_passages(MIRROR / "wikipedia/bnwiki-crawl-2018.tar.gz"), Curate(), "bn")
print(curation_metrics(kept, rejects), f"in {time.process_time() - started:.1f} s of CPU")

for name, language in QUESTIONS.items():
    questions = read_questions(MIRROR / name)
    spans = [each for each in questions if any(holds_answer(each.context, a, language) for a in each.answers)]
    survivors = sum(gold_passage(each, Curate(), language) is not None for each in spans)
    print(f"{name}: the answer survives in {survivors} of {len(spans)}")

if find_spec("mwparserfromhell"):
    from mwparserfromhell import parse

    export = bz2.decompress((MIRROR / "wikipedia/berlin-malformed.xml.bz2").read_bytes()).decode()
    wikitext = html.unescape(re.search(r"<text[^>]*>(.*)</text>", export, re.DOTALL)[1])
    for name, work in (
        ("bnqa", lambda: to_prose(wikitext)),
        ("mwparserfromhell", lambda: parse(wikitext).strip_code()),
    ):
        print(f"{name}: {timeit(work, timer=time.process_time, number=20) * 50:.1f} ms for the article")

for seed in sys.argv[1:]:
    for passage in random.Random(int(seed)).sample(kept, 50):
        print(f"\n{passage.id}\n{passage.text}")
