"""Wikitext to plain text.

A few regular expressions and one bracket matcher do the work: a full parser is too slow for a whole dump.
"""

import html
import re
from collections.abc import Callable

from bnqa import limits
from bnqa.formats.wiki_templates import GAP, render_template

_MARKUP = re.compile(r"\[\[|\]\]|\{[{|]|''|<[/!a-zA-Z]|&#?\w+;|__[A-Z]|\[(?:https?:)?//|==")
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_FORMULAS = ("math", "chem", "ce", "hiero", "score")
_NOT_PROSE = "ref|references|gallery|imagemap|timeline|graph|mapframe|maplink|syntaxhighlight|source|pre"
_ELEMENT = re.compile(
    rf"<({'|'.join(_FORMULAS)}|{_NOT_PROSE}|table|script|style|includeonly|categorytree|inputbox|nowiki)"
    r"(?:\s[^<>]*?)?(?:/>|>((?:[^<]++|<(?!/?\1[\s>]))*+)</\1\s*>)",
    re.IGNORECASE,
)
_BLOCK_TAGS = "p|div|li|ul|ol|dl|dd|dt|h[1-6]|hr|tr|blockquote|center|poem|section|table|body|html"
_INLINE_TAGS = (
    "a|abbr|b|bdi|big|br|cite|code|del|em|font|i|img|ins|kbd|mark|noinclude|nowiki|onlyinclude|q|ref|s|small"
    "|span|strike|strong|sub|sup|td|templatestyles|th|time|tt|u|var|wbr"
)
_TAG = re.compile(rf"</?(?:({_BLOCK_TAGS})|({_INLINE_TAGS}))(?:\s[^<>]*)?/?>", re.IGNORECASE)
_SCRIPT_DIGITS = re.compile(r"<(su[pb])>([-−+\d]+)</\1>")
_RAISED = {"sup": "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻", "sub": "₀₁₂₃₄₅₆₇₈₉₊₋₋"}
_TEMPLATE_BRACKETS = re.compile(r"(\{\{|\}\})")
_LINK_BRACKETS = re.compile(r"(\[\[|\]\](?!\](?!\])))")
_PLAIN_LINK = re.compile(r"\[\[(?:[^\[\]|:.]*+\|)?([^\[\]|:.]*+)\]\]")
_TABLE_EDGE = re.compile(r"\n[ :]*(\{\||\|\})")
_EXTERNAL_LINK = re.compile(r"\[(?:https?:|ftp:)?//[^\s\[\]]*+ *([^\[\]\n]*+)\]")
_EMPHASIS = re.compile("''+")
_SWITCH = re.compile("__[A-Z]+__")
_ENTITY = re.compile(r"&#?\w{1,32};")
_HEADING = re.compile(r"(?m)^=++ *+([^=\n](?:.*[^= \n])?) *+=++ *+$")
_CATEGORY_NAMES = "category|বিষ(?:\u09df|য\u09bc)শ্রেণ[ীি]|kategorie|श्रेणी|वर्ग|શ્રેણી|பகுப்பு|వర్గం"
_CATEGORY = re.compile(rf"\[\[ *(?:{_CATEGORY_NAMES}) *: *([^\[\]|{{}}]+)", re.IGNORECASE)
_UNSHOWN_LINK = re.compile(
    rf"(?i: *(?:{_CATEGORY_NAMES}|file|image|চিত্র) *:)"
    r"|(?i:[^|][^|:]*+:[^|]+\.(?:jpe?g|png|svg|gif|tiff?|og[gv]|webm) *(?:\||$))"
    r"|[a-z]{2,3}(?:-[a-z]+)*:[^|]*$"  # The article in another language.
)
_LIST_MARKS = "*#:;"
_TABLE_ROWS = ("|", "!", "----")  # Left over where a template opened the table.
_ENDS_LINE = "।.?!:ঃ\"”’'"


