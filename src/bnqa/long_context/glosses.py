"""Glosses: brackets that only repeat a name in another language, or say how it sounds."""

import re
from functools import cache

import regex

from bnqa.long_context.boilerplate import boilerplate
from bnqa.text import languages

_BRACKETS = re.compile(r"\(((?:[^()\n]++|\([^()\n]*+\))*+)\)")
_SOUNDS = re.compile("[\u0250-\u02ae\u02c8\u02cc\u02d0]|^ *(?:listen|শুনুন|সাহায্য·তথ্য|help·info) *$")
_LETTER = regex.compile(r"[\p{L}\p{N}]")
_NOT_LATIN = regex.compile(r"[\p{L}--\p{Latin}--\p{Common}]", regex.V1)
_LATIN_NAME = r"[A-Z](?:[a-z]+(?:a|us|um|is|es|os|on|o|x|r)|\.) [a-z]+(?:a|ae|us|um|is|ii?|ens|ans|ex|o)"
# A number, an abbreviation or symbol, or the scientific name of a species.
_FACT = re.compile(rf"\d|[A-Z]\.?[A-Z]|^\W*(?:[A-Za-z]{{1,2}}|{_LATIN_NAME})\W*$")


@cache
def foreign_letter(language: str) -> regex.Pattern[str]:
    script = languages.language(language).script
    return regex.compile(rf"[\p{{L}}--\p{{{script}}}--\p{{Common}}]", regex.V1)


def without_glosses(text: str, language: str, protected: str) -> str:
    """Drop each part of a bracket that is a gloss or empty, unless it holds the protected character."""

    def tidy(brackets: re.Match[str]) -> str:
        parts = _BRACKETS.sub(tidy, brackets[1]).split(";")
        kept = [part if protected in part else _without_gloss(part, language) for part in parts]
        inner = "; ".join(filter(None, (part.strip(" ,") for part in kept)))
        return f"({inner})" if inner else ""

    return _BRACKETS.sub(tidy, text)


def _without_gloss(part: str, language: str) -> str:
    if not _LETTER.search(part) or part.rstrip().endswith(":"):
        return ""
    if not foreign_letter(language).search(part) and not _SOUNDS.search(part):
        return part
    return ",".join(clause for clause in re.split(r",(?= )", part) if not _is_gloss(clause, language))


def _is_gloss(clause: str, language: str) -> bool:
    if _SOUNDS.search(clause):
        return True
    foreign = foreign_letter(language).search(clause)
    if not foreign:
        return False
    label, rest = clause[: foreign.start()], clause[foreign.start() :]
    if _NOT_LATIN.match(rest):  # A reader of this language cannot be expected to read it.
        return len(foreign_letter(language).findall(rest)) > 1 and len(label.split()) < 5 and len(rest) < 80
    if _FACT.search(rest) or any(map(str.isdigit, label)):
        return False
    is_labelled = boilerplate(language).gloss_label.search(label) and len(label.split()) < 5
    own_words = [
        word for word in rest.split() if _LETTER.search(word) and not foreign_letter(language).search(word)
    ]
    return (
        len(own_words) < 2
        if is_labelled
        else not _LETTER.search(label) and len(own_words) <= rest.count(" বা ")
    )
