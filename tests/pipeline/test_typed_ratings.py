"""Ratings typed into the pipeline's own sheet outlive real DVC."""

import pandas as pd
import pytest
from helpers.projects import new_project
from helpers.tiny_labse import make_labse
from ruamel.yaml import YAML

from bnqa.files import write_parquet
from bnqa.formats.pairs import read_pairs
from bnqa.formats.ratings import read_ratings
from bnqa.formats.tables import write_sheet
from bnqa.stages import paths


@pytest.mark.slow
def test_typed_ratings_outlive_a_checkout_an_experiment_and_a_rerun(tmp_path, sample):
    project = new_project(tmp_path / "project")
    project.set("estimate.scorer.model", str(make_labse(tmp_path / "labse")))
    pipeline = YAML().load(project.root / "dvc.yaml")
    YAML().dump({"stages": {"calibrate": pipeline["stages"]["calibrate"]["do"]}}, project.root / "dvc.yaml")
    project.set("calibrate.ratings", {})
    segments = read_pairs(sample / "ratings.csv").assign(conversation="a")
    write_parquet(
        project.root / paths.REPAIRED, segments.assign(score=segments.index / 200, flags=[[]] * 160)
    )
    project.run("dvc", "repro")
    project.commit("drawn")

    sheet = project.root / "data/calibration/sample.csv"
    drawn = pd.read_csv(sheet)
    write_sheet(sheet, drawn.assign(rating=80))
    write_sheet(sheet.with_name("mita.xlsx"), drawn.assign(rating=60))
    project.run("dvc", "checkout", "--force")
    assert "Running stage" not in project.run("dvc", "repro")
    project.run("dvc", "exp", "run", "-S", "calibrate.sample_size=20")

    kept = [read_ratings(file)["rating"].tolist() for file in sorted(project.root.glob("annotations/*"))]
    assert kept == [[60] * len(drawn), [80] * len(drawn)]
    assert len(read_pairs(sheet)) == 20
    assert sheet.read_bytes() == sheet.with_name("drawn.csv").read_bytes()
