"""Faults in a translation that no quality score can overrule. None of these checks needs a model."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain

from bnqa.models.translators import UNFINISHED
from bnqa.parallel import map_batches
from bnqa.text.chatter import has_chatter
from bnqa.translation.amounts import changed_number
from bnqa.translation.completeness import dropped_content, loops
from bnqa.translation.pair import Pair
from bnqa.translation.scripts import mixed_script_word, untranslated, wrong_script

_PLACEHOLDER = re.compile(
    r"""<\s*/?\s*[^\s<>]{1,24}(?:\s*\d+)?\s*/?>          # <unk>, </s>, <extra_id_0>, < আইডি ১ >
      | [\[({<]\s*(?:ID|আইডি|आईडी)\s*\d+ | \[(?:UNK|PAD|MASK|SEP|CLS|[A-Z_]{3,}_?\d*)\]
      | \{\{?\s*\w*\s*\}\}? | %(?:\d\$)?[sd]\b | __\w+__    # template slots
      | [a-z]{3}_[A-Z][a-z]{3}\b | [a-z]{2}_(?:XX|IN)\b | extra_id_\d   # language tags
      | &\s?(?:quot|amp|apos|\#\s?\d+)\s?; | \\u[0-9a-f]{4}      # broken escapes
      | @@ | @-@ | [▁⁇\ufffd]                              # subword marks and unknown characters
    """,
    re.VERBOSE,
)
_PLACEHOLDER_HINT = re.compile(r"[<\[({%_&\\@▁⁇\ufffd]")


def flags(source: str, translation: str, language: str = "bn") -> list[str]:
    """The names of the checks that a translation into `language` fails, in the order of FLAGS."""
    pair = Pair.of(source, translation, language)
    if not pair.translation_words:
        is_empty = bool(pair.source_words) or (bool(pair.source) and not pair.translation)
        return ["empty"] if is_empty else []
    return [name for name, fails in _CHECKS.items() if fails(pair)]


def flags_of_each(pairs: Iterable[tuple[str, str]], language: str) -> Iterator[list[str]]:
    """`flags` of each source and translation, on all cores once there are many."""
    work = partial(_flags_of_batch, language=language)
    return chain.from_iterable(
        map_batches(work, pairs, lambda pair: len(pair[0]) + len(pair[1]), slowness=10)
    )


def _flags_of_batch(pairs: list[tuple[str, str]], language: str) -> list[list[str]]:
    return [flags(source, translation, language) for source, translation in pairs]


def _hit_length_limit(pair: Pair) -> bool:
    return UNFINISHED in pair.translation and UNFINISHED not in pair.source


def _placeholder(pair: Pair) -> bool:
    if not _PLACEHOLDER_HINT.search(pair.translation):
        return False
    return len(_PLACEHOLDER.findall(pair.translation)) > len(_PLACEHOLDER.findall(pair.source))


_CHECKS: dict[str, Callable[[Pair], bool]] = {
    "untranslated": untranslated,
    "wrong_script": wrong_script,
    "mixed_script_word": mixed_script_word,
    "loop": loops,
    "dropped_content": lambda pair: dropped_content(pair) or _hit_length_limit(pair),
    "changed_number": changed_number,
    "placeholder": _placeholder,
    "chatter": lambda pair: has_chatter(pair.translation, pair.source, pair.language.code),
}
FLAGS = ("empty", *_CHECKS)
