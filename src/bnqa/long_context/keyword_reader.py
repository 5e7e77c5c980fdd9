"""The keyword baseline: find the sentence most like the question, and answer with words near the matches.

It cannot see the order of documents, so its curve is flat. It shows what matching words alone is worth.
"""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from bnqa.long_context.grid import Document
from bnqa.text import languages
from bnqa.text.normalize import normalize
from bnqa.text.sentences import sentences
from bnqa.text.words import fold, stem, terms, words

SIGNATURE = "keyword"

_LONGEST_ANSWER = 3
_ASKS_FOR_NUMBER = ("কত", "কয়", "কবে", "কখন", "সাল", "when", "many", "much", "year", "wann", "viel", "jahr")


class _Passage(NamedTuple):
    terms: frozenset[str]
    title_terms: frozenset[str]
    sentences: list[tuple[str, frozenset[str]]]


def keyword_answer(question: str, documents: Sequence[Document], language: str) -> str:
    texts = frozenset((document["title"], document["content"]) for document in documents)
    return _answer(normalize(question, language), texts, language)


@lru_cache(maxsize=64)
def _answer(question: str, texts: frozenset[tuple[str, str]], language: str) -> str:
    passages = [_analysed(title, content, language) for title, content in texts]
    asked = frozenset(terms(question, language))
    counts = Counter(term for passage in passages for term in passage.terms & asked)
    weights = {term: math.log(1 + len(passages) / count) for term, count in counts.items()}

    def weight(found: frozenset[str]) -> float:
        return math.fsum(weights[term] for term in found & asked)  # Exact, so set order cannot matter.

    # A sentence is about its passage's title, though it may not say so. Ties go by text, never by position.
    ranked = [
        (weight(found | passage.title_terms) + weight(found) / 4 + weight(passage.terms) / 2, sentence)
        for passage in passages
        for sentence, found in passage.sentences
    ]
    return _best_span(max(ranked)[1], question, weights, language) if ranked and weights else ""


@lru_cache(maxsize=8192)
def _analysed(title: str, content: str, language: str) -> _Passage:
    parts = [
        (text, frozenset(terms(text, language))) for text in sentences(normalize(content, language), language)
    ]
    title_terms = frozenset(terms(title, language))
    return _Passage(title_terms.union(*(found for _, found in parts)), title_terms, parts)


def _best_span(sentence: str, question: str, weights: Mapping[str, float], language: str) -> str:
    """The run of new words that stands nearest the question's, best of all where the question word stood."""
    row = languages.language(language)
    shown = words(sentence)
    keys = ["", *(stem(fold(word), language) for word in shown), ""]  # So shown[at] is keys[at + 1].
    asking = [fold(word) for word in words(question)]
    asked = ["", *(stem(word, language) for word in asking), ""]
    slots = [at for at, word in enumerate(asking, 1) if word in row.question_words]
    before, after = ({asked[at + step] for at in slots} - {""} for step in (-1, 1))
    wants_number = any(word.startswith(_ASKS_FOR_NUMBER) for word in asking)
    total = math.fsum(weights.values())

    def score(span: tuple[int, int]) -> float:
        start, end = span
        nearness = sum(
            weights.get(key, 0) / max(start - at, at - end + 1) ** 0.5
            for at, key in enumerate(keys[1:-1])
            if not start <= at < end
        )
        in_slot = (keys[start] in before) / 2 + (keys[end + 1] in after)
        has_number = any(word[0].isdigit() for word in shown[start:end])
        return nearness / total + 0.3 * in_slot + (has_number == wants_number)

    is_new = [
        fold(word) not in row.stop_words and key not in asked
        for word, key in zip(shown, keys[1:-1], strict=True)
    ]
    start, end = max(_spans(sentence, shown, is_new), key=score, default=(0, 0))
    return " ".join(shown[start:end])


def _spans(sentence: str, shown: Sequence[str], is_new: Sequence[bool]) -> Iterator[tuple[int, int]]:
    """Each run of new words that no punctuation breaks. A long run gives its beginning and its end."""
    start = 0
    for at, word in enumerate(shown):
        if not is_new[at]:
            start = at + 1
        elif at + 1 == len(shown) or not is_new[at + 1] or f"{word} {shown[at + 1]}" not in sentence:
            yield start, min(at + 1, start + _LONGEST_ANSWER)
            yield max(start, at + 1 - _LONGEST_ANSWER), at + 1
            start = at + 1
