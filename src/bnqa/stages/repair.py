"""Replace weak translations by better candidates. What no threshold changes is written here too."""

from bnqa.conversations.assemble import assemble
from bnqa.conversations.method import describe
from bnqa.conversations.parts import joined, read_parts, read_signatures, writing_lines, writing_parts
from bnqa.conversations.summary import repair_metrics, repair_outcomes
from bnqa.conversations.translation import repair_segments
from bnqa.files import write_json
from bnqa.formats.tables import read_parquet
from bnqa.params.schema import Params
from bnqa.stages import paths
from bnqa.validation.gate import Gate


def run(params: Params) -> None:
    gate = Gate("scores", paths.REPAIRED, params.language)
    system, roster = params.translate.system, read_parquet(paths.ROSTER)
    training = roster.loc[roster["split"] == "train", "id"]
    parts = []
    with writing_parts(paths.REPAIRED) as write, writing_lines(paths.UNFILTERED) as write_line:
        for part in read_parts(paths.SCORES, "Segments through repair"):
            segments = repair_segments(part, roster, system, params.repair, params.estimate, params.language)
            gate.add(segments[["id", "translation", "score"]])
            write(segments)
            for line in assemble(segments[segments["conversation"].isin(training)], roster):
                write_line(line)
            parts.append(repair_outcomes(segments))
        outcomes, signatures = joined(parts), read_signatures(paths.SCORES)
        method = describe(
            outcomes, signatures, params.conversations.rewriter, system, params.estimate, params.repair
        )
        gate.check()
    write_json(paths.METHOD, method)
    write_json(paths.METRICS / "repair.json", repair_metrics(outcomes))
