"""The figures of docs/benchmark.md that go beyond the audit of a whole benchmark.

BNQA_MIRROR=... python benchmarks/distractors.py
"""

import os
from dataclasses import replace
from pathlib import Path

from bnqa.formats.passages import read_passages
from bnqa.formats.questions import read_questions
from bnqa.long_context.audit import audit
from bnqa.long_context.build import build
from bnqa.long_context.curate import curate
from bnqa.params.benchmark import Build, Dense
from bnqa.params.passages import Curate
from bnqa.text.normalize import tidy

mirror = Path(os.environ["BNQA_MIRROR"])
passages, _ = curate(read_passages(mirror / "wikipedia/bnwiki-crawl-2018.tar.gz"), Curate(), "bn")
files = {path.stem: read_questions(path) for path in sorted((mirror / "questions").iterdir())}

questions = [question for file in files.values() for question in file]
instances, _ = build(passages, questions, Build(), Curate(), "bn", 1)
for name in files:
    report = audit([each for each in instances if each["metadata"]["source_dataset"] == name], Dense(), 1)
    print(name, report["instances"], {key: rate["found"] for key, rate in report["shortcuts"].items()})

# Hiding known titles shows how often an untitled gold gets a distractor from its own article.
titled = files["tydiqa-goldp-dev-bengali"]
titles = {question.id: tidy(question.title) for question in titled}
instances, _ = build(passages, [replace(each, title="") for each in titled], Build(), Curate(), "bn", 1)
known = {passage.title for passage in passages}
exposed = [each for each in instances if titles[each["id"]] in known]
slips = [
    each["question"]
    for each in exposed
    if titles[each["id"]] in [credit.get("title") for credit in each["metadata"]["credits"]]
]
print(f"Own article among the distractors: {len(slips)} of the {len(exposed)} that have one", slips)
