"""Apply the threshold to stored scores, and write the splits with their card, rejects and metrics."""

from bnqa.conversations.assemble import assemble
from bnqa.conversations.filter import apply_filter, refuse_empty_splits, rejects, resolve_thresholds
from bnqa.conversations.method import Method
from bnqa.conversations.splits import SPLITS
from bnqa.conversations.summary import filter_metrics, sweep
from bnqa.files import write_curves, write_json, write_jsonl, write_parquet, write_text
from bnqa.formats.plain import read_json
from bnqa.formats.tables import read_parquet
from bnqa.params.schema import Params
from bnqa.progress import note
from bnqa.release.card import dataset_card
from bnqa.stages import paths
from bnqa.validation.gate import validate


def run(params: Params) -> None:
    settings, language = params.filter, params.language
    roster, method = read_parquet(paths.ROSTER), Method(**read_json(paths.METHOD))
    thresholds = resolve_thresholds(settings, method.default_threshold, paths.CALIBRATION)
    if thresholds.calibration:
        note(thresholds.calibration)
    filtered = apply_filter(read_parquet(paths.REPAIRED), roster, settings, thresholds)
    refuse_empty_splits(filtered)
    kept = filtered.segments[filtered.segments["kept"]]
    lines = list(assemble(kept, roster))
    validate("splits", lines, paths.SPLITS, language)

    metrics = filter_metrics(filtered, roster, settings)
    card = dataset_card(kept, roster, metrics, method, thresholds, params)
    for name in SPLITS:
        write_jsonl(paths.SPLITS / f"{name}.jsonl", (line for line in lines if line["split"] == name))
    write_text(paths.SPLITS / "README.md", card)
    write_parquet(paths.CONVERSATIONS / "rejects.parquet", rejects(filtered, roster))
    write_json(paths.METRICS / "filter.json", metrics)
    write_curves(paths.PLOTS / "threshold_sweep.csv", sweep(filtered))
