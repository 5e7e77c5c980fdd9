"""What a chat model says around a translation."""

import re
from functools import cache
from typing import NamedTuple

from bnqa.text import languages
from bnqa.text.normalize import normalize
from bnqa.text.words import script_share

_QUOTES = {'"': '"', "“": "”", "„": "“", "«": "»", "'": "'", "‘": "’", "`": "`", "**": "**"}
_ASSENT = "sure|certainly|of course|okay|ok|absolutely|alright|অবশ্যই|নিশ্চয়ই|ঠিক আছে|gerne?|natürlich|klar"
_NOTE = (
    "note|notes|n\\.b\\.|explanation|pronunciation|transliteration|romani[sz]ation|literally|alternatively"
    "|দ্রষ্টব্য|বিঃ ?দ্রঃ|বি\\. ?দ্র\\.|নোট|টীকা|ব্যাখ্যা|উচ্চারণ|hinweis|anmerkung|erklärung"
)
_SIGN_OFF = (
    "let me know|(?:i )?hope (?:this|that|it) helps|feel free to|would you like"
    "|if you (?:need|have|want|would)|is there anything"
    "|আশা করি,? (?:এটি|এটা|এই অনুবাদ)[^।\\n]{0,30}(?:সাহায্য|সহায়ক|কাজে)"
    "|আর(?:ও|ো)? (?:কিছু|কোনো)[^।\\n]{0,40}(?:জানান|জানাবেন|বলুন)|ich hoffe, (?:das|dies) hilft"
)
_REFUSAL = (
    "as an ai|language model|(?:i'm|i am) (?:sorry|unable|not able)|i (?:cannot|can't|can not|apologi[sz]e)"
    "|please provide|ভাষা মডেল|এআই (?:হিসেবে|হিসাবে|মডেল)|অনুবাদ করতে (?:পারছি না|পারি না|পারব না|অক্ষম)"
    "|als ki\\b|sprachmodell|nicht übersetzen"
)
_MOST_WRAPPINGS = 30
_FIRST_OPTION = re.compile(r"[^\n]*:[*\s]{0,40}?\n\s*+(?:[*•-]|1\.)\s+\*\*([^\n]+?)(?<!:)\*\*(?!:)")
_BRACKETS = re.compile(r"\s{0,9}[*_]{0,9}\(([^()]+)\)[*_]*")
_LATIN_LINE = re.compile(r"\n[\W_]{0,40}[A-Za-z]")


class _Rule(NamedTuple):
    chatter: re.Pattern[str]
    excuse: re.Pattern[str]  # a source that matches this says the same itself


def strip_chatter(reply: str, source: str, language: str = "bn") -> str:
    """The translation alone, normalized. A refusal is left for the checks to flag."""
    text = normalize(reply, language).strip()
    if "\n" not in source and (option := _FIRST_OPTION.match(text)):
        text = option[1]
    for _ in range(_MOST_WRAPPINGS):
        stripped = _unquote(_without_wrapping(text, source, language), source)
        if stripped == text and (stripped := _without_glosses(text, source, language)) == text:
            break
        text = stripped
    return text


def has_chatter(translation: str, source: str, language: str = "bn") -> bool:
    """Whether a normalized translation holds a preamble, label, note or refusal that its source does not."""
    lowered = translation.lower()
    if not _hint(language).search(lowered):
        return False
    return any(_applies(rule, translation, source) for rule in (*_wrappings(language), _REFUSING))


def _applies(rule: _Rule, text: str, source: str) -> bool:
    return bool(rule.chatter.search(text)) and not rule.excuse.search(source)


def _without_wrapping(text: str, source: str, language: str) -> str:
    for rule in _wrappings(language):
        if _applies(rule, text, source):
            return rule.chatter.sub("", text).strip()
    return text


def _without_glosses(text: str, source: str, language: str) -> str:
    """Without the pronunciation in brackets and the English lines that follow a text in another script."""
    if languages.language(language).script == "Latin":
        return text

    def unless_gloss(found: re.Match[str]) -> str:
        is_name = found[1] in source and found[1] != source
        return "" if script_share(found[1], "en") == 1 and not is_name else found[0]

    kept = text if "(" in source else _BRACKETS.sub(unless_gloss, text)
    if "\n" not in source:
        kept = _LATIN_LINE.split(kept, maxsplit=1)[0]
    is_translation = script_share(kept, language) > 0.5 and (source.endswith(":") or ":" not in kept[-4:])
    return kept.strip() if is_translation else text


