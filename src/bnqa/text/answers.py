"""Comparing answers with each other, and finding one in a passage."""

from collections import Counter
from functools import cache, lru_cache
from typing import Literal, NamedTuple

import regex

from bnqa.text import languages
from bnqa.text.normalize import ascii_digits, normalize
from bnqa.text.numerals import numeral_pattern, plain_numeral
from bnqa.text.words import bases, fold

AnswerType = Literal["yes_no", "unknown", "short", "long"]
_LONGEST_SHORT_ANSWER = 3
_SYMBOL = regex.compile(r"[\p{S}%#&@*--|]", regex.V1)


def answer_tokens(text: str, language: str = "bn", drop_stop_words: bool = False) -> list[str]:
    """The words that count in a score. An answer made only of stop words or articles keeps them."""
    row = languages.language(language)
    text = normalize(text, language)
    tokens: list[str] = []
    for word in _words(text, language):
        if word.is_ending:  # ১১০ টি and ১১০টি are one answer, and share nothing with ৫টি
            tokens[-1] += word.folded
        else:
            tokens.append(word.folded)
    tokens = [token for token in tokens if token not in row.articles] or tokens
    if drop_stop_words:
        tokens = [token for token in tokens if token not in row.stop_words] or tokens
    return tokens or _SYMBOL.findall(text)


def exact_match(
    prediction: str, reference: str, language: str = "bn", drop_stop_words: bool = False
) -> float:
    predicted, expected = (answer_tokens(text, language, drop_stop_words) for text in (prediction, reference))
    return float(predicted == expected)


def f1(prediction: str, reference: str, language: str = "bn", drop_stop_words: bool = False) -> float:
    return token_f1(*(answer_tokens(text, language, drop_stop_words) for text in (prediction, reference)))


def token_f1(predicted: list[str], expected: list[str]) -> float:
    if not predicted or not expected:
        return float(predicted == expected)
    shared = (Counter(predicted) & Counter(expected)).total()
    return 2 * shared / (len(predicted) + len(expected))


def inflected_match(prediction: str, reference: str, language: str = "bn") -> float:
    """Exact match, but for case endings and classifiers."""
    if exact_match(prediction, reference, language):
        return 1.0
    predicted, expected = _wanted(prediction, language), _wanted(reference, language)
    same_length = len(predicted) == len(expected) > 0
    return float(same_length and all(ours & theirs for ours, theirs in zip(predicted, expected, strict=True)))


def holds_answer(text: str, answer: str, language: str = "bn") -> bool:
    """Whether the answer's words occur in a row, as whole words, digit script and endings aside."""
    return find_answer(normalize(text, language), answer, language) is not None


def find_answer(text: str, answer: str, language: str = "bn") -> tuple[int, int] | None:
    """The first span of a normalized text that holds the answer."""
    wanted = _wanted(answer, language)
    if not wanted or not _has_clues(text, answer, language):
        return None
    found = _words(text, language)
    for first, word in enumerate(found):
        if not wanted[0].isdisjoint(_bases(word.folded, language)):
            end = _end_of_run(found, first, wanted, language)
            if end is not None:
                return word.start, end
    return None


def answer_type(answer: str, language: str = "bn") -> AnswerType:
    row = languages.language(language)
    tokens = [word.folded for word in _words(normalize(answer, language), language) if not word.is_ending]
    if tokens in ([row.yes], [row.no]):
        return "yes_no"
    if tokens == [row.unknown]:
        return "unknown"
    return "long" if len(tokens) > _LONGEST_SHORT_ANSWER else "short"


class _Word(NamedTuple):
    folded: str
    start: int
    end: int
    is_ending: bool  # written apart from its word, as in ১১০ টি, ২৬শে and NASA-র


@cache
def _word_pattern(language: str) -> regex.Pattern[str]:
    latin, other = r"[\p{Latin}\p{Inherited}\p{No}]", r"[\p{L}\p{M}\p{No}\u200c\u200d--\p{Latin}]"
    return regex.compile(
        rf"""(?=[\p{{L}}\p{{No}}]){other}+
           | (?:[A-Za-z]\.){{2,}} | \p{{Latin}}(?:{latin}+|\d|['’](?=\p{{Latin}}))*
           | ({numeral_pattern(language)})[\p{{No}}⁻]*(?:\p{{Latin}}[\p{{Latin}}\d]*)?""",
        regex.VERBOSE | regex.V1,
    )


@lru_cache(maxsize=1 << 18)
def _folded(word: str, numeral: str | None, language: str) -> str:
    if numeral:
        return plain_numeral(numeral, language) + fold(word[len(numeral) :])
    return fold(word).replace(".", "")


def _words(text: str, language: str) -> list[_Word]:
    row = languages.language(language)
    endings = frozenset() if row.script == "Latin" else row.case_endings | row.date_endings
    found: list[_Word] = []
    for match in _word_pattern(language).finditer(text):
        folded = _folded(match[0], match[1], language)
        start, end = match.span()
        is_ending = folded in endings and bool(found) and _attaches(found[-1], text[found[-1].end : start])
        found.append(_Word(folded, start, end, is_ending))
    return found


def _attaches(previous: _Word, gap: str) -> bool:
    return gap in ("", "-", "'", "’") or (gap == " " and previous.folded[-1:].isdigit())


@lru_cache(maxsize=1 << 18)
def _bases(word: str, language: str) -> frozenset[str]:
    """Spelt as before an ending, so that বিদ্যুৎ and বিদ্যুতের share one."""
    changed = dict(languages.language(language).final_letters)
    return frozenset(base[:-1] + changed.get(base[-1:], base[-1:]) for base in bases(word, language))


@lru_cache(maxsize=1 << 16)
def _wanted(answer: str, language: str) -> tuple[frozenset[str], ...]:
    """The bases of each of the answer's words."""
    folded = [word.folded for word in _words(normalize(answer, language), language) if not word.is_ending]
    if len(folded) > 1 and folded[0] in languages.language(language).articles:
        del folded[0]
    return tuple(_bases(word, language) for word in folded)


@lru_cache(maxsize=1 << 16)
def _clues(answer: str, language: str) -> tuple[list[str], list[str]]:
    """Strings that any text holding the answer must contain: those without case or digits, and the rest."""
    unsure = "".join(changed for _, changed in languages.language(language).final_letters)
    shortest = [_unpunctuated(min(forms, key=len)).rstrip(unsure) for forms in _wanted(answer, language)]
    plain = [clue for clue in shortest if clue == clue.upper() and not any(map(str.isdigit, clue))]
    return plain, [clue for clue in shortest if clue not in plain]


def _has_clues(text: str, answer: str, language: str) -> bool:
    """Nearly every text fails this substring test, which is far cheaper than splitting it into words."""
    plain, others = _clues(answer, language)
    text = _unpunctuated(text)
    if not all(clue in text for clue in plain):
        return False
    if others:
        text = ascii_digits(text.casefold())
    return all(clue in text for clue in others)


def _unpunctuated(text: str) -> str:
    for mark in ".,'’-−\u200c\u200d":
        text = text.replace(mark, "")
    return text


def _end_of_run(found: list[_Word], at: int, wanted: tuple[frozenset[str], ...], language: str) -> int | None:
    for forms in wanted:
        while at < len(found) and forms.isdisjoint(_bases(found[at].folded, language)):
            if not found[at].is_ending:
                return None
            at += 1
        if at == len(found):
            return None
        at += 1
    return found[at if at < len(found) and found[at].is_ending else at - 1].end
