"""Score and check every translated segment."""

from bnqa.conversations.translation import estimate_segments
from bnqa.files import write_parquet
from bnqa.formats.tables import read_parquet
from bnqa.params.schema import Params
from bnqa.stages import paths
from bnqa.validation.gate import validate


def run(params: Params) -> None:
    segments = estimate_segments(read_parquet(paths.TRANSLATIONS), params.estimate, params.language)
    validate("scores", segments[["id", "translation", "score", "flags"]], paths.SCORES, params.language)
    write_parquet(paths.SCORES, segments)
