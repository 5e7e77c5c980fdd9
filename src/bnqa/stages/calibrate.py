"""Draw the sample to rate, and fit the threshold to the ratings that there are."""

from functools import partial

from bnqa.conversations.parts import compact, joined, read_parts, read_rows
from bnqa.files import replacing, write_json, write_text
from bnqa.formats.tables import read_parquet
from bnqa.formats.typeset import markdown
from bnqa.params.schema import Params
from bnqa.progress import note
from bnqa.stages import paths
from bnqa.translation.calibration.report import calibrate, describe_corpus, headline
from bnqa.translation.calibration.sample import draw_sample, ratable
from bnqa.translation.calibration.sheets import renew_sheets
from bnqa.translation.calibration.tables import calibration_tables
from bnqa.translation.calibration.verdict import verdict


def run(params: Params) -> None:
    settings, estimate = params.calibrate, params.estimate
    described = ["kind", "repaired", "score"]
    parts = read_parts(paths.REPAIRED, "Reading scores", [*described, "source", "translation", "fixed"])
    segments = joined([compact(ratable(part)[described]) for part in parts])
    sample = draw_sample(
        segments, settings, estimate, params.language, params.seed, partial(read_rows, paths.REPAIRED)
    )
    files = {key: read_parquet(paths.RATINGS / f"{key}.parquet") for key in settings.ratings}
    report = calibrate(files, settings, estimate, params.language, params.seed)
    report["corpus"] = describe_corpus(segments, sample, estimate.scorer.name)
    page = ["# Calibration\n", f"{verdict(report)}\n", *map(markdown, calibration_tables(report))]
    with replacing(paths.DATA / "calibration") as folder:
        renew_sheets(folder, paths.DATA / "calibration", sample.sheet)
        write_json(folder / "report.json", report)
        write_text(folder / "report.md", "\n".join(page))
    write_json(paths.CALIBRATION, headline(report))
    note(verdict(report))
