"""Apply the threshold to stored scores, and write the splits with their card, rejects and metrics."""

from contextlib import ExitStack

from bnqa.conversations.assemble import FIELDS, assemble
from bnqa.conversations.filter import (
    apply_filter,
    never_translated,
    refuse_empty_splits,
    rejects,
    resolve_thresholds,
    whole,
    without_text,
)
from bnqa.conversations.method import Method
from bnqa.conversations.parts import read_parts, writing_lines, writing_parts
from bnqa.conversations.splits import SPLITS
from bnqa.conversations.summary import filter_metrics, sweep
from bnqa.files import write_curves, write_json, write_text
from bnqa.formats.plain import read_json
from bnqa.formats.tables import read_parquet
from bnqa.params.schema import Params
from bnqa.progress import note
from bnqa.release.card import dataset_card
from bnqa.release.loadable import copy_as_parquet
from bnqa.stages import paths
from bnqa.validation.gate import Gate

_CARD = paths.SPLITS / "README.md"
_METRICS = paths.METRICS / "filter.json"
_SWEEP = paths.PLOTS / "threshold_sweep.csv"


def run(params: Params) -> None:
    settings, gate = params.filter, Gate("splits", paths.SPLITS, params.language)
    roster, method = read_parquet(paths.ROSTER), Method(**read_json(paths.METHOD))
    thresholds = resolve_thresholds(settings, method.default_threshold, paths.CALIBRATION)
    if thresholds.calibration:
        note(thresholds.calibration)
    with ExitStack() as stack:
        write_rejects = stack.enter_context(writing_parts(paths.REJECTS))
        write = {name: stack.enter_context(writing_lines(paths.SPLITS / f"{name}.jsonl")) for name in SPLITS}
        write_rejects(never_translated(roster))
        parts = []
        for segments in read_parts(paths.REPAIRED, "Segments filtered"):
            part = apply_filter(segments, roster, settings, thresholds)
            lines = list(assemble(part.segments[part.segments["kept"]], roster))
            gate.add(lines)
            for line in lines:
                write[line["split"]](line)
            write_rejects(rejects(part))
            parts.append(without_text(part))

        filtered = whole(parts)
        refuse_empty_splits(filtered)
        metrics = filter_metrics(filtered, roster, settings)
        kept = filtered.segments[filtered.segments["kept"]]
        card = dataset_card(kept, roster, metrics, method, thresholds, params)
        gate.check()
        # If the run stops below, the new splits must not stand beside the old ones' copies and figures.
        for old in (*(paths.SPLITS / f"{name}.parquet" for name in SPLITS), _CARD, _METRICS, _SWEEP):
            old.unlink(missing_ok=True)
    for name in SPLITS:
        copy_as_parquet(paths.SPLITS / f"{name}.jsonl", FIELDS)
    write_text(_CARD, card)
    write_json(_METRICS, metrics)
    write_curves(_SWEEP, sweep(filtered))
