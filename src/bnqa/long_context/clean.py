"""From a page as it was saved to its prose alone."""

import re
from collections.abc import Iterator

from bnqa.formats.wiki_templates import GAP
from bnqa.formats.wikitext import strip_markup
from bnqa.long_context.boilerplate import boilerplate
from bnqa.long_context.glosses import foreign_letter, without_glosses
from bnqa.text import languages
from bnqa.text.normalize import normalize
from bnqa.text.sentences import sentence_spans
from bnqa.text.words import script_share

PROTECTED = "\ufdd0"  # Never in real text. Whatever holds it is kept, which is how a gold answer survives.

_FEWEST_WORDS = 4
_WORDS_OF_A_SURE_PARAGRAPH = 60  # No notice, reference or caption is this long.
_CONTROL = re.compile(f"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029{PROTECTED}]")
_ADDRESS = re.compile(r"https?://[^\s)]*[^\s).,;।]")
_NAVIGATION = re.compile(r"^[↑^]|(?:[•·|][^•·|।]{1,50}){3}")
_BULLET = re.compile(r"(?:[•●▪*#>]+|\(?(?:\d{1,2}|[ক-ঞ])[.)।](?!\d)) *")
_SPACE_BEFORE_MARK = re.compile(r" (?=[।,;?!)]|[.:](?: |$))")
_CRAMPED_MARK = re.compile(r"[।,;](?:(?<=।)(?=[\w(“‘])|(?=[অ-হ]))")
_DOUBLED_MARK = re.compile(r"[।,;][।,;]+")
_FINISHED = re.compile(r"[।॥.?!…|][\"'”’»)\]]*$")
_LEADS_IN = ":ঃ-–—,;="


def clean(text: str, language: str = "bn") -> str:
    """Whole, normalized sentences, a paragraph a line."""
    return keep_prose(strip_marks(text, language), language)


def strip_marks(text: str, language: str) -> str:
    """The normalized text without markup and citation marks, neither of which ever says anything."""
    text = normalize(_CONTROL.sub(" ", strip_markup(text.replace("\r\n", "\n"))), language)
    return boilerplate(language).citation_mark.sub("", text)


def keep_prose(text: str, language: str) -> str:
    """Drop headings, navigation, notices, references and glosses from the result of `strip_marks`."""
    paragraphs: list[str] = []
    in_last_sections = False
    for line in _lines(text):
        if len(line) < 40 and boilerplate(language).last_section.fullmatch(line):
            in_last_sections = bool(paragraphs)  # Before any prose, it is a label in an infobox.
        elif paragraph := _paragraph(line, language):
            in_last_sections = in_last_sections and paragraph.count(" ") < _WORDS_OF_A_SURE_PARAGRAPH
            if not in_last_sections or PROTECTED in paragraph:
                paragraphs.append(paragraph)
    # Removing text can bring together two characters that the normal form writes as one.
    return normalize("\n".join(paragraphs), language)


def _lines(text: str) -> Iterator[str]:
    for block in text.split("\n\n"):
        lines = [line for line in map(str.strip, block.split("\n")) if line]
        if _is_wrapped(lines):
            yield " ".join(lines)
        else:
            yield from lines


def _is_wrapped(lines: list[str]) -> bool:
    """Whether these are one paragraph, broken at a fixed width."""
    if len(lines) < 2 or not _FINISHED.search(lines[-1]):
        return False
    width = max(map(len, lines))
    unfinished = [line for line in lines if not _FINISHED.search(line)]
    return 40 <= width <= 130 and bool(unfinished) and all(len(line) > 0.65 * width for line in unfinished)


def _paragraph(line: str, language: str) -> str:
    """The line's prose, if it has any."""
    is_protected = PROTECTED in line
    if not is_protected and not _may_be_prose(line, language):
        return ""
    if bullet := _BULLET.match(line):
        line = line[bullet.end() :]
    line = _tidy(without_glosses(_ADDRESS.sub(GAP, line), language, PROTECTED))
    notice = boilerplate(language).notice
    if notice.search(line) or _NAVIGATION.search(line):
        if not is_protected and (line.count(" ") < _WORDS_OF_A_SURE_PARAGRAPH or line[0] in "↑^"):
            return ""
    elif GAP not in line and _is_whole(line, language):
        return line if is_protected or _is_readable(line, language) else ""
    sentences = (line[start:end] for start, end in sentence_spans(line, language))
    kept = [_finished(sentence, language) for sentence in sentences if _is_sound(sentence, language)]
    line = " ".join(" ".join(kept).replace(GAP, "").split())
    return line if is_protected or _is_readable(line, language) else ""


def _may_be_prose(line: str, language: str) -> bool:
    if line.count(" ") + 1 < _FEWEST_WORDS:
        return False
    if languages.language(language).sentence_end == "।":
        return "।" in line or "| " in line or bool(_FINISHED.search(line[-4:]))
    return ". " in line or bool(_FINISHED.search(line[-4:]))


def _is_readable(line: str, language: str) -> bool:
    if line.count(" ") + 1 < _FEWEST_WORDS:
        return False
    return len(foreign_letter(language).findall(line)) < len(line) / 5 or script_share(line, language) >= 0.5


def _tidy(line: str) -> str:
    line = _SPACE_BEFORE_MARK.sub("", " ".join(line.split()))
    return _CRAMPED_MARK.sub(r"\g<0> ", _DOUBLED_MARK.sub(lambda marks: marks[0][-1], line))


def _is_whole(text: str, language: str) -> bool:
    return bool(_FINISHED.search(text[-4:])) and not _starts_midway(text, language)


def _starts_midway(text: str, language: str) -> bool:
    is_cased = languages.language(language).script == "Latin"
    return text[0] in ",;:)।=-–" or (is_cased and text.partition(" ")[0].islower())


def _is_sound(sentence: str, language: str) -> bool:
    if PROTECTED in sentence:
        return True
    if GAP in sentence or boilerplate(language).notice.search(sentence) or _NAVIGATION.search(sentence):
        return False
    if _starts_midway(sentence, language):
        return False
    # Writers often leave out a paragraph's last danda, but a missing full stop means that the text was cut.
    lacks_only_danda = languages.language(language).sentence_end == "।" and sentence[-1] not in _LEADS_IN
    return bool(_FINISHED.search(sentence[-4:])) or (
        lacks_only_danda and sentence.count(" ") >= _FEWEST_WORDS
    )


def _finished(sentence: str, language: str) -> str:
    if _FINISHED.search(sentence[-4:]):
        return sentence
    return sentence.rstrip(" :-–—,;") + languages.language(language).sentence_end
