"""Translate every segment of the conversations."""

from bnqa.conversations.translation import translate_segments
from bnqa.files import write_parquet
from bnqa.formats.tables import read_parquet
from bnqa.params.schema import Params
from bnqa.stages import paths
from bnqa.validation.gate import validate


def run(params: Params) -> None:
    segments = translate_segments(read_parquet(paths.SEGMENTS), params.translate.system, params.language)
    validate("translations", segments[["id", "source", "translation"]], paths.TRANSLATIONS, params.language)
    write_parquet(paths.TRANSLATIONS, segments)
