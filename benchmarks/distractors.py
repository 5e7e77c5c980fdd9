"""The figures of docs/benchmark.md, lexical only.

BNQA_MIRROR=... python benchmarks/distractors.py
"""

import os
from collections import Counter
from dataclasses import replace
from pathlib import Path

from bnqa.formats.passages import read_passages
from bnqa.formats.questions import read_questions
from bnqa.long_context.audit import audit, shown
from bnqa.long_context.bm25 import Index, best
from bnqa.long_context.build import build
from bnqa.long_context.curate import curate
from bnqa.long_context.questions import screen
from bnqa.params.benchmark import Build, Dense
from bnqa.params.passages import Curate
from bnqa.text.answers import find_answer
from bnqa.text.normalize import tidy
from bnqa.text.words import terms

mirror = Path(os.environ["BNQA_MIRROR"])
passages, _ = curate(read_passages(mirror / "wikipedia/bnwiki-crawl-2018.tar.gz"), Curate(), "bn")
files = {path.stem: read_questions(path) for path in sorted((mirror / "questions").iterdir())}

questions = [question for file in files.values() for question in file]
built = build(passages, questions, Build(), Curate(), "bn", 1)
print(built.metrics(), audit(built.instances, Dense(), 1), sep="\n")

# Could other distractors beat BM25? Here each BanglaRQA gold meets the best 29 whole passages of the pool.
usable, _ = screen(questions, Curate(), "bn")
asked = [each for each in usable if each.source == "banglarqa-validation"]
titles = {each.text: each.title for each in passages} | {
    each.context: each.title for each in usable if each.title
}
texts = list(titles)
for name, split in (("stemmed", terms), ("unstemmed", str.split)):
    documents = [split(shown(titles[text], text)) for text in texts]
    index = Index(documents, {term for each in asked for term in split(each.question)})
    found = Counter()
    for question in asked:
        query, gold = dict.fromkeys(split(question.question), 1.0), texts.index(question.context)
        scores = index.scores(query)
        close = best(scores, scores >= 0, 60)
        safe = [at for at in close if not any(find_answer(texts[at], each) for each in question.answers)]
        foreign = [at for at in safe if titles[texts[at]] != question.title]
        for rule, rivals in (("own article allowed", safe[:29]), ("other articles", foreign[:29])):
            within = Index([documents[at] for at in (gold, *rivals)], query).scores(query)
            found[f"{rule}, pool's IDF"] += all(scores[gold] > scores[rivals])
            found[f"{rule}, instance's IDF"] += all(within[0] > within[1:])
    print(name, {rule: round(100 * count / len(asked), 1) for rule, count in found.items()})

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