def _unquote(text: str, source: str) -> str:
    for opening, closing in _QUOTES.items():
        inner = text[len(opening) : -len(closing)]
        is_wrapped = text.startswith(opening) and text.endswith(closing) and inner.strip()
        if is_wrapped and not source.lstrip().startswith(tuple(_QUOTES)):
            # "ক" এবং "খ" starts and ends with quotes that are not a pair.
            first_inner = inner.find(closing)
            if first_inner < 0 or opening != closing or inner[first_inner - 1].isspace():
                return inner.strip()
    return text


def _rule(chatter: str, excuse: str) -> _Rule:
    return _Rule(re.compile(chatter, re.IGNORECASE | re.DOTALL), re.compile(excuse, re.IGNORECASE))


_REFUSING = _rule(_REFUSAL, rf"{_REFUSAL}|\bai\b|artificial|translat|sorry|can['’]t|cannot|unable|provide")


def _names(language: str) -> str:
    row = languages.language(language)
    return f"{row.name}|{row.script}|{row.own_name}".lower()


def _translating(language: str) -> str:
    return f"translat|{languages.language(language).translation_word}"


@cache
def _hint(language: str) -> re.Pattern[str]:
    """Something that all chatter has, and most translations lack."""
    return re.compile(
        f"[:ঃ\n<`(]|{_translating(language)}|{_SIGN_OFF}|{_REFUSAL}|^(?:sure|certainly|of course|here)"
    )


@cache
def _wrappings(language: str) -> tuple[_Rule, ...]:
    names, translating = _names(language), _translating(language)
    any_translating = "|".join(row.translation_word for row in languages.LANGUAGES.values())
    colon = r"[*_ ]*+(?::|ঃ(?=\s))[*_]*"
    early_colon = r"^[^\n]{0,30}:(?!\d)"
    return (
        _rule(r"<think(?:ing)?>.*?(?:</think(?:ing)?>|\Z)|\A(?:(?!<think).)*</think>", "</?think"),
        _rule(r"<(?:end_of_turn|\|im_end\||\|eot_id\|)>.*", "<"),
        _rule(r"```(?:[a-z]*\n)?", "```"),
        _rule(r"</?(?:translation|answer|output|text)>", "</?[a-z]+>"),
        _rule(r"\A[*#\s]*(?:english|source|original)(?: text)?[*]*:[^\n]*\n", early_colon),
        _rule(r"\n\s{0,40}english:.*", r"\n"),  # It goes on to invent the next example.
        _rule(
            rf"\A[^:\n।]{{0,100}}?(?:{translating})[^:\n।]{{0,300}}?{colon}",
            rf"(?m)^(?>[^\n]*?(?:{any_translating}))[^\n]*:|^[^\n:]*+:.*(?:{any_translating})",
        ),
        _rule(
            rf"\A(?:(?:{_ASSENT})\W+)?here(?:['’]s| is| you go| it is)[^:\n]{{0,60}}{colon}",
            "(?m)^(?>.*?here).*:",
        ),
        _rule(
            rf"\A[*#\s]*(?:in |auf )?(?:{names}|output|answer|assistant|target)"
            rf"\S{{0,3}}?(?: \(\w+\))?{colon}",
            early_colon,
        ),
        _rule(
            rf"\A(?:(?:{_ASSENT})\W+)?[^\n.।!]{{0,60}}(?:{translating})[^\n.।!]{{0,60}}[.।!]?[*]*+\s{{0,40}}\n(?=\s*+\S)",
            rf"{any_translating}|\n",
        ),
        _rule(
            rf"\A(?:(?:{_ASSENT})\W+)?(?:here(?:['’]s| is)|the) [a-z ]{{0,20}}translation"
            r"(?: (?:in|into|to) \w+)?(?: is\b|[.!])",
            any_translating,
        ),
        _rule(r"\A(?:sure|certainly|of course)[,.!]+(?=\s+\S)", "sure|certainly|course"),
        _rule(
            rf"(?<=[\s।.?!])[(\[*_]{{0,9}}(?:{_NOTE}){colon}.*",
            rf"{_NOTE}|\b(?:comment|remark|footnote|interpretation|description|meaning|ps)\W*:",
        ),
        _rule(
            rf"(?<=\s)[(\[*_]{{1,9}}[^()\n]{{0,60}}(?:{translating})[^()\n]{{0,500}}[)\]*_]\W{{0,20}}\Z",
            rf"{any_translating}|[(\[]",
        ),
        _rule(
            rf"\n\s{{0,40}}(?:this|the|i|it)\b[^\n]*(?:{translating}|means|{names}).*",
            rf"{any_translating}|\n",
        ),
        _rule(
            rf"(?<=\s)[(]?(?:{_SIGN_OFF}).*", r"let me know|\bhope|feel free|would you like|\bif you|anything"
        ),
    )
