"""Sentence splitting that survives abbreviations, initials and decimals."""

import re
from collections.abc import Callable, Iterator

import regex

from bnqa.text import languages

_CLOSERS = "\"'”’»“)\\]"
# A danda needs no space after it, but then a straight quote may be opening the next sentence.
_STOP = re.compile(
    rf"[\n\r\u2028\u2029]|[.!?…।॥|](?<![.!?…।॥|].)[.!?…।॥|]*+(?:[{_CLOSERS}]*+(?=\s|$)|(?<=[।॥])[”’)\]]*)"
)
_LAST_WORD = regex.compile(r"(?r)[\p{L}\p{M}\p{N}.'’]*")
_NEXT_WORD = regex.compile(r"[^\S\n]*[\"'“‘„(\[]*([\p{L}\p{M}\p{N}]*)(\.?)")
_INITIALS = regex.compile(r"(?:\p{L}\p{M}*\.)*\p{L}\p{M}*")
# Each place to cut an over-long sentence, from the most natural to the least.
_CUTS = (
    regex.compile(r"(?<=[;:,—–])(?=\s)"),
    regex.compile(r"(?<=\S)(?=\s)"),
    regex.compile(r"(?<=.)(?<!\p{ccc=Virama})(?![\p{M}\u200c\u200d])(?=.)", regex.DOTALL),
    regex.compile(r"(?<=.)(?=.)", regex.DOTALL),
)


def sentence_spans(text: str, language: str = "bn") -> list[tuple[int, int]]:
    """Where each sentence starts and ends. Only whitespace lies between them."""
    spans, start = [], 0
    for end in (*_ends(text, languages.language(language)), len(text)):
        piece = text[start:end].lstrip()
        if piece:
            spans.append((end - len(piece), end - len(piece) + len(piece.rstrip())))
        start = end
    return spans


def sentences(text: str, language: str = "bn") -> list[str]:
    return [text[start:end] for start, end in sentence_spans(text, language)]


def split_long(sentence: str, fits: Callable[[str], bool]) -> list[str]:
    """Cut a sentence into pieces that fit: at clause marks if that is enough, then spaces, then letters."""
    return [piece.strip() for piece in _pack(sentence, fits, 0) if piece.strip()]


def _pack(text: str, fits: Callable[[str], bool], level: int) -> list[str]:
    if level == len(_CUTS) or fits(text.strip()):
        return [text]
    pieces: list[str] = []
    for part in _CUTS[level].split(text):
        if pieces and fits((pieces[-1] + part).strip()):
            pieces[-1] += part
        else:
            pieces += _pack(part, fits, level + 1)
    return pieces


def _ends(text: str, row: languages.Language) -> Iterator[int]:
    start = 0
    for stop in _STOP.finditer(text):
        if stop[0][0] in "।॥\n\r\u2028\u2029" or _ends_sentence(text, start, stop, row):
            start = stop.end()
            yield start


def _ends_sentence(text: str, start: int, stop: re.Match[str], row: languages.Language) -> bool:
    following, following_dot = _NEXT_WORD.match(text, stop.end()).groups()
    if following[:1].islower():
        return False
    word = _LAST_WORD.match(text, start, stop.start())[0].lstrip("'’")
    if stop[0][0] == "|":
        return row.sentence_end == "।" and not word.isascii()
    if stop[0][0] != "." or stop[0][1:2] in (".", '"', "”", "?", "!", "।"):
        return True
    if word.isdecimal():
        numbers_a_list = stop.start() - start < 8 and text[start : stop.start()].strip() == word
        return len(word) > 2 or not (numbers_a_list or row.ordinal_dot)
    # Latin words keep their English abbreviations inside any other language.
    rows = (row, languages.LANGUAGES["en"]) if word.isascii() else (row,)
    word = word.lower()
    if any(word in each.abbreviations for each in rows) or word.rpartition(".")[2] in row.abbreviations:
        return False
    if _INITIALS.fullmatch(word) or any(word in each.closing_abbreviations for each in rows):
        # "in the U.S. The next" ends a sentence, and "the U.S. Army" does not.
        opens = following.istitle() and not following_dot
        return opens and any(following.lower() in each.stop_words for each in rows)
    return not (following[:1].isdigit() and any(word in each.before_number_abbreviations for each in rows))
