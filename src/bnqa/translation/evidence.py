"""Finding a translated answer in its translated evidence, even when the two are spelt differently."""

import regex
from rapidfuzz import fuzz, process

from bnqa.text.answers import find_answer
from bnqa.text.words import bases, fold

_WORD = regex.compile(r"[\p{L}\p{N}\p{Sc}](?:\S*[\p{L}\p{M}\p{N}%])?")
_LEAST_LIKENESS = 70
_MOST_GROWTH = 2  # Letters. With more it is another word, as southwest is to west.
_PLAIN_START = regex.compile(r"\p{L}")
_PLAIN_END = regex.compile(r"[,;:!?।]?(?: |$)|(?<=[\p{L}\p{M}]{2})\.(?: |$)")


def occurs(answer: str, evidence: str, language: str) -> bool:
    """Whether `find_answer` finds it. A word-for-word copy, as most English spans are, needs no analysis."""
    start = f" {evidence}".find(f" {answer}")
    if start >= 0 and _PLAIN_START.match(answer) and _PLAIN_END.match(evidence, start + len(answer)):
        return True
    return find_answer(evidence, answer, language) is not None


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
    best = _closest(" ".join(wanted), [evidence[start:end] for start, end in runs])
    return None if best is None else runs[best]


def respelt(answer: str, evidence: str, language: str) -> str | None:
    """The answer in its evidence's spelling, word for word. None if any word has no near twin there.

    The answer keeps its own case endings, since those of the evidence belong to that sentence.
    """
    span = closest_words(evidence, answer)
    ours, theirs = _WORD.findall(answer), _WORD.findall(evidence[slice(*span)]) if span else []
    if not theirs or len(ours) != len(theirs):
        return None
    spellings = []
    for word, twin in zip(ours, theirs, strict=True):
        forms = sorted(form for form in bases(twin, language) if abs(len(form) - len(word)) <= _MOST_GROWTH)
        if bases(fold(word), language) & bases(fold(twin), language):
            spellings.append(word)
        elif (best := _closest(word, forms)) is None or any(map(str.isdigit, word + twin)):
            return None
        else:
            spellings.append(forms[best])
    return _WORD.sub(lambda _: spellings.pop(0), answer)


def _closest(text: str, choices: list[str]) -> int | None:
    best = process.extractOne(text, choices, scorer=fuzz.ratio, processor=fold, score_cutoff=_LEAST_LIKENESS)
    return best[2] if best else None
