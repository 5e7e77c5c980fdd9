"""Finding a translated answer in its translated evidence, even when the two are spelt differently."""

import regex
from rapidfuzz import fuzz, process

_WORD = regex.compile(r"[\p{L}\p{N}\p{Sc}](?:\S*[\p{L}\p{M}\p{N}%])?")
_LEAST_LIKENESS = 75


def closest_words(evidence: str, answer: str) -> tuple[int, int] | None:
    """The run of whole words that is spelt most like the answer, if any is much like it."""
    found = [word.span() for word in _WORD.finditer(evidence)]
    wanted = _WORD.findall(answer)
    slack = 1 + len(wanted) // 5
    runs = [
        (found[first][0], found[first + length - 1][1])
        for length in range(max(1, len(wanted) - slack), len(wanted) + slack + 1)
        for first in range(len(found) - length + 1)
    ]
    best = process.extractOne(
        " ".join(wanted),
        [evidence[start:end] for start, end in runs],
        scorer=fuzz.ratio,
        processor=str.casefold,
        score_cutoff=_LEAST_LIKENESS,
    )
    return runs[best[2]] if best else None
