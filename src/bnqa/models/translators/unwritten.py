"""Filling in the characters that a model cannot write, where there is no doubt what they are."""

import regex

from bnqa.models.translators.pieces import UNWRITTEN

_BROKEN_WORD = regex.compile(rf"[\w{UNWRITTEN}]*{UNWRITTEN}[\w{UNWRITTEN}]*")
# T5's vocabulary lacks these two capitals. Few German words begin with either, and none with both.
_GERMAN_OPENINGS = {
    "Ä": (
        "gypt",
        "hnlich",
        "lte",
        "mter",
        "nder",
        "ngst",
        "pfel",
        "qu",
        "ra",
        "rger",
        "rzt",
        "sthet",
        "thiop",
        "uß",
    ),
    "Ö": ("ffentlich", "ffn", "ko", "rtlich", "sterreich", "stlich"),
}


def fill_unwritten(translation: str, source: str, language: str) -> str:
    """A broken word becomes the one source word that it fits, as with a name. The rest stay marked."""

    def fill(found: regex.Match[str]) -> str:
        word = found[0]
        shape = r"[^\x00-\x7f]+".join(map(regex.escape, word.split(UNWRITTEN)))
        fitting = {each for each in regex.findall(r"\w+", source) if regex.fullmatch(shape, each)}
        if len(fitting) == 1 and word.strip(UNWRITTEN):  # A lone mark could stand for anything.
            return fitting.pop()
        for capital, openings in _GERMAN_OPENINGS.items():
            if language == "de" and word.startswith(tuple(UNWRITTEN + opening for opening in openings)):
                return capital + word[1:]
        return word

    return _BROKEN_WORD.sub(fill, translation) if UNWRITTEN in translation else translation
