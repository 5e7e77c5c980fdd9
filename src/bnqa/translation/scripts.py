"""Checks for text that is not in the target language."""

import re
from functools import cache, lru_cache
from itertools import groupby

import regex

from bnqa.text.languages import LANGUAGES, Language
from bnqa.text.words import bases, script_share, words
from bnqa.translation.pair import Pair

_ADDRESS = re.compile(r"(?:https?://|www\.|[@#])\S+|[\w.-]+(?:@\S+|\.(?:com|org|net|gov|edu)\b\S*)")
_QUOTED = re.compile(r"[\"“„«][^\"“”„«»]*[\"”“»]|\([^()]*\)")
# Acronyms, codes, single letters, units and brands such as iPhone are written the same in every language.
_UNIVERSAL = regex.compile(r".*\d.*|.+\p{Lu}.*|[\p{Latin}\p{Greek}]|[kcmµμn]m|[km]g|mph|kph|ml|[ap]m")
_LATIN_THEN_ENDING = regex.compile(r"([\p{Latin}\d]+)['’]?([^\p{Latin}]+)")
_SHORTEST_COPIED_CLAUSE = 4


def untranslated(pair: Pair) -> bool:
    """The source, or a clause of it, was copied."""
    same_script = pair.language.script == pair.source_language.script and pair.knows_source
    if not same_script and not _has_foreign_letter(pair.translation, pair.language.code):
        return False
    if [word.lower() for word in pair.translation_words] == [word.lower() for word in pair.source_words]:
        copied = _plain_words(pair.translation, pair.source)
        return (
            _reads_as_source(copied, pair)
            if same_script
            else script_share(" ".join(copied), pair.language.code) < 0.5 and bool(copied)
        )
    given = set(pair.source_words)
    if sum(word in given for word in pair.translation_words) < _SHORTEST_COPIED_CLAUSE:
        return False
    unquoted = words(_QUOTED.sub(" 0 ", _ADDRESS.sub("", pair.translation)))
    runs = (list(run) for is_copied, run in groupby(unquoted, given.__contains__) if is_copied)
    return any(_is_clause(run, pair) for run in runs if len(run) >= _SHORTEST_COPIED_CLAUSE)


def wrong_script(pair: Pair) -> bool:
    """Most of it is in another script, or a word is in a script that neither language uses."""
    if not _has_foreign_letter(pair.translation, pair.language.code):
        return False
    foreign_letter = _foreign_letter(pair.language)
    plain = _plain_words(pair.translation, pair.source)
    foreign = [
        word for word in plain if foreign_letter.match(word) or not script_share(word, pair.language.code)
    ]
    if any(
        letter in pair.translation and letter not in pair.source for letter in pair.language.foreign_letters
    ):
        return True
    if any(word not in pair.source and not script_share(word, "en") for word in foreign):
        return True
    if len(foreign) < len(plain):  # beside translated words, a name may keep its own letters
        foreign = [word for word in foreign if not (word[0].isupper() and word in pair.source)]
    return 2 * len(foreign) >= len(plain) > 0 and not untranslated(pair)


def mixed_script_word(pair: Pair) -> bool:
    """A word is glued from two scripts, other than a Latin name or acronym and its ending."""
    if not _has_foreign_letter(pair.translation, pair.language.code):
        return False
    foreign_letter = _foreign_letter(pair.language)
    return any(
        0 < script_share(word, pair.language.code) < 1
        and word not in pair.source
        and not _is_inflected(word, pair)
        for word in pair.translation_words
        if foreign_letter.search(word)
    )


@lru_cache(maxsize=1)  # Three checks ask in turn.
def _has_foreign_letter(text: str, language: str) -> bool:
    return bool(_foreign_letter(LANGUAGES[language]).search(text))


@cache
def _foreign_letter(language: Language) -> regex.Pattern[str]:
    own = rf"[\p{{{language.script}}}\p{{Inherited}}\p{{Common}}]"
    return regex.compile(rf"[[[\p{{L}}\p{{M}}]--{own}]{language.foreign_letters}]", regex.V1)


def _plain_words(text: str, source: str) -> list[str]:
    """The words that a translator is expected to translate."""
    found = words(_ADDRESS.sub("", text))
    if source.isupper() and len(found) > 2:  # shouting, not acronyms
        found = [word.lower() for word in found]
    return [word for word in found if not _UNIVERSAL.fullmatch(word)]


def _source_only(word: str, pair: Pair) -> bool:
    """Whether it is a function word or a number word of the source language and not of the target."""
    return _is_basic(word, pair.source_language) and not _is_basic(word, pair.language)


def _is_basic(word: str, language: Language) -> bool:
    answers, numbers = (language.yes, language.no, language.unknown), language.number_words
    return any(word in each for each in (language.stop_words, answers, numbers.cardinals, numbers.ordinals))


def _reads_as_source(copied: list[str], pair: Pair) -> bool:
    """With a shared script, names ("Bank of America") and single words ("Hotel") may rightly stay."""
    content = [word for word in copied if word.lower() not in pair.source_language.stop_words]
    uncapitalised = [word for word in content if not word[0].isupper()]
    if len(uncapitalised) >= 2:
        return True
    is_name = bool(content) and not uncapitalised and not pair.source.endswith("?")
    is_name = is_name and (copied[0][0].isupper() or not _source_only(copied[0], pair))
    return not is_name and any(_source_only(word.lower(), pair) for word in copied)


def _is_clause(run: list[str], pair: Pair) -> bool:
    uncapitalised = [word for word in run if word[0].isalpha() and not word[0].isupper()]
    content = [word for word in uncapitalised if word not in pair.source_language.stop_words]
    return (
        len(uncapitalised) >= 3 and bool(content) and any(_source_only(word, pair) for word in uncapitalised)
    )


def _is_inflected(word: str, pair: Pair) -> bool:
    match = _LATIN_THEN_ENDING.fullmatch(word)
    if not match:
        return False
    name, ending = match.groups()
    is_name = (name.isupper() and len(name) > 1) or (not name.islower() and name in pair.source_words)
    if not pair.language.case_endings:
        return is_name and script_share(ending, pair.language.code) == 1
    return is_name and f"{name}0" in bases(f"{name}0{ending}", pair.language.code)
