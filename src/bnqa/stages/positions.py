"""Score one reader's answers by gold position."""

from bnqa.files import write_curves, write_json
from bnqa.formats.tables import read_parquet
from bnqa.long_context.position_views import curves, summary
from bnqa.long_context.positions import position_metrics, scored
from bnqa.params.schema import Params
from bnqa.stages import paths


def run(params: Params, key: str) -> None:
    scores = scored(read_parquet(paths.ANSWERS / f"{key}.parquet"))
    metrics = position_metrics(scores, params.read.readers[key].main_metric)
    write_json(paths.LONG_CONTEXT / "positions" / f"{key}.json", metrics)
    write_json(paths.METRICS / "positions" / f"{key}.json", summary(metrics))
    write_curves(paths.PLOTS / f"positions-{key}.csv", curves(metrics))
