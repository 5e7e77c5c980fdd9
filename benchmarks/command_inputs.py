"""Inputs of any size for commands.py, in invented words whose frequencies fall off as real ones do.

    python benchmarks/command_inputs.py FOLDER SIZE

The folder gets the counts in `PER_SIZE` of commands.py, times SIZE.
"""

import os
import random
import sys
from itertools import accumulate
from pathlib import Path

import pandas as pd
from commands import PER_SIZE

from bnqa.files import write_jsonl, write_text
from bnqa.formats.parallel import write_recording
from bnqa.models.cache import cached

chance = random.Random(1)


class Language:
    def __init__(self, consonants, vowels, stop):
        syllables = [consonant + vowel for consonant in consonants for vowel in vowels]
        self.words = ["".join(chance.choices(syllables, k=chance.randint(2, 4))) for _ in range(100_000)]
        self.weights = list(accumulate(1 / rank for rank in range(3, len(self.words) + 3)))
        self.stop = stop

    def phrase(self, length):
        return " ".join(chance.choices(self.words, cum_weights=self.weights, k=length))

    def name(self):
        return " ".join(chance.choices(self.words, k=2))

    def sentence(self):
        return self.phrase(chance.randint(8, 18)).capitalize() + self.stop

    def text(self, sentences):
        return " ".join(self.sentence() for _ in range(sentences))

    def garbled(self, text, share):
        return " ".join(self.phrase(1) if chance.random() < share else word for word in text.split())


BANGLA = Language("কখগচজটডতদনপফবভমরলশসহ", ["", *"ািুেো"], "।")
ENGLISH = Language("bdfgklmnprstv", "aeiou", ".")


def write_lines(name, lines):
    write_text(Path(name), "".join(f"{line}\n" for line in lines))


def long_context(passages, questions):
    rows = [{"title": BANGLA.name(), "text": BANGLA.text(chance.randint(8, 16))} for _ in range(passages)]
    asked = []
    for row in rows[:questions]:
        answer, subject = BANGLA.name(), f"{row['title']} {BANGLA.phrase(4)}"
        row["text"] += f" {answer} {subject} প্রতিষ্ঠা করেন।"
        question = f"{subject} কে প্রতিষ্ঠা করেন?"
        asked.append({"title": row["title"], "question": question, "answer": answer, "context": row["text"]})
    write_jsonl(Path("passages.jsonl"), rows)
    pd.DataFrame(asked).to_csv("questions.csv", index=False)


def parallel_text(segments, ratings):
    sources, references = ([language.sentence() for _ in range(segments)] for language in (ENGLISH, BANGLA))
    write_lines("source.txt", sources)
    write_lines("reference.txt", references)
    for name, share in (("a.txt", 0.3), ("b.txt", 0.4)):
        write_lines(name, (BANGLA.garbled(line, share) for line in references))
    write_recording(Path("source.txt"), Path("reference.txt"), Path("recording.parquet"))
    rated = []
    for source, translation in zip(sources[:ratings], references, strict=False):
        score = chance.random()
        for rater in "ab":
            rating = round(min(100, max(0, chance.gauss(45 + 55 * score, 10))))
            rated.append((source, translation, rater, rating, score))
    columns = ["source", "translation", "rater", "rating", "qe"]
    pd.DataFrame(rated, columns=columns).to_csv("ratings.csv", index=False)


def conversations(count):
    records, predictions = [], []
    for number in range(count):
        turns = [(turn, f"{BANGLA.phrase(5)}?", BANGLA.phrase(3)) for turn in range(1, 11)]
        questions = [{"turn_id": turn, "question": question} for turn, question, _ in turns]
        answers = [{"turn_id": turn, "answer": answer} for turn, _, answer in turns]
        records.append(
            {"id": f"c{number}", "story": BANGLA.text(18), "questions": questions, "answers": answers}
        )
        predictions += [
            {"id": f"c{number}", "turn_id": turn, "answer": BANGLA.garbled(answer, 0.3)}
            for turn, _, answer in turns
        ]
    write_jsonl(Path("old/test.jsonl"), records)
    write_jsonl(Path("predictions.jsonl"), predictions)
    edited = [each | {"story": BANGLA.garbled(each["story"], 0.01)} for each in records[1::10]]
    write_jsonl(Path("new/test.jsonl"), [*edited, *(each for at, each in enumerate(records) if at % 10 > 1)])


def results(count):
    texts = [f"Segment {number}." for number in range(count)]
    cached(
        {"kind": "invented"},
        texts,
        lambda missing: [{text: BANGLA.sentence() for text in missing}],
        "Results",
    )


if __name__ == "__main__":
    os.chdir(sys.argv[1])
    counts = {name: count * int(sys.argv[2]) for name, count in PER_SIZE.items()}
    long_context(counts["passages"], counts["questions"])
    parallel_text(counts["segments"], counts["rated segments"])
    conversations(counts["conversations"])
    results(counts["cached results"])
    write_lines("text.txt", (BANGLA.sentence() for _ in range(counts["lines"])))