def to_prose(wikitext: str) -> str:
    """What a reader sees, a paragraph, heading or list item a line, less tables, pictures and footnotes."""
    paragraphs: list[list[str]] = []
    runs_on = False
    for line in _without_markup(wikitext).split("\n"):
        text = line.lstrip(_LIST_MARKS).strip()
        is_plain = bool(text) and line[0] not in _LIST_MARKS and line[0] != "="
        if line.lstrip().startswith(_TABLE_ROWS):
            is_plain = False
        elif is_plain and runs_on:  # A single line break does not end a paragraph.
            paragraphs[-1].append(text)
        elif text:
            paragraphs.append([text.strip("= ") if line[0] == "=" else text])
        runs_on = is_plain and text[-1] not in _ENDS_LINE
    return unescape("\n\n".join(map(" ".join, paragraphs)))


def strip_markup(text: str) -> str:
    """Any text without the wikitext and HTML that was left in it. Its lines stay as they are."""
    if not _MARKUP.search(text):
        return text
    return unescape(_HEADING.sub(r"\1", _without_markup(unescape(text))))


def first_category(wikitext: str) -> str:
    found = _CATEGORY.search(wikitext)
    return found[1].replace("_", " ").strip() if found else ""


def _without_markup(text: str) -> str:
    text = _ELEMENT.sub(_render_element, _COMMENT.sub("", text))
    text = _PLAIN_LINK.sub(lambda link: link[1], text)
    text = _replace_nested(text, _LINK_BRACKETS, "[[", _render_link)
    text = _replace_nested(text, _TEMPLATE_BRACKETS, "{{", render_template)
    text = _EXTERNAL_LINK.sub(lambda link: link[1], _without_tables(text))
    text = _TAG.sub(_render_tag, _SCRIPT_DIGITS.sub(_render_script_digits, text))
    return _SWITCH.sub("", _EMPHASIS.sub("", text))


def _replace_nested(text: str, brackets: re.Pattern[str], opener: str, render: Callable[[str], str]) -> str:
    """Render bracketed parts from the inside out. A bracket with no partner is dropped, and its text kept."""
    first, *rest = brackets.split(text)
    levels = [[first]]
    for bracket, following in zip(rest[::2], rest[1::2], strict=True):
        if bracket == opener:
            levels.append([])
        elif len(levels) > 1:
            inner = "".join(levels.pop())
            levels[-1].append(render(inner) if len(levels) <= limits.NESTING else GAP)
        levels[-1].append(following)
    return "".join(piece for level in levels for piece in level)


def _without_tables(text: str) -> str:
    if "{|" not in text:
        return text
    first, *rest = _TABLE_EDGE.split("\n" + text)
    kept, depth = [first], 0
    for edge, following in zip(rest[::2], rest[1::2], strict=True):
        depth = depth + 1 if edge == "{|" else max(depth - 1, 0)
        if not depth:
            kept.append(following)
        elif (heading := following.find("\n==")) >= 0:  # The table was never closed, or by a template.
            kept.append(following[heading:])
            depth = 0
    return "\n\n".join(kept)


def _render_element(element: re.Match[str]) -> str:
    name = element[1].lower()
    if name == "nowiki":
        return re.sub(r"[\[\]{}|'<]", lambda mark: f"&#{ord(mark[0])};", element[2] or "")
    return GAP if name in _FORMULAS else ""


def _render_link(inner: str) -> str:
    if _UNSHOWN_LINK.match(inner):
        return ""
    target, _, label = inner.partition("|")
    return label or target.lstrip(":")


def _render_tag(tag: re.Match[str]) -> str:
    return "\n\n" if tag[1] else " " if tag[2].lower() == "br" else ""


def _render_script_digits(element: re.Match[str]) -> str:
    """10<sup>3</sup> is not 103."""
    places = (int(mark) if mark.isdecimal() else 10 + "+-−".index(mark) for mark in element[2])
    return "".join(_RAISED[element[1]][place] for place in places)


def unescape(text: str) -> str:
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
