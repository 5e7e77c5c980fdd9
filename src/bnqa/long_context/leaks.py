"""What a distractor must not be: a text with the answer, a near-copy of the gold, or from its article."""

import re
from functools import lru_cache

from bnqa.long_context.curate import article_of
from bnqa.long_context.standalone import is_specific
from bnqa.records import Passage, Question
from bnqa.text.answers import find_answer
from bnqa.text.words import fold, terms, words

Article = tuple[str, ...]
_NEAR_COPY = 0.4  # The share of the shorter text's three-term runs that the other has too.
# A score takes ১৯৯২/৯৩ or ২৬.০৩.১৯৭১ for one number, but a reader sees the year in it.
_BESIDE_A_YEAR = re.compile(r"/(?<=\d{4}/)|\.(?<=\d\.\d\d\.)|\.(?<=\d\.\d\.)")


class Leaks:
    """The tests for one question, whose context is its gold passage."""

    def __init__(self, question: Question, language: str) -> None:
        self._question, self._language = question, language
        cores = [_core(answer, question.question, language) for answer in question.answers]
        self._answers = list(dict.fromkeys([*cores, *question.answers]))
        self._runs = _runs(question.context, language)
        self._title = _title_words(question.title)
        self._copied: set[Article] = set()

    def holds_answer(self, text: str) -> bool:
        readings = {text, _BESIDE_A_YEAR.sub(" ", text)}
        return any(find_answer(each, answer, self._language) for each in readings for answer in self._answers)

    def is_near_copy(self, text: str) -> bool:
        runs = _runs(text, self._language)
        fewest = min(len(runs), len(self._runs))
        return text == self._question.context or len(runs & self._runs) >= _NEAR_COPY * fewest > 0

    def bar_if_copy(self, passage: Passage) -> None:
        """A copy of the gold shows which article is its own, when the title is missing or has changed."""
        if self.is_near_copy(passage.text):
            self._copied.add(article(passage))

    def is_own_article(self, passage: Passage) -> bool:
        other = article(passage)
        if other in self._copied or other == self._title:
            return True
        if not self._title:  # Then any article that the question names may be the gold's.
            subject = passage.title.partition("(")[0]
            return find_answer(self._question.question, subject, self._language) is not None
        shared = min(len(other), len(self._title))  # Data sets append the section's name to a title.
        return shared > 1 and other[:shared] == self._title[:shared]


def article(passage: Passage) -> Article:
    """Known by its title where there is one, since two sources may hold the same article."""
    return _title_words(passage.title) or ("#", article_of(passage))


@lru_cache(maxsize=1 << 16)
def _title_words(title: str) -> Article:
    return tuple(map(fold, words(title)))


def _core(answer: str, question: str, language: str) -> str:
    """The answer without the words around it that tell nothing new: ১৯৭১ for ১৯৭১ সালে."""
    asked, tokens = set(terms(question, language)), answer.split()
    telling = [
        at
        for at, token in enumerate(tokens)
        if is_specific(token, language) and not asked.issuperset(terms(token, language))
    ]
    return " ".join(tokens[telling[0] : telling[-1] + 1]) if telling else answer


def _runs(text: str, language: str) -> set[tuple[str, str, str]]:
    found = terms(text, language)
    return set(zip(found, found[1:], found[2:], strict=False))
