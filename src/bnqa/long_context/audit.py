"""How often each shortcut finds the gold. A shortcut sees what a reader would: the question and documents."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from random import Random
from typing import Any
from urllib.parse import urlsplit

import numpy as np
from numpy.typing import ArrayLike

from bnqa.formats.benchmark import Instance
from bnqa.long_context.bm25 import Index
from bnqa.long_context.cut import count_words
from bnqa.models.embeddings import embed, embedding_signature
from bnqa.params.benchmark import Dense
from bnqa.progress import progress
from bnqa.stats import mean_score
from bnqa.text.words import terms

_OPENING_CHARACTERS = 100
_SENTENCE_ENDS = tuple("।.?!\"'”’)")


def _field(instance: Instance, name: str) -> list[str]:
    return [document[name] for document in instance["documents"]]


def _lengths(instance: Instance) -> np.ndarray:
    return np.array([len(content) for content in _field(instance, "content")])


def _rarity(values: Sequence[object]) -> list[int]:
    counts = Counter(values)
    return [-counts[value] for value in values]


def _telltale_source(instance: Instance) -> list[int]:
    return _rarity([urlsplit(source).netloc or source for source in _field(instance, "source")])


def _title_share(title: str, text: str, language: str) -> float:
    wanted = set(terms(title, language))
    return len(wanted.intersection(terms(text, language))) / max(len(wanted), 1)


def _title_overlap(instance: Instance) -> list[float]:
    asked = set(terms(instance["question"], instance["language"]))
    titles = [set(terms(title, instance["language"])) for title in _field(instance, "title")]
    return [len(asked & title) / max(len(asked | title), 1) for title in titles]


def _opens_with_title(instance: Instance) -> list[float]:
    return [
        _title_share(document["title"], document["content"][:_OPENING_CHARACTERS], instance["language"])
        for document in instance["documents"]
    ]


def _bm25(instance: Instance, split: Callable[[str, str], list[str]] = terms) -> np.ndarray:
    query = dict.fromkeys(split(instance["question"], instance["language"]), 1.0)
    documents = (
        split(shown(each["title"], each["content"]), instance["language"]) for each in instance["documents"]
    )
    return Index(documents, query).scores(query)


# Each scores an instance's documents, and picks the highest.
SHORTCUTS: dict[str, Callable[[Instance], ArrayLike]] = {
    "longest": _lengths,
    "shortest": lambda instance: -_lengths(instance),
    "middle_length": lambda instance: -abs(_lengths(instance) - np.median(_lengths(instance))),
    "most_words": lambda instance: list(map(count_words, _field(instance, "content"))),
    "missing_title": lambda instance: _rarity(list(map(bool, _field(instance, "title")))),
    "unrepeated_title": lambda instance: _rarity(_field(instance, "title")),
    "telltale_source": _telltale_source,
    "opens_with_title": _opens_with_title,
    "open_ending": lambda instance: [
        not text.endswith(_SENTENCE_ENDS) for text in _field(instance, "content")
    ],
    "title_overlap": _title_overlap,
    "bm25": _bm25,
    "bm25_unstemmed": lambda instance: _bm25(instance, lambda text, _: text.lower().split()),
}
# These depend on how the questions were written, so an easy file can hide in the mean of several.
_BY_SOURCE = ("title_overlap", "bm25", "bm25_unstemmed")
_FEWEST_OF_A_SOURCE = 30


def shown(title: str, content: str) -> str:
    return f"{title} {content}".strip()


def is_hard(instance: Instance) -> bool:
    """BM25 does not single out the gold."""
    return _credit(instance, _bm25(instance)) < 1


def audit(instances: Sequence[Instance], dense: Dense, seed: int) -> dict[str, Any]:
    """Percentages with 95% intervals. A tie among n documents that include the gold counts as 1/n."""
    rows = [
        [_credit(instance, shortcut(instance)) for shortcut in SHORTCUTS.values()]
        for instance in progress(instances, "Auditing")
    ]
    credits = dict(zip(SHORTCUTS, np.transpose(rows), strict=True))
    report = {
        "instances": len(instances),
        "chance": round(100 * float(np.mean([1 / len(each["documents"]) for each in instances])), 2),
        "shortcuts": {name: _rate(instances, found) for name, found in credits.items()},
        "length_rank": _length_ranks(instances),
    }
    if by_source := _by_source(instances, credits):
        report["by_source"] = by_source
    if dense.enabled:
        tried = Random(seed).sample(instances, min(dense.audited, len(instances)))
        found = _rate(tried, _dense_credits(tried, dense))
        report["dense"] = {**found, "instances": len(tried), "signature": embedding_signature(dense)}
    return report


def _credit(instance: Instance, scores: ArrayLike) -> float:
    values = np.asarray(scores, dtype=float)
    top = values == values.max()
    return float(top[instance["relevant_document_index"]] / top.sum())


def _rate(instances: Sequence[Instance], credits: ArrayLike) -> dict[str, Any]:
    return mean_score(credits, [str(each["metadata"]["passage_id"]) for each in instances]).percent("found")


def _by_source(instances: Sequence[Instance], credits: Mapping[str, np.ndarray]) -> dict[str, Any]:
    sources = [str(each["metadata"].get("source_dataset") or "unnamed") for each in instances]
    report = {}
    for source, count in sorted(Counter(sources).items()):
        if _FEWEST_OF_A_SOURCE <= count < len(instances):
            places = [at for at, other in enumerate(sources) if other == source]
            own = [instances[at] for at in places]
            rates = {name: _rate(own, credits[name][places]) for name in _BY_SOURCE}
            report[source] = {"instances": count, **rates}
    return report


def _length_ranks(instances: Sequence[Instance]) -> dict[str, float]:
    """The share of golds in each fifth of their documents, from the shortest. Uniform is 20 in each."""
    fifths: Counter[int] = Counter()
    for instance in instances:
        lengths = _lengths(instance)
        fifths[5 * int((lengths < lengths[instance["relevant_document_index"]]).sum()) // len(lengths)] += 1
    return {f"fifth_{at + 1}": round(100 * fifths[at] / len(instances), 2) for at in range(5)}


def _dense_credits(instances: Sequence[Instance], dense: Dense) -> list[float]:
    texts = [
        shown(each["title"], each["content"]) for instance in instances for each in instance["documents"]
    ]
    documents = embed(dense, texts, "document").reshape(len(instances), len(instances[0]["documents"]), -1)
    questions = embed(dense, [instance["question"] for instance in instances], "query")
    return [_credit(instance, documents[at] @ questions[at]) for at, instance in enumerate(instances)]
