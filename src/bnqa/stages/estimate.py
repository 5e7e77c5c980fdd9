"""Score and check every translated segment."""

from bnqa.conversations.method import scored_by
from bnqa.conversations.parts import read_parts, read_signatures, writing_parts
from bnqa.conversations.translation import estimate_segments
from bnqa.params.schema import Params
from bnqa.stages import paths
from bnqa.validation.gate import Gate


def run(params: Params) -> None:
    gate = Gate("scores", paths.SCORES, params.language)
    signatures = read_signatures(paths.TRANSLATIONS) | scored_by(params.estimate)
    with writing_parts(paths.SCORES, signatures) as write:
        for part in read_parts(paths.TRANSLATIONS, "Segments scored"):
            segments = estimate_segments(part, params.estimate, params.language)
            gate.add(segments[["id", "translation", "score"]])
            write(segments)
        gate.check()
