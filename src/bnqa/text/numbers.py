"""The numbers that a text mentions, in digits or words, as values that compare across languages."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from itertools import chain, pairwise
from typing import Literal, NamedTuple

import regex

from bnqa.text import languages
from bnqa.text.numerals import numeral_pattern, plain_numeral
from bnqa.text.words import fold

Reading = float | str  # a string is a time of day, or a code such as 1.2.3
_Kind = Literal["numeral", "cardinal", "ordinal", "scale", "loose", "adder", "link", "range", "other"]

_SPACED_GROUPS = re.compile(r"(?<![\d.,])\d{1,3}(?:,? \d{3}){1,12}(?!\d)")
_CLOCK = re.compile(r"(\d\d?)[:.]([0-5]\d)")
_SHORT_SCALES = {"k": 1e3, "m": 1e6, "mn": 1e6, "cr": 1e7, "b": 1e9, "bn": 1e9, "tn": 1e12}
_FRACTIONS = {"¼": 0.25, "½": 0.5, "¾": 0.75}
# No real number is longer, and within these its value stays finite.
_MOST_TOKENS, _MOST_DIGITS, _LONGEST_ENDING = 20, 40, 16


@dataclass
class Number:
    """One mention. It equals another if they share a reading, or if all its parts are mentioned."""

    value: float | None
    form: Literal["digits", "words", "loose"]  # loose words, such as নয় (nine, or not), may be no number
    readings: set[Reading] = field(default_factory=set)
    parts: list[float] = field(default_factory=list)  # the 7 and 30 of 7:30


class _Token(NamedTuple):
    kind: _Kind
    value: float
    text: str


def numbers(text: str, language: str = "bn") -> list[Number]:
    """Every number in a normalized text, in order."""
    known = _tokens_by_chunk(language)
    chunks = list(map(known.__getitem__, text.split()))
    if known.numeric.isdisjoint(text.split()):
        return []
    tokens = list(chain.from_iterable(chunks))
    spans: list[tuple[int, int, Number]] = []
    for at, token in enumerate(tokens):
        if token.kind not in _NO_NUMBER and (not spans or at >= spans[-1][1]):
            spans.append((at, *_read(tokens, at)))
    for (_, end, first), (start, last, second) in pairwise(spans):
        if start - end <= 1:
            _read_together(first, tokens[end:start], second, tokens[start:last])
    found = [number for _, _, number in spans]
    if len(found) > 1:
        _read_spaced_groups(_SPACED_GROUPS.findall(text), found)
    return found


def unmatched(ours: list[Number], theirs: list[Number]) -> list[Number]:
    """Those of our numbers that the other text does not mention."""
    mentioned = {reading for number in theirs for reading in (*number.readings, *number.parts)}
    return [
        number
        for number in ours
        if mentioned.isdisjoint(number.readings) and not (number.parts and mentioned.issuperset(number.parts))
    ]


def _read(tokens: list[_Token], start: int) -> tuple[int, Number]:
    """The longest number that starts here, and where it ends."""
    first = tokens[start]
    if first.kind == "loose":
        return _read_loose(tokens, start)
    if first.kind == "numeral" and math.isnan(first.value):
        return start + 1, _composite(first.text)
    end, parts = _sum_of_parts(tokens, start)
    value = round(sum(parts), 6)
    kinds = [token.kind for token in tokens[start:end]]
    number = Number(value, "digits" if "numeral" in kinds else "words", {value}, parts if parts[1:] else [])
    doubled = any(token.text == first.text for token in (*tokens[start - 1 : start], *tokens[end : end + 1]))
    if kinds == ["adder"] or (kinds == ["scale"] and doubled):  # হাজার হাজার is "thousands of"
        number.form = "loose"
    if kinds == ["numeral"]:
        number.readings |= _other_readings(first, tokens[end].text if end < len(tokens) else "")
    elif kinds[0] == "adder" or value in (1.5, 2.5):  # সাড়ে সাতটা is half past seven
        number.readings.add(_time(int(value), round(value % 1 * 60)))
    after = [token.text for token in tokens[end : end + 3]]
    if after[:1] == ["pm"] or after == ["p", "", "m"]:
        number.readings.add(value + 12)
    if after == ["and", "a", "half"]:
        return end + 3, Number(value + 0.5, number.form, {value + 0.5}, [value, 0.5])
    return end, number


def _read_loose(tokens: list[_Token], start: int) -> tuple[int, Number]:
    """One word, unless it is a fraction of what follows: "half a million", "half an hour"."""
    value = tokens[start].value
    number = Number(value, "loose", {value})
    for end, whole in enumerate(tokens[start + 1 : start + 3] if 0 < value < 1 else (), start + 2):
        if whole.kind == "scale":
            return end, Number(value * whole.value, "words", {value * whole.value}, [value, whole.value])
        if whole.text == "hour":
            number.readings.add(60 * value)
        if whole.text not in ("a", "an"):
            break
    return start + 1, number


def _sum_of_parts(tokens: list[_Token], at: int) -> tuple[int, list[float]]:
    """Read ২ লাখ ৫০ হাজার as 200000 and 50000, and "two hundred and six thousand" as 206000."""
    parts: list[float] = []
    added, previous = 0.0, None
    last = min(len(tokens), at + _MOST_TOKENS)
    while at < last:
        token = tokens[at]
        after_link = tokens[at + 1] if token.kind == "link" and at + 1 < len(tokens) else token
        if token.kind == "adder" and previous is None:
            added = token.value
        elif token.kind == "scale" and not (previous and previous.text == token.text):
            smaller = [part for part in parts if part < token.value] or parts
            parts = [
                *parts[: len(parts) - len(smaller)],
                (sum(smaller) if parts else 1 + added) * token.value,
            ]
        elif after_link.kind in ("numeral", "cardinal", "ordinal") and _continues(previous, after_link):
            at += token is not after_link
            token = after_link
            parts.append(token.value + added)
            added = 0.0
        else:
            break
        previous = token
        at += 1
    return at, parts or [1 + added]


def _continues(previous: _Token | None, token: _Token) -> bool:
    if previous is None or previous.kind == "adder":
        return not math.isnan(token.value)
    if previous.kind == "scale" or (previous.kind == "cardinal" and previous.value % 100 == 0):
        return 0 < token.value < previous.value
    is_tens = previous.kind == "cardinal" and previous.value >= 20 and previous.value % 10 == 0
    return is_tens and token.kind != "numeral" and 0 < token.value < 10


def _other_readings(numeral: _Token, suffix: str) -> set[Reading]:
    value = numeral.value
    readings: set[Reading] = set()
    if clock := _CLOCK.fullmatch(numeral.text):
        readings.add(_time(int(clock[1]), int(clock[2])))
    if suffix in _SHORT_SCALES:  # 5m is metres or millions
        readings.add(round(value * _SHORT_SCALES[suffix], 6))
    if suffix in ("s", "er") and value % 10 == 0:  # the 1960s are the sixties, the 1800s the 19th century
        readings |= {value % 100 or value // 100 + 1} if value > 1000 else {1900 + value}
    if len(numeral.text) == 4 and numeral.text.isdigit() and suffix in ("utc", "gmt", "hours"):
        readings.add(_time(int(value // 100), int(value % 100)))
    return readings


def _composite(numeral: str) -> Number:
    """A time, a fraction, or a code with several dots."""
    parts = [float(part) for part in re.findall(r"\d+", numeral)]
    number = Number(None, "digits", {numeral}, parts)
    if clock := _CLOCK.fullmatch(numeral):
        number.readings.add(_time(int(clock[1]), int(clock[2])))
        if not parts[1]:
            number.readings |= {parts[0], parts[0] % 12 or 12, parts[0] % 12 + 12}
    elif len(parts) == 2 and ":" not in numeral and parts[1]:
        number.readings.add(round(parts[0] / parts[1], 6))
    return number


def _time(hour: int, minute: int) -> str:
    return f"{hour % 12}:{minute:02}"


def _read_together(first: Number, between: list[_Token], second: Number, tokens: list[_Token]) -> None:
    """Add the readings that neighbours give each other."""
    if first.value is None or second.value is None:
        return
    is_range = bool(between) and between[0].kind in ("range", "link")
    if is_range and tokens[-1].kind == "scale":  # 2 to 3 million
        first.readings.add(round(first.value * tokens[-1].value, 6))
    if (is_range or not between) and first.value > 1000 and second.value < 100:  # 1995-96
        second.readings.add(first.value // 100 * 100 + second.value)
    if not between and first.value <= 12 and 10 <= second.value < 60:  # six-thirty
        _share(_time(int(first.value), int(second.value)), first, second)
    if first.value in (0.25, 0.5) and [token.text for token in between] in (["past"], ["to"]):
        minutes = round(60 * (second.value + (first.value if between[0].text == "past" else -first.value)))
        _share(_time(*divmod(minutes, 60)), first, second)
    if not between and first.form == second.form == "words" and 10 < first.value <= 20 and second.value < 100:
        _share(first.value * 100 + second.value, first, second)  # nineteen ninety


def _share(reading: Reading, first: Number, second: Number) -> None:
    first.readings.add(reading)
    second.readings.add(reading)


def _read_spaced_groups(spaced: list[str], found: list[Number]) -> None:
    """10 000 is one number or two, so each group may also stand for the whole."""
    wholes: dict[float | None, set[float]] = {}
    for groups in (re.findall(r"\d+", each) for each in spaced):
        for group in groups:
            if len(readings := wholes.setdefault(float(group), set())) < _MOST_TOKENS:
                readings.add(float("".join(groups)))
    for number in found if wholes else ():
        number.readings.update(wholes.get(number.value, ()))


_OTHER = _Token("other", 0, "")
_NO_NUMBER = ("other", "link", "range")


class _TokensByChunk(dict[str, tuple[_Token, ...]]):
    def __init__(self, language: str) -> None:
        self.language = language
        self.numeric: set[str] = set()
        word = r"[\p{L}\p{M}\u200c\u200d]+(?:['’][\p{L}\p{M}]+)?"
        self.pattern = regex.compile(
            rf"[kc]?m[23](?!\d)|({numeral_pattern(language)})|({word})|(?<=\d)[-–](?=\d)|[^-'’]"
        )

    def __missing__(self, chunk: str) -> tuple[_Token, ...]:
        if len(self) >= 1 << 18:
            self.clear()
        tokens = [self._token(match) for match in self.pattern.finditer(chunk)]
        self[chunk] = (_OTHER,) if set(tokens) == {_OTHER} else tuple(tokens)
        if any(token.kind not in _NO_NUMBER for token in tokens):
            self.numeric.add(chunk)
        return self[chunk]

    def _token(self, match: regex.Match[str]) -> _Token:
        if match[1]:
            plain = plain_numeral(match[1], self.language).lstrip("-")
            is_simple = len(plain) <= _MOST_DIGITS and re.fullmatch(r"\d*\.?\d+", plain)
            return _Token("numeral", float(plain if is_simple else "nan"), plain)
        if match[2]:
            return _word_token(fold(match[2]), self.language)
        if match[0] in _FRACTIONS:
            return _Token("loose", _FRACTIONS[match[0]], match[0])
        return _Token("range", 0, "-") if match[0] in "-–" else _OTHER


@cache
def _tokens_by_chunk(language: str) -> _TokensByChunk:
    return _TokensByChunk(language)


_SUFFIXES = {*_SHORT_SCALES, "pm", "p", "s", "er", "utc", "gmt", "hour", "hours", "past"}


def _word_token(word: str, language: str) -> _Token:
    table = languages.language(language).number_words
    if word in table.links or word in table.ranges:
        return _Token("link" if word in table.links else "range", 0, word)
    kinds: dict[_Kind, Mapping[str, float]] = {
        "loose": table.loose,
        "cardinal": table.cardinals,
        "ordinal": table.ordinals,
        "scale": table.scales,
        "adder": table.adders,
    }
    for kind, values in kinds.items():
        if word in values:
            return _Token(kind, values[word], word)
    particles = languages.language(language).particles
    for cut in range(len(word) - 1, max(1, len(word) - _LONGEST_ENDING - 1), -1):
        base, ending = word[:cut], word[cut:]
        if (
            ending in particles
            or ending in table.endings
            or (ending[-1] in particles and ending[:-1] in table.endings)
        ):
            for kind in ("cardinal", "ordinal", "scale", "loose"):
                if base in kinds[kind]:
                    return _Token(kind, kinds[kind][base], word)
    return _Token("other", 0, word) if word in _SUFFIXES else _OTHER
