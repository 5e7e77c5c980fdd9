"""Replace weak translations by better candidates. What no threshold changes is written here too."""

from bnqa.conversations.assemble import assemble
from bnqa.conversations.method import describe
from bnqa.conversations.summary import repair_metrics
from bnqa.conversations.translation import repair_segments
from bnqa.files import write_json, write_jsonl, write_parquet
from bnqa.formats.tables import read_parquet
from bnqa.params.schema import Params
from bnqa.stages import paths
from bnqa.validation.gate import validate


def run(params: Params) -> None:
    system, roster = params.translate.system, read_parquet(paths.ROSTER)
    segments = repair_segments(
        read_parquet(paths.SCORES), roster, system, params.repair, params.estimate, params.language
    )
    validate("scores", segments[["id", "translation", "score", "flags"]], paths.REPAIRED, params.language)
    method = describe(segments, params.conversations.rewriter, system, params.estimate, params.repair)
    training = segments[segments["conversation"].isin(roster.loc[roster["split"] == "train", "id"])]
    write_parquet(paths.REPAIRED, segments)
    write_json(paths.METHOD, method)
    write_jsonl(paths.CONVERSATIONS / "unfiltered_train.jsonl", assemble(training, roster))
    write_json(paths.METRICS / "repair.json", repair_metrics(segments))
