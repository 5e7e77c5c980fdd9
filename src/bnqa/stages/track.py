"""Record the result in MLflow."""

from pathlib import Path

from bnqa.files import write_text
from bnqa.params.schema import Params
from bnqa.release.results import current_results
from bnqa.release.tracking import track


def run(params: Params) -> None:
    write_text(Path("reports/tracked.txt"), track(params, current_results()) + "\n")
