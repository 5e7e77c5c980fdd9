"""A corpus of any size for full_size.py: real CoQA and QuAC conversations, retold with other words.

    BNQA_MIRROR=FOLDER python benchmarks/full_size_corpus.py FILE LAYOUT CONVERSATIONS

A retelling swaps each word but the commonest for one of the same length, so offsets hold. "Why?" and "yes"
recur, as they do in the real data, and every other text is new.
"""

import json
import os
import re
import sys
import zlib
from collections import Counter
from pathlib import Path

import numpy as np

from bnqa.formats.plain import read_objects
from bnqa.text.numbers import numbers

MIRROR = Path(os.environ["BNQA_MIRROR"]) / "conversations"
COMMON_WORDS = 150
ID = "@ID@"
# An escape or a key of the JSON text is passed over, so that only a value's words are caught.
WORD = re.compile(r'(\\u....|\\.|"\w+":|@ID@|[A-Za-z]+)')


def coqa_records(references):
    """CoQA's conversations, back in their own layout. A turn's longest reference is its evidence."""
    for article in read_objects(MIRROR / "coqa-wikipedia-in-quac-layout.json"):
        for paragraph in article["paragraphs"]:
            questions, answers = [], [[] for _ in range(references)]
            for number, turn in enumerate(paragraph["qas"], 1):
                longest = max(turn["answers"], key=lambda answer: len(answer["text"]))
                start = longest["answer_start"]
                span = {"span_start": start, "span_end": start + len(longest["text"])}
                questions.append({"input_text": turn["question"], "turn_id": number})
                for answer_set, answer in zip(answers, turn["answers"], strict=False):
                    answer_set.append({"input_text": answer["text"], "turn_id": number, **span})
            story = paragraph["context"].removesuffix(" CANNOTANSWER")
            record = {"id": ID, "story": story, "questions": questions, "answers": answers[0]}
            yield record | {"additional_answers": dict(enumerate(answers[1:]))}


def quac_records():
    for article in read_objects(MIRROR / "quac-train-572.json"):
        for paragraph in article["paragraphs"]:
            yield {"title": article["title"], "paragraphs": [paragraph | {"id": ID}]}


def retellings(records, name):
    """The records as JSON, round after round, each round with its own words."""
    pieces = [WORD.split(json.dumps(record)) for record in records]
    counts = Counter(word.lower() for each in pieces for word in each[1::2] if word.isalpha())
    kept = {word for word, _ in counts.most_common(COMMON_WORDS)} | {"yes", "no", "unknown", "cannotanswer"}
    by_length = {}
    for word in sorted(counts.keys() - kept):
        if len(word) > 3 and not numbers(word, "en"):
            by_length.setdefault(len(word), []).append(word)
    random = np.random.default_rng(zlib.crc32(name.encode()))
    while True:
        swap = {}
        for words in by_length.values():
            for old, new in zip(words, random.permutation(words).tolist(), strict=True):
                swap[old], swap[old.title()] = new, new.title()
        for each in pieces:
            yield "".join(map(swap.get, each, each))


def write_corpus(path, layout, count):
    real = quac_records() if layout == "quac" else coqa_records(4 if "dev" in path.stem else 1)
    records = retellings(real, path.stem)
    with path.open("w", encoding="utf-8") as file:
        file.write('{"data": [')
        for number, text in zip(range(count), records, strict=False):
            file.write("," * bool(number) + text.replace(ID, f"{path.stem}-{number:020}"))
        file.write("]}\n")


if __name__ == "__main__":
    write_corpus(Path(sys.argv[1]), sys.argv[2], int(sys.argv[3]))
