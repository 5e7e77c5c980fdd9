"""Write the run's report, as one HTML page."""

from bnqa.files import write_text
from bnqa.formats.plain import read_json
from bnqa.params.schema import Params
from bnqa.progress import note
from bnqa.release.report import report_page
from bnqa.release.report.run import Run
from bnqa.release.results import REPORT, Results, current_results
from bnqa.stages import paths

_FIGURES = {
    "curate": paths.METRICS / "curate.json",
    "build": paths.METRICS / "build.json",
    "audit": paths.METRICS / "audit.json",
    "comparison": paths.COMPARISON / "results" / "comparison.json",
    "method": paths.METHOD,
    "repair": paths.METRICS / "repair.json",
    "calibration": paths.DATA / "calibration" / "report.json",
    "filter": paths.METRICS / "filter.json",
    "baselines": paths.BASELINES / "results.json",
}


def run(params: Params) -> None:
    write_text(REPORT, report_page(read_run(params, current_results())))
    note(f"The report is {REPORT}.")


def read_run(params: Params, results: Results) -> Run:
    figures = {name: read_json(path) for name, path in _FIGURES.items() if results.has(path)}
    readers = {key: paths.LONG_CONTEXT / "positions" / f"{key}.json" for key in params.read.readers}
    if positions := {key: read_json(path) for key, path in readers.items() if results.has(path)}:
        figures["positions"] = positions
    return Run(
        params,
        figures,
        segments=paths.REPAIRED if results.has(paths.REPAIRED) else None,
        rejects=paths.REJECTS if results.has(paths.REJECTS) else None,
        sweep=next((plot for plot in results.plots if plot.path.stem == "threshold_sweep"), None),
        losses=[plot for plot in results.plots if plot.path.stem.startswith("loss-")],
        datasets=results.datasets,
    )
