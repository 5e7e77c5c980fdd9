"""Translate every segment of the conversations."""

from bnqa.conversations.method import translated_by
from bnqa.conversations.parts import read_parts, writing_parts
from bnqa.conversations.translation import translate_segments
from bnqa.params.schema import Params
from bnqa.stages import paths
from bnqa.validation.gate import Gate


def run(params: Params) -> None:
    gate = Gate("translations", paths.TRANSLATIONS, params.language)
    with writing_parts(paths.TRANSLATIONS, translated_by(params.translate.system)) as write:
        for part in read_parts(paths.SEGMENTS, "Segments translated"):
            segments = translate_segments(part, params.translate.system, params.language)
            gate.add(segments[["id", "source", "translation"]])
            write(segments)
        gate.check()
