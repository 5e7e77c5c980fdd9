"""From a page as it was saved to its prose alone."""

import re
from collections.abc import Iterator

from bnqa.formats.wiki_templates import GAP
from bnqa.formats.wikitext import strip_markup
from bnqa.long_context.boilerplate import boilerplate
from bnqa.long_context.glosses import foreign_letter, without_glosses
from bnqa.text import languages
from bnqa.text.normalize import normalize
from bnqa.text.sentences import sentences
from bnqa.text.words import script_share

PROTECTED = "\ufdd0"  # Never in real text. Whatever holds it is kept, which is how a gold answer survives.

_FEWEST_WORDS = 4
_WORDS_OF_A_SURE_PARAGRAPH = 60  # Hardly a notice or reference is this long.
_CONTROL = re.compile(f"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029{PROTECTED}]")
# In a page saved as text, a picture's frame becomes empty lines around its caption.
_CAPTION = re.compile(r"\n\n\n\n[^\n]{1,220}(?=\n\n\n)")
_ADDRESS = re.compile(rf"https?://[^\s){PROTECTED}]*[^\s).,;।{PROTECTED}]")
_MENU = re.compile(r"[•·|](?<= .)[^•·|।]{1,40}(?:[•·|][^•·|।]{1,40}){2}")
_DEBRIS = re.compile(rf"[{GAP}|{{}}\\]")  # A formula, an address or broken markup stood here.
_BULLET = re.compile(r"(?:[•●▪*#>]+|\(?\d{1,2}[.)।#](?!\d)|\(?[ক-ঞ]\)) *")
_BAR_FOR_DANDA = re.compile(r"\|(?<!\|\|)\|*+(?= |$)")
_SPACE_BEFORE_MARK = re.compile(r" (?=[।,;?!)]|[.:](?: |$))")
_CRAMPED_MARK = re.compile(r"[।,;](?:(?<=।)(?=[\w(“‘])|(?=[অ-হ]))")
_DOUBLED_MARK = re.compile(r"[।,;](?:[।,;]|\.(?![.\w]))+")
_FINISHED = re.compile(r"[।॥.?!…|][\"'”’»)\]]*$")
_CANNOT_OPEN = ",;:)।.=-–"
_LEADS_IN = ":ঃ-–—,;="


def clean(text: str, language: str = "bn") -> str:
    """Whole, normalized sentences, a paragraph a line."""
    return keep_prose(strip_marks(_CAPTION.sub("", _with_newlines(text)), language), language)


def strip_marks(text: str, language: str) -> str:
    """The normalized text without markup and citation marks, neither of which ever says anything."""
    text = strip_markup(_with_newlines(text))
    return boilerplate(language).citation_mark.sub("", normalize(_CONTROL.sub(" ", text), language))


def keep_prose(text: str, language: str) -> str:
    """Drop headings, navigation, notices, references and glosses from the result of `strip_marks`."""
    paragraphs: list[str] = []
    end = None  # How many paragraphs stand before the references and links.
    for line in _lines(text):
        if len(line) < 40 and boilerplate(language).last_section.fullmatch(line):
            end = end or len(paragraphs) or None  # Before any prose, it is a label in an infobox.
        elif paragraph := _paragraph(line, language):
            paragraphs.append(paragraph)
            if end and (paragraph.count(" ") >= _WORDS_OF_A_SURE_PARAGRAPH or PROTECTED in paragraph):
                end = None  # The article goes on, so that was the header of a table.
    # Removing text can bring together two characters that the normal form writes as one.
    return normalize("\n".join(paragraphs[:end]), language)


def _with_newlines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _lines(text: str) -> Iterator[str]:
    for block in text.split("\n\n"):
        lines = [line for line in map(str.strip, block.split("\n")) if line]
        if _is_wrapped(lines):
            yield " ".join(lines)
        else:
            yield from lines


def _is_wrapped(lines: list[str]) -> bool:
    """Whether these are one paragraph, broken at a fixed width."""
    if len(lines) < 2 or not _is_finished(lines[-1]):
        return False
    width = max(map(len, lines))
    unfinished = [line for line in lines if not _is_finished(line)]
    return 40 <= width <= 130 and bool(unfinished) and all(len(line) > 0.65 * width for line in unfinished)


def _paragraph(line: str, language: str) -> str:
    """The line's prose, if it has any."""
    is_protected = PROTECTED in line
    if not is_protected and not _may_be_prose(line, language):
        return ""
    has_notice = bool(boilerplate(language).notice.search(line) or _MENU.search(line))
    if has_notice and not is_protected and line.count(" ") < _WORDS_OF_A_SURE_PARAGRAPH:
        return ""
    line = _tidy(line, language)
    if has_notice or _DEBRIS.search(line) or not _is_finished(line) or _starts_midway(line, language):
        line = _sound_sentences(line, language)
    return line if is_protected or _is_readable(line, language) else ""


def _sound_sentences(line: str, language: str) -> str:
    found = sentences(line, language)
    if found and _starts_midway(line, language) and PROTECTED not in found[0]:
        del found[0]
    kept = (_finished(sentence, language) for sentence in found if _is_sound(sentence, language))
    return " ".join(" ".join(kept).replace(GAP, "").lstrip(_CANNOT_OPEN).split())


def _may_be_prose(line: str, language: str) -> bool:
    if line.count(" ") + 1 < _FEWEST_WORDS or line[0] in "↑^†‡":  # These open a footnote.
        return False
    return _is_finished(line) or (("।" in line or "| " in line) if _uses_danda(language) else ". " in line)


def _is_readable(line: str, language: str) -> bool:
    if line.count(" ") + 1 < _FEWEST_WORDS:
        return False
    return len(foreign_letter(language).findall(line)) < len(line) / 5 or script_share(line, language) >= 0.5


def _tidy(line: str, language: str) -> str:
    if bullet := _BULLET.match(line):
        line = line[bullet.end() :]
    line = without_glosses(_ADDRESS.sub(GAP, line), language, PROTECTED)
    if "|" in line and _uses_danda(language) and not _MENU.search(line):
        line = _BAR_FOR_DANDA.sub("।", line)
    line = _SPACE_BEFORE_MARK.sub("", " ".join(line.split()))
    line = _DOUBLED_MARK.sub(lambda marks: "।" if "।" in marks[0] else marks[0][-1], line)
    return _CRAMPED_MARK.sub(lambda mark: mark[0] + " ", line)


def _uses_danda(language: str) -> bool:
    return languages.language(language).sentence_end == "।"


def _is_finished(text: str) -> bool:
    return bool(_FINISHED.search(text[-4:]))


def _starts_midway(line: str, language: str) -> bool:
    """As after a displayed formula, or in a corpus that was cut by counting words."""
    first_word = line.partition(" ")[0]
    has_capitals = languages.language(language).script == "Latin" and not line.islower()
    return line[0] in _CANNOT_OPEN or (has_capitals and line[0].islower() and first_word.islower())


def _is_sound(sentence: str, language: str) -> bool:
    if PROTECTED in sentence:
        return True
    if _DEBRIS.search(sentence) or _MENU.search(sentence) or boilerplate(language).notice.search(sentence):
        return False
    # Writers often leave out a paragraph's last danda, but a missing full stop means that the text was cut.
    lacks_only_danda = _uses_danda(language) and sentence[-1] not in _LEADS_IN
    return _is_finished(sentence) or (lacks_only_danda and sentence.count(" ") + 1 >= _FEWEST_WORDS)


def _finished(sentence: str, language: str) -> str:
    if _is_finished(sentence):
        return sentence
    return sentence.rstrip(" :-–—,;") + languages.language(language).sentence_end
