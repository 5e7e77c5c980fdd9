"""Choosing distractors that are topical, lexically close, free of the answer and matched in length."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, zip_longest
from math import inf
from random import Random

import numpy as np

from bnqa.long_context.bm25 import Index, best
from bnqa.long_context.excerpts import Excerpt, excerpts
from bnqa.long_context.leaks import Article, Leaks, article
from bnqa.params.benchmark import Build
from bnqa.progress import progress
from bnqa.records import Passage, Question
from bnqa.text.words import terms

_DEPTH = 1000  # How far down the ranking to look.
_KEY_TERMS = 12  # The gold's most telling terms stand for its topic,
_KEY_TERM_WEIGHT = 0.15  # and count for this much beside the question's.
_COPIES_SOUGHT = 8


class Pool:
    """The passages that distractors come from, indexed for the questions that will be asked."""

    def __init__(self, passages: Sequence[Passage], questions: Sequence[Question], language: str) -> None:
        self.passages, self.language = passages, language
        self.lengths = np.array([len(passage.text) for passage in passages])
        self.titled = np.array([bool(passage.title) for passage in passages], dtype=bool)
        self.index = Index(
            (
                terms(f"{each.title} {each.text}", language)
                for each in progress(passages, "Indexing passages")
            ),
            {term for each in questions for term in terms(f"{each.question} {each.context}", language)},
        )


@dataclass
class _Band:
    """A range of lengths, and how many distractors are still wanted in it."""

    shortest: float
    longest: float
    wanted: int


class Search:
    """The search for one question's distractors. The question's context is its gold passage."""

    def __init__(self, pool: Pool, question: Question) -> None:
        self._pool, self._question = pool, question
        asked = dict.fromkeys(terms(question.question, pool.language), 1.0)
        counts = Counter(terms(question.context, pool.language))
        key_terms = sorted(counts, key=lambda term: -(counts[term] ** 0.5) * pool.index.idf(term))
        topic = pool.index.scores(dict.fromkeys(key_terms[:_KEY_TERMS], _KEY_TERM_WEIGHT))
        self._scores = pool.index.scores(asked) + topic
        self._weights = {term: pool.index.idf(term) for term in asked}
        self._leaks = Leaks(question, pool.language)
        for at in best(topic, topic > 0, _COPIES_SOUGHT):
            self._leaks.bar_if_copy(pool.passages[at])
        self._chosen: dict[int, Passage] = {}

    def shortlist(self, count: int) -> list[int]:
        """The places in the pool of the best passages, one from each of so many other articles."""
        places: dict[Article, int] = {}
        for at in best(self._scores, self._pool.lengths > 0, count + _DEPTH):
            if len(places) == count:
                break
            if not self._is_barred(passage := self._pool.passages[at]):
                places.setdefault(article(passage), at)
        return list(places.values())

    def distractors(self, settings: Build, topical: Sequence[int], random: Random) -> list[Passage]:
        """As many as an instance needs, if there are so many. `topical` is the shortlist in dense order.

        The gold's rank by length is drawn first, and the distractors are fitted around it. Merely taking
        lengths near the gold's would give it away as the one in the middle.
        """
        count, length = settings.documents - 1, len(self._question.context)
        spread, place = settings.length_spread, random.random()
        below = int(place * settings.documents)
        shorter = _Band(length / spread**place, length - 1, below)
        longer = _Band(length, length * spread ** (1 - place), count - below)
        self._fill([shorter, longer], topical, random, strict=True)
        # What follows is for small pools and extreme lengths: wider bands, then either side, then anything.
        shorter.shortest, longer.longest = length / spread, length * spread
        self._fill([shorter, longer], topical, random, strict=True)
        for reach in (spread, spread**2, inf):
            either = _Band(length / reach, length * reach, count - len(self._chosen))
            self._fill([either], topical, random, strict=False)
        return list(self._chosen.values())

    def _fill(self, bands: list[_Band], topical: Sequence[int], random: Random, strict: bool) -> None:
        """Strictly, each comes from another article, or the gold would be among the few unrepeated titles."""
        articles: set[Article] = {article(passage) for passage in self._chosen.values()}
        for at in self._candidates(bands, topical, strict):
            passage = self._pool.passages[at]
            if (strict and article(passage) in articles) or self._is_barred(passage):
                continue
            fitted = self._fit(passage.text, [band for band in bands if band.wanted], random)
            if fitted and self._is_safe(text := passage.text[fitted[1].start : fitted[1].end]):
                self._chosen[at] = replace(passage, text=text)
                articles.add(article(passage))
                fitted[0].wanted -= 1

    def _candidates(self, bands: list[_Band], topical: Sequence[int], strict: bool) -> Iterator[int]:
        """Lexical and dense favourites by turns, for as long as a band has room."""

        def shortest_wanted() -> float:
            return min((band.shortest for band in bands if band.wanted), default=inf)

        if shortest_wanted() == inf:
            return
        allowed = self._pool.lengths >= shortest_wanted()
        if strict and self._question.title and self._pool.titled.mean() > 0.5:
            allowed &= self._pool.titled
        turns = chain.from_iterable(zip_longest(best(self._scores, allowed, _DEPTH), topical))
        for at in dict.fromkeys(turns):
            if (shortest := shortest_wanted()) == inf:
                return
            if (
                at is not None
                and allowed[at]
                and self._pool.lengths[at] >= shortest
                and at not in self._chosen
            ):
                yield at

    def _fit(self, text: str, bands: list[_Band], random: Random) -> tuple[_Band, Excerpt] | None:
        """The excerpt that shares most with the question. Among equals, the earliest, at a random length."""
        first, last = bands[0].shortest, bands[-1].longest
        aim = random.uniform(first, last) if last < inf else len(self._question.context)
        options = (
            (band, excerpt)
            for excerpt in excerpts(text, first, last, self._weights, self._pool.language)
            for band in bands
            if band.shortest <= excerpt.length <= band.longest
        )
        return min(
            options,
            key=lambda option: (-option[1].relevance, option[1].start, abs(option[1].length - aim)),
            default=None,
        )

    def _is_barred(self, passage: Passage) -> bool:
        return self._leaks.is_own_article(passage) or self._leaks.holds_answer(passage.title)

    def _is_safe(self, text: str) -> bool:
        is_repeat = any(text in other.text or other.text in text for other in self._chosen.values())
        return not (is_repeat or self._leaks.holds_answer(text) or self._leaks.is_near_copy(text))
