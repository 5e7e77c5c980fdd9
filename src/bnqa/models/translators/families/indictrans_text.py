"""Text as IndicTrans2 reads and writes it: tokenized, with placeholders, and every language in Devanagari."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from functools import cache, partial

from bnqa.models.translators.families import Prepared
from bnqa.text.languages import Language

# What must come through letter for letter. A bare domain needs a known ending: `left.She` is not one.
_VERBATIM = re.compile(
    r"""
      < \s* ID \s* \d+ \s* >
    | (?<![\w.%+-]) [\w.%+-]+ @ [\w-]+ (?:\.[\w-]+)+
    | \b (?: (?:https?|ftp):// | www\. ) [^\s<>"]* [\w/=]
    | (?<![\w.-]) (?:[\w-]+\.)+ (?:com|org|net|edu|gov|info|io|uk|bd|de) \b (?: / [^\s<>"]* [\w/=] )?
    | (?<!\w) [\#@] \w+
    | (?<![\w.,]) (?P<number> \d+ (?: [-/.,:] \d+ )* %? )
    """,
    re.VERBOSE,
)
# The model copies short and plain numbers well: 1971, 1,200, 3.5.
_PLAIN_NUMBER = re.compile(r"\d+(?:,\d+)?|(?=(?:[.:]?[^.:]){1,3}$).*")
# The model often spells "ID" in its own way, or changes or drops a bracket.
_ID = r"(?:I[\s.]*D|(?:आ[ईइय]|ऐ)[\s.]*[डट][ीि])[\s.]*"
_PLACEHOLDER = re.compile(
    rf"[<\[]\s*{_ID}(\d+)(?:\s*[>\]])?|{_ID}(\d+)\s*[>\]]|<[^\d<>]{{1,20}}(\d+)\s*>", re.IGNORECASE
)
_HELD = "\ue000"  # A private character, which holds a value's place while the text around it is converted.

# A letter that a script lacks, and the one written in its place.
_NEAREST = dict(zip("खगघछझठडढथदधफबभवळऴऱऩॅॆॉॊऍऎऑऒँ", "कककचचटटटतततपपपबलळरनेेोोएएओओं", strict=True))
_SPACED_NUMBER = re.compile(r"(?<=\d) ([.:/]|,(?= (?:\d\d , )*\d{3}\b)) (?=\d)")  # Not the comma of a date.
_STRAY_SPACE = re.compile(r" (?=[!%)\]},.:;>?।॥])|(?<=[#$(\[{<@]) | ([-/\\]) ")
_QUOTED = [re.compile(rf"({mark}) ?([^{mark}]*?) ?({mark}|$)") for mark in "\"'"]


def with_placeholders(sentence: str) -> Prepared:
    """Addresses and long numbers become <ID1>, <ID2> and so on, in the order in which they appear."""
    numbers: dict[str, int] = {}

    def mask(found: re.Match[str]) -> str:
        if found["number"] and _PLAIN_NUMBER.fullmatch(found[0]):
            return found[0]
        return f"<ID{numbers.setdefault(found[0], len(numbers) + 1)}>"

    masked = _VERBATIM.sub(mask, _tidy(sentence))
    return Prepared(_tokenize(masked), partial(_unmask, list(numbers), sentence))


def without_placeholders(sentence: str) -> Prepared:
    """For a sentence whose placeholders did not all come back: the model reads the values themselves."""

    def restore(output: str, language: Language) -> str:
        invented = not _PLACEHOLDER.search(sentence)
        return _readable(_PLACEHOLDER.sub("", output) if invented else output, language)

    return Prepared(_tokenize(_tidy(sentence)), restore)


def _unmask(values: Sequence[str], sentence: str, output: str, language: Language) -> str | None:
    numbers = [int(found[found.lastindex or 0]) for found in _PLACEHOLDER.finditer(output)]
    held = _PLACEHOLDER.sub(_HELD, output.replace(_HELD, ""))
    leaked = any(held.count(bracket) > sentence.count(bracket) for bracket in "<>")
    if leaked or set(numbers) != set(range(1, len(values) + 1)):
        return None
    in_order = (values[number - 1] for number in numbers)
    return re.sub(_HELD, lambda _: next(in_order), _readable(held, language))


def _tidy(sentence: str) -> str:
    ascii_digits = re.sub(r"\d", lambda digit: str(int(digit[0])), sentence)
    return _moses()[0](ascii_digits)


def _tokenize(text: str) -> str:
    return " ".join(_moses()[1](text).split())


@cache
def _moses() -> tuple[Callable[[str], str], Callable[[str], str]]:
    from sacremoses import MosesPunctNormalizer, MosesTokenizer

    tokenize = partial(MosesTokenizer("en").tokenize, escape=False, return_str=True)
    return MosesPunctNormalizer().normalize, tokenize


def _readable(output: str, language: Language) -> str:
    """In the language's own script, with punctuation joined to its words again."""
    text = " ".join(unicodedata.normalize("NFC", output).translate(_from_devanagari(language)).split())
    text = _STRAY_SPACE.sub(r"\1", _SPACED_NUMBER.sub(r"\1", text))
    for quoted in _QUOTED:
        text = quoted.sub(r"\1\2\3", text)
    return text


@cache
def _from_devanagari(language: Language) -> dict[int, str]:
    """Unicode lays out the Indic scripts alike, so a letter is a fixed distance from its Devanagari twin."""
    distance = ord(language.digits[0]) - ord("०")
    table = {}
    for code in range(0x0900, 0x0970):
        letter = chr(code)
        while unicodedata.category(twin := chr(ord(letter) + distance)) == "Cn" and letter in _NEAREST:
            letter = _NEAREST[letter]
        if unicodedata.category(twin) != "Cn" and letter not in "।॥":
            table[code] = twin
    return table
