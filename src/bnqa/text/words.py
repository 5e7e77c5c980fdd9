"""Words, their stems, and the terms that lexical search indexes."""

import re
from functools import cache, lru_cache

import regex

from bnqa.text import languages
from bnqa.text.normalize import ascii_digits, normalize

# Python's own \w leaves out vowel signs, and so cuts every Bangla word to pieces.
_WORD = regex.compile(
    r"[\p{L}\p{N}][\p{L}\p{M}\p{N}\u200c\u200d]*"
    r"(?:(?:(?<=\d)[.,](?=\d)|['’](?=\p{L}))[\p{L}\p{M}\p{N}\u200c\u200d]+)*"
)
_LETTERS = regex.compile(r"[\p{L}\p{M}--\p{Inherited}]+", regex.V1)
_UNSPOKEN = re.compile("['’\u200c\u200d]")
_BANGLA_CONSONANT = re.compile("[ক-হ়]")
_SHORTEST_STEM = 3
_LONGEST_WORD = 100


def words(text: str) -> list[str]:
    """The words and numbers, without punctuation. A hyphen separates words; a decimal point does not."""
    return _WORD.findall(text)


def fold(word: str) -> str:
    """A word without the differences that never matter: case, digit script, apostrophes and joiners."""
    return _UNSPOKEN.sub("", ascii_digits(word.casefold()))


@lru_cache(maxsize=1 << 18)
def bases(word: str, language: str = "bn") -> frozenset[str]:
    """The word, and whatever it could be an inflection of.

    Spelling cannot tell গুজরাত + ে from গুজরা + তে, so both are kept. Two words match if they share a base.
    """
    row = languages.language(language)
    if word in (row.yes, row.no, row.unknown):
        return frozenset([word])
    plain = [word, *_without(row.particles, word, row)]
    return frozenset(plain).union(*(_without(row.case_endings, form, row) for form in plain))


@lru_cache(maxsize=1 << 18)
def stem(word: str, language: str = "bn") -> str:
    """The word without case endings and classifiers. It is a key for search, and need not be a word."""
    if len(word) > _LONGEST_WORD:
        return word
    shortest = min(bases(word, language), key=len)
    # Repeating gives সরকার, whose last letter only looks like an ending, the stem of সরকারের.
    return word if shortest == word else stem(shortest, language)


def terms(text: str, language: str = "bn") -> list[str]:
    """What BM25 indexes: folded, stemmed words, without stop words."""
    known = _terms_by_token(language)
    return [term for token in text.split() for term in known[token]]


def script_share(text: str, language: str) -> float:
    """The share of letters, vowel signs included, that are in the language's script. 0 if there are none."""
    letters = "".join(_LETTERS.findall(text))
    own = _script_run(languages.language(language).script).findall(letters)
    return sum(map(len, own)) / len(letters) if letters else 0.0


def _without(endings: frozenset[str], word: str, row: languages.Language) -> list[str]:
    cuts = range(max(1, len(word) - 8), len(word))
    return [word[:cut] for cut in cuts if word[cut:] in endings and _takes(word[:cut], word[cut:], row)]


def _takes(base: str, ending: str, row: languages.Language) -> bool:
    if base[-1].isdigit():
        return True
    if base[-1] == "্":
        return False
    if _BANGLA_CONSONANT.match(base[-1]):
        return len(base) >= 2 and ending not in row.after_vowel_only
    # A short word and a short ending are mostly another word: চা and চার, মা and মাটি.
    return len(base) >= _SHORTEST_STEM or (len(base) == 2 and len(ending) > 3)


class _TermsByToken(dict[str, tuple[str, ...]]):
    """A corpus repeats its space-separated tokens, so each is analysed once."""

    def __init__(self, row: languages.Language) -> None:
        self.row = row

    def __missing__(self, token: str) -> tuple[str, ...]:
        if len(self) >= 1 << 19:
            self.clear()
        code = self.row.code
        folded = map(fold, words(normalize(token, code)))
        self[token] = tuple(stem(word, code) for word in folded if word not in self.row.stop_words)
        return self[token]


@cache
def _terms_by_token(language: str) -> _TermsByToken:
    return _TermsByToken(languages.language(language))


@cache
def _script_run(script: str) -> regex.Pattern[str]:
    return regex.compile(rf"\p{{{script}}}+")
