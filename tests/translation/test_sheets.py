from pathlib import Path

import pandas as pd
import pytest

from bnqa.formats.tables import write_sheet
from bnqa.translation.calibration.sheets import renew_sheets

SHEET = pd.DataFrame({"id": [1], "source": ["Why?"], "translation": ["কেন?"], "rater": "", "rating": ""})


@pytest.mark.parametrize(
    ("saved", "is_kept"),
    [
        (lambda path: write_sheet(path, SHEET), False),
        (lambda path: write_sheet(path, SHEET.assign(rating="good")), True),
        (lambda path: write_sheet(path, SHEET.assign(Mita=80)), True),
        (lambda path: SHEET.assign(rating=80).to_csv(path, encoding="utf-16"), True),
    ],
)
def test_only_a_sheet_that_is_sure_to_hold_no_work_is_let_go(tmp_path, monkeypatch, saved, is_kept):
    monkeypatch.chdir(tmp_path)
    Path("old").mkdir()
    saved(sheet := Path("old/sample.csv"))
    for _ in range(2):
        renew_sheets(Path("new"), Path("old"), SHEET)
    assert [file.read_bytes() for file in Path().glob("annotations/*")] == [sheet.read_bytes()] * is_kept
