"""The pipeline's sheets to rate, replaced without losing what people typed into them."""

import shutil
from pathlib import Path

import pandas as pd

from bnqa.files import project_root, replacing, sha256
from bnqa.formats.ratings import holds_ratings
from bnqa.formats.tables import write_sheet
from bnqa.progress import note

_REPORTS = ("report.json", "report.md")


def renew_sheets(draft: Path, replaced: Path, sheet: pd.DataFrame) -> None:
    """Write the sheets into the draft of a folder, and save the work in the folder that it will replace.

    `dvc exp run` resets every output before any stage runs. So drawn.csv is the output, and people type
    into sample.csv, which DVC does not know.
    """
    for name in ("drawn.csv", "sample.csv"):
        write_sheet(draft / name, sheet)
    for file in sorted(replaced.rglob("*")):
        is_lock = file.name.startswith((".", "~$"))  # Of a spreadsheet that is open.
        if file.is_file() and not is_lock and file.name not in _REPORTS and holds_ratings(file):
            _keep(file)


def _keep(file: Path) -> None:
    name = Path("annotations", f"{file.stem}-{sha256(file)[:8]}{file.suffix}")
    if not (copy := project_root() / name).exists():  # If it does, it may have been filled in further.
        with replacing(copy) as draft:
            shutil.copyfile(file, draft)
    note(f"{file} is now {name}. If it holds your ratings, name it under `calibrate.ratings`.")
