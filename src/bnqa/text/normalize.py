"""The one normal form: NFC, plus the look-alikes and invisible characters that NFC leaves."""

import re
import unicodedata
from functools import cache
from itertools import groupby

import regex

from bnqa.text import languages

# Soft hyphen, zero-width space, direction marks, word joiner and byte order mark.
_INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]")
_ODD_SPACE = re.compile("[\u00a0\u2000-\u200a\u202f\u205f]")
_JOINERS = re.compile("[\u200c\u200d]+")
_MEANINGFUL_JOINER = regex.compile(
    r"""(?<=র)\u200d(?=্য)                                     # র‍্য is not র্য
      | (?<=্)\u200c(?=[\u200c\u200d]*[ক-হ])                    # a visible hasanta in place of a conjunct
      | (?<=[[\p{L}\p{M}]--[\p{Latin}\p{Bengali}\p{Inherited}]]\p{Inherited}{0,2}). # other scripts' own
      | (?<=[\p{Extended_Pictographic}\p{Emoji_Modifier}\ufe0f])\u200d(?=\p{Extended_Pictographic})
    """,
    regex.VERBOSE | regex.V1,
)
_PILE = regex.compile(r"(?<!\p{M})\p{M}{100,}")
_FOREIGN_DIGIT = re.compile(r"[^\D0-9]")

# NFC is slow on Bangla and seldom changes it, so only words with an unusual character or pair go through it.
_UNUSUAL = re.compile("[^\x00-\x7fঀ-\u09db\u09e0-৶।॥–—‘’“”]")
_UNUSUAL_PAIRS = ("\u09c7\u09be", "\u09c7\u09d7", "\u09cd\u09bc", "অা")
_NUKTA_LETTERS = tuple((letter, unicodedata.normalize("NFC", letter)) for letter in "\u09dc\u09dd\u09df")


def normalize(text: str, language: str = "bn") -> str:
    """The normal form. Line breaks and ordinary spaces stay as they are."""
    respellings = _respellings(language)
    if text.isascii():
        return text
    for letter, decomposed in _NUKTA_LETTERS:
        text = text.replace(letter, decomposed)
    if any(pair in text for pair in _UNUSUAL_PAIRS):
        return _settle(text, respellings)
    pieces, done = [], 0
    while unusual := _UNUSUAL.search(text, done):
        start = max(done, text.rfind(" ", done, unusual.start()))
        end = text.find(" ", unusual.end())
        end = len(text) if end < 0 else end
        pieces += [text[done:start], _settle(text[start:end], respellings)]
        done = end
    return "".join(pieces) + text[done:]


def tidy(text: str, language: str = "bn") -> str:
    """The normal form on one line, with single spaces and none at the ends."""
    return " ".join(normalize(text, language).split())


def is_normalized(text: str, language: str = "bn") -> bool:
    return normalize(text, language) == text


def ascii_digits(text: str) -> str:
    """Decimal digits of every script as 0 to 9. Superscripts and fractions stay."""
    return text if text.isascii() else _FOREIGN_DIGIT.sub(lambda digit: str(int(digit[0])), text)


@cache
def _respellings(language: str) -> list[tuple[re.Pattern[str], str]]:
    return [(re.compile(typed), meant) for typed, meant in languages.language(language).respellings]


def _settle(text: str, respellings: list[tuple[re.Pattern[str], str]]) -> str:
    """Apply the rules until none applies: removing one character can bring two others together."""
    while True:
        before = text
        text = _ODD_SPACE.sub(" ", _INVISIBLE.sub("", text))
        text = unicodedata.normalize("NFC", _PILE.sub(_in_order, text) if len(text) > 200 else text)
        for typed, meant in respellings:
            text = typed.sub(meant, text)
        text = _JOINERS.sub(_meaningful_joiner, text)
        if text == before:
            return text


def _in_order(pile: regex.Match[str]) -> str:
    """Marks in canonical order. Python would sort them by insertion, which takes minutes for a long pile."""
    marks = "".join(unicodedata.normalize("NFD", mark) for mark in pile[0])
    runs = groupby(marks, lambda mark: unicodedata.combining(mark) > 0)
    return "".join(mark for _, run in runs for mark in sorted(run, key=unicodedata.combining))


def _meaningful_joiner(run: re.Match[str]) -> str:
    return run[0][0] if _MEANINGFUL_JOINER.match(run.string, run.start()) else ""
