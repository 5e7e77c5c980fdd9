"""Translating English with any of the systems in `params.translator.PRESETS`."""

from collections.abc import Sequence
from importlib import import_module
from types import ModuleType

from bnqa.errors import some
from bnqa.models.translators.assembly import UNFINISHED
from bnqa.params.translator import PRESETS, SystemSpec
from bnqa.progress import note

__all__ = ["UNFINISHED", "candidate_translations", "check_language", "system_signature", "translate_texts"]


def translate_texts(spec: SystemSpec, texts: Sequence[str], language: str = "bn") -> list[str]:
    """Each text as the system writes it, not normalized. UNFINISHED marks where it failed to end."""
    found = _kind(spec).candidates(spec, texts, language, 1)
    if missing := [text for text, candidates in zip(texts, found, strict=True) if not candidates]:
        raise _kind(spec).lacking(spec, missing)
    translations = [candidates[0] for candidates in found]
    if places := [number for number, text in enumerate(translations, 1) if UNFINISHED in text]:
        note(
            f"{spec.name} did not finish {len(places)} of {len(texts)} texts (number {some(places)}). "
            f"They are marked {UNFINISHED} where it stopped."
        )
    return translations


def candidate_translations(
    spec: SystemSpec, texts: Sequence[str], language: str, count: int
) -> list[list[str]]:
    """Up to `count` different translations of each text, the system's best first."""
    return _kind(spec).candidates(spec, texts, language, count)


def system_signature(spec: SystemSpec) -> str:
    """The system and all that decides its output, to print beside a figure."""
    return _kind(spec).signature(spec)


def check_language(spec: SystemSpec, language: str) -> None:
    """Refuse a language that the system's family cannot write, with no model loaded."""
    if PRESETS[spec.name].family not in ("recorded", "chat"):
        _kind(spec).check_language(spec, language)


def _kind(spec: SystemSpec) -> ModuleType:
    family = PRESETS[spec.name].family
    return import_module(f"{__name__}.{family if family in ('recorded', 'chat') else 'neural'}")
