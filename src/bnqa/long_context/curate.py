"""From articles to passages: clean, cut, and drop what is too short, too long or said before."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from bnqa.errors import BnqaError
from bnqa.long_context.clean import clean
from bnqa.long_context.cut import count_words, cut
from bnqa.long_context.duplicates import near_duplicates, sketches
from bnqa.parallel import map_batches
from bnqa.params.passages import Curate
from bnqa.progress import note, progress
from bnqa.records import Passage
from bnqa.text import languages
from bnqa.text.bijoy import looks_like_bijoy
from bnqa.text.normalize import tidy
from bnqa.text.words import script_share

REASONS = ("empty", "bijoy_encoding", "other_script", "no_prose", "too_short", "too_long", "near_duplicate")
_REMEDIES = {
    "bijoy_encoding": "The text is in the legacy Bijoy font encoding: convert it to Unicode.",
    "other_script": "Set the language to that of the text.",
    "too_short": "Give longer passages, or lower curate.min_words.",
}


class Reject(NamedTuple):
    id: str
    title: str
    source: str
    reason: str
    duplicate_of: str
    text: str


def curate(
    passages: Iterable[Passage], settings: Curate, language: str
) -> tuple[list[Passage], pd.DataFrame]:
    """The passages kept, with ids like ARTICLE#2, and a row for each one dropped.

    Every article gives at least one of the two.
    """
    candidates: list[Passage] = []
    rejects: list[Reject] = []
    sketch = [sketches([])]
    articles = progress(_with_distinct_ids(passages), "Curating articles")
    work = partial(_curate_batch, settings=settings, language=language)
    for batch, batch_rejects, batch_sketch in map_batches(work, articles, lambda article: len(article.text)):
        candidates += batch
        rejects += batch_rejects
        sketch.append(batch_sketch)
    texts = [passage.text for passage in candidates]
    originals = near_duplicates(texts, np.concatenate(sketch), settings.near_duplicate)
    rejects += (_reject(candidates[at], "near_duplicate", candidates[of].id) for at, of in originals.items())
    kept = [passage for at, passage in enumerate(candidates) if at not in originals]
    _report_trouble(kept, rejects)
    return kept, pd.DataFrame(rejects, columns=Reject._fields)


def article_of(passage: Passage) -> str:
    """The id of the article that a curated passage was cut from."""
    return passage.id.rpartition("#")[0]


def curation_metrics(kept: list[Passage], rejects: pd.DataFrame) -> dict[str, Any]:
    ids = [*(passage.id for passage in kept), *rejects["id"]]
    reasons = Counter(rejects["reason"])
    return {
        "articles": len({passage_id.rpartition("#")[0] for passage_id in ids}),
        "passages": len(ids),
        "kept": len(kept),
        "rejected": {reason: reasons[reason] for reason in REASONS},
        "mean_words": round(sum(count_words(passage.text) for passage in kept) / len(kept), 1),
        "mean_characters": round(sum(len(passage.text) for passage in kept) / len(kept), 1),
    }


def _with_distinct_ids(articles: Iterable[Passage]) -> Iterator[Passage]:
    """Two sources may well number their articles alike."""
    uses: Counter[str] = Counter()
    for article in articles:
        name = article.id
        while name in uses:
            uses[article.id] += 1
            name = f"{article.id}~{uses[article.id]}"
        uses[name] = 1
        yield article if name == article.id else replace(article, id=name)


def _curate_batch(
    articles: list[Passage], settings: Curate, language: str
) -> tuple[list[Passage], list[Reject], np.ndarray]:
    kept, rejects = [], []
    for article in articles:
        article = replace(article, title=tidy(article.title, language), topic=tidy(article.topic, language))
        texts = cut(clean(article.text, language), settings, language)
        if not texts:
            rejects.append(
                _reject(replace(article, id=f"{article.id}#1"), _why_no_prose(article.text, language))
            )
        for number, text in enumerate(texts, 1):
            passage = replace(article, id=f"{article.id}#{number}", text=text)
            if reason := _length_fault(text, settings):
                rejects.append(_reject(passage, reason))
            else:
                kept.append(passage)
    return kept, rejects, sketches([passage.text for passage in kept])


def _why_no_prose(text: str, language: str) -> str:
    if not text.strip():
        return "empty"
    if languages.language(language).script == "Bengali" and looks_like_bijoy(text):
        return "bijoy_encoding"
    return (
        "other_script" if script_share(text, language) < 0.1 and any(map(str.isalpha, text)) else "no_prose"
    )


def _length_fault(text: str, settings: Curate) -> str:
    words = count_words(text)
    return "too_short" if words < settings.min_words else "too_long" if words > settings.max_words else ""


def _reject(passage: Passage, reason: str, duplicate_of: str = "") -> Reject:
    return Reject(passage.id, passage.title, passage.source, reason, duplicate_of, passage.text)


def _report_trouble(kept: list[Passage], rejects: list[Reject]) -> None:
    reasons = Counter(reject.reason for reject in rejects)
    if not kept and not rejects:
        raise BnqaError(
            "No articles to curate. Add a source to collect.passages, or enable one of collect.wikis."
        )
    if not kept:
        counts = ", ".join(f"{count} {reason}" for reason, count in reasons.most_common())
        remedy = _REMEDIES.get(reasons.most_common(1)[0][0], "Give text in whole sentences.")
        raise BnqaError(
            f"No passage is left after curation ({counts}; the first is {rejects[0].id}). {remedy}"
        )
    if reasons["bijoy_encoding"]:
        note(f"{reasons['bijoy_encoding']} articles were left out. {_REMEDIES['bijoy_encoding']}")
