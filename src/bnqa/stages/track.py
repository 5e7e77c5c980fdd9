"""Record the result in MLflow."""

from pathlib import Path

from bnqa.files import write_text
from bnqa.params.schema import Params, branches_with_sources
from bnqa.progress import note
from bnqa.release.results import current_results
from bnqa.release.tracking import track


def run(params: Params) -> None:
    for branch, has_sources in branches_with_sources(params):
        if has_sources and not getattr(params.branches, branch):
            note(f"The {branch} branch has sources but did not run. Set branches.{branch} to [main].")
    write_text(Path("reports/tracked.txt"), track(params, current_results()) + "\n")
