"""One real stage for full_size.py, with made-up results where the result cache would ask a model.

    python benchmarks/full_size_stage.py STAGE [KEY]

A translation is its source word for word in real Bangla words, and a few are cut short. Scores are drawn by
a hash of the pair. Each English text that would have reached a model is added to asked.txt.
"""

import base64
import os
import re
import sys
from functools import cache as remember
from pathlib import Path
from zlib import crc32

from bnqa.models import cache

BATCH = 5000
CUT_SHORT, SCORED_LOW = 0.02, 0.02
TOKEN = re.compile(r"[^\W\d_]+(?:['’][a-z]+)?|[0-9]+|\.$")
BANGLA_DIGITS = str.maketrans("0123456789.", "০১২৩৪৫৬৭৮৯।")


def draw(text):
    return crc32(text.encode()) / 2**32


@remember
def bangla_words():
    from bnqa.formats.plain import read_lines
    from bnqa.text.normalize import tidy
    from bnqa.text.numbers import numbers

    text = tidy(" ".join(read_lines(Path(os.environ["BNQA_MIRROR"]) / "mt" / "ntrex.bn")))
    by_length = {}
    for word in sorted(set(re.findall("[ঀ-ৎ]+", text))):
        if not numbers(word):
            by_length.setdefault(len(word), []).append(word)
    return by_length


@remember
def in_bangla(token):
    from bnqa.text.languages import language

    if not token[0].isalpha():
        return token.translate(BANGLA_DIGITS)
    word = token.lower()
    if word in ("no", "not", "never") or word.endswith("n't"):
        return "না"
    for kind in ("cardinals", "ordinals", "scales"):
        english, bangla = (getattr(language(code).number_words, kind) for code in ("en", "bn"))
        if word in english:
            digits = f"{english[word]:.0f}".translate(BANGLA_DIGITS)
            return next((each for each in bangla if bangla[each] == english[word]), digits)
    choices = bangla_words()[min(max(len(word), 2), 12)]
    return choices[crc32(word.encode()) % len(choices)]


@remember
def chunk_in_bangla(chunk):
    return TOKEN.sub(lambda token: in_bangla(token[0]), chunk)


def candidates(source, count):
    words = list(map(chunk_in_bangla, source.split()))
    first = words[: len(words) // 3 + 1] if draw(source) < CUT_SHORT else words
    others = ([*words[:at], "আর", *words[at:]] for at in range(min(count - 1, len(words))))
    return list(dict.fromkeys(map(" ".join, (first, *others))))


@remember
def feature_rows():
    """Features that the scorer's real weights score under 0.5, and others that they score over it."""
    import numpy as np

    from bnqa.models.scorers.head import SHIPPED, read_head

    head = read_head(SHIPPED)
    rows = np.random.default_rng(0).normal(
        head.scaling.mean, head.scaling.spread, (4000, len(head.scaling.mean))
    )
    rows = rows.astype("<f2")
    low = head.scores(rows) < 0.5
    return [[base64.b64encode(row.tobytes()).decode() for row in rows[chosen]] for chosen in (low, ~low)]


def features(pair):
    number = crc32("".join(pair).encode())
    rows = feature_rows()[number / 2**32 >= SCORED_LOW]
    return rows[number % len(rows)]


def cached(signature, inputs, compute, label, real=cache.cached):
    def made_up(missing):
        is_translator = "translator" in signature
        with Path("asked.txt").open("a", encoding="utf-8") as log:
            log.writelines(f"{item if is_translator else item[0]}\n" for item in missing)
        for start in range(0, len(missing), BATCH):
            yield {
                item: candidates(item, signature["count"]) if is_translator else features(item)
                for item in missing[start : start + BATCH]
            }

    return real(
        signature, inputs, made_up if signature.keys() & {"translator", "features"} else compute, label
    )


if __name__ == "__main__":
    cache.cached = cached
    from bnqa.stages.__main__ import run_stage

    run_stage(*sys.argv[1:])
