"""A source and its translation, prepared once for all the checks."""

import html
from dataclasses import dataclass

from bnqa.text import languages
from bnqa.text.languages import LANGUAGES, Language
from bnqa.text.normalize import normalize
from bnqa.text.words import script_share, words


@dataclass(frozen=True)
class Pair:
    source: str
    translation: str
    source_words: list[str]
    translation_words: list[str]
    language: Language
    source_language: Language
    knows_source: bool  # False if the source's language is not in the table, and English stands in

    @classmethod
    def of(cls, source: str, translation: str, language: str) -> "Pair":
        target = languages.language(language)
        guess = _guess_language(source, target)
        origin = guess or LANGUAGES["en"]
        # Some services escape quotes as &quot;, which says nothing about the translation.
        source, translation = html.unescape(source), html.unescape(translation)
        source, translation = normalize(source, origin.code).strip(), normalize(translation, language).strip()
        return cls(source, translation, words(source), words(translation), target, origin, guess is not None)


def _guess_language(source: str, target: Language) -> Language | None:
    """The table's language, other than the target, in the source's script and with most of its stop words."""
    if source.isascii() and target.code != "en":
        return LANGUAGES["en"]
    others = [row for row in LANGUAGES.values() if row is not target]
    shares = {
        script: script_share(source, code)
        for script, code in {row.script: row.code for row in others}.items()
    }
    lowered = words(source.lower())
    return max(
        (row for row in others if shares[row.script] > 0.5),
        key=lambda row: sum(word in row.stop_words for word in lowered),
        default=None,
    )
