"""Round brackets that add no fact: a name again in another language, how it sounds, or where to look."""

import re
from functools import cache

import regex

from bnqa.long_context.boilerplate import boilerplate
from bnqa.text import languages

_LONGEST_LABEL = 4  # Words
_BRACKETS = re.compile(r"\(((?:[^()\n]++|\([^()\n]*+\))*+)\)")
_CLAUSE_BREAK = re.compile(r",(?= )|,(?<!\d,)")
_SOUNDS = re.compile("[\u0250-\u0258\u025a-\u02ae\u02c8\u02cc\u02d0]|^ *(?:listen|শুনুন|সাহায্য·তথ্য|help·info) *$")
_CONTENT = regex.compile(r"[\p{L}\p{N}\p{S}%]")
_NOT_LATIN = regex.compile(r"[\p{L}--\p{Latin}--\p{Common}]", regex.V1)
_SPECIES = r"[A-Z](?:[a-z]+(?:a|us|um|is|es|os|on|o|x|r)|\.) [a-z]+(?:a|ae|us|um|is|ii?|ens|ans|ex|o)"
# A number, an abbreviation, a symbol, or the scientific name of a species.
_FACT = re.compile(rf"\d|[A-Z](?!c)[a-z.]?[A-Z]|^\W*(?:[A-Za-z]{{1,2}}|{_SPECIES})\W*$")
_LAST_ABBREVIATION = re.compile(r"\b[A-Z][A-Z\d]+$")
_OWN_DIGIT = re.compile(r"[^\D0-9]")


@cache
def foreign_letter(language: str) -> regex.Pattern[str]:
    script = languages.language(language).script
    return regex.compile(rf"[\p{{L}}--\p{{{script}}}--\p{{Common}}]", regex.V1)


def without_glosses(text: str, language: str, protected: str) -> str:
    """Drop each such part of a bracket, unless it holds the protected character, and then empty brackets."""

    def reduce(brackets: re.Match[str]) -> str:
        parts = _BRACKETS.sub(reduce, brackets[1]).split(";")
        kept = (part if protected in part else _facts_of_part(part, language) for part in parts)
        inner = "; ".join(filter(None, (part.strip(" ,") for part in kept)))
        return f"({inner})" if inner else ""

    return _BRACKETS.sub(reduce, text)


def _facts_of_part(part: str, language: str) -> str:
    if not _CONTENT.search(part) or part.rstrip().endswith(":") or boilerplate(language).pointer.search(part):
        return ""
    if not foreign_letter(language).search(part) and not _SOUNDS.search(part):
        return part
    return ",".join(
        filter(None, (_facts_of_clause(clause, language) for clause in _CLAUSE_BREAK.split(part)))
    )


def _facts_of_clause(clause: str, language: str) -> str:
    if _SOUNDS.search(clause):
        return ""
    foreign = foreign_letter(language).search(clause)
    if not foreign:
        return clause
    label, rest = clause[: foreign.start()], clause[foreign.start() :].strip()
    if len(label.split()) > _LONGEST_LABEL or _OWN_DIGIT.search(clause):
        return clause
    if boilerplate(language).gloss_label.search(label):
        abbreviation = _LAST_ABBREVIATION.search(rest)
        return f" {abbreviation[0]}" if abbreviation else ""
    if _NOT_LATIN.match(rest):  # One such letter is a symbol.
        is_word = len(foreign_letter(language).findall(rest)) > 1 and not any(map(str.isdigit, clause))
        return "" if is_word else clause
    if _CONTENT.search(label) or _FACT.search(rest):
        return clause
    own_words = (word for word in rest.split() if not foreign_letter(language).search(word))
    stop_words = languages.language(language).stop_words
    return clause if any(_CONTENT.search(word) and word not in stop_words for word in own_words) else ""
