"""The command and the stages, on the sample with a tiny encoder."""

from pathlib import Path

import pandas as pd
import pytest
from helpers.tiny_labse import make_labse

from bnqa.conversations.filter import resolve_thresholds
from bnqa.files import write_parquet
from bnqa.formats.pairs import read_pairs
from bnqa.formats.plain import read_json
from bnqa.formats.tables import write_sheet
from bnqa.models.scorers import encoder
from bnqa.params.schema import Params
from bnqa.stages import calibrate, paths, ratings
from bnqa.translation.calibration.scores import tidied, with_scores


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    return make_labse(tmp_path_factory.mktemp("models") / "labse")


@pytest.fixture
def scored(sample):
    table = pd.read_csv(sample / "ratings.csv")
    return table.assign(qe=table["rating"] / 100)


def test_a_score_column_needs_no_model_and_any_spreadsheet_gives_the_same(bnqa, scored):
    scored.to_csv("plain.csv", index=False)
    scored.rename(columns=str.upper)[::-1].to_csv("saved.csv", sep=";", decimal=",", encoding="utf-8-sig")
    write_sheet(Path("book.xlsx"), scored)
    reports = []
    for name in ("plain.csv", "saved.csv", "book.xlsx"):
        status, out, _ = bnqa("calibrate", name, "--score-column", "qe", "--out", "c.json")
        assert status == 0
        assert "rated Bangla segments" in out
        reports.append({**read_json(Path("c.json")), "files": None})
    report = reports[0]
    assert reports == [report] * 3
    assert report["threshold_low"] <= report["threshold"] <= report["threshold_high"]
    assert list(report["targets"]) == ["80", "85", "90"]
    assert list(report["correlations"]) == ["all", "story", "question", "answer"]
    assert report["correlations"]["question"]["given"]["kendall"] == 1
    assert report["flagged"] > 20


def test_another_language_is_named_and_gives_way_to_bangla(bnqa, scored):
    scored.to_csv("bn.csv")
    Path("hi.tsv").write_text(
        "original\ttranslation\tscores\tqe\nWho won?\tकौन जीता?\t[90, 80]\t0.9\n", "utf-8"
    )
    assert "taken for Hindi" in bnqa("calibrate", "hi.tsv", "--score-column", "qe", "--out", "c.json")[2]
    alone = read_json(Path("c.json"))
    assert (alone["language"], alone["threshold"], alone["flagged"]) == ("hi", None, 0)
    bnqa("calibrate", "hi.tsv", "bn.csv", "--score-column", "qe", "--out", "c.json")
    both = read_json(Path("c.json"))
    assert (both["language"], both["files"]["hi.tsv"]["used"]) == ("bn", False)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--out r.csv", "also an input"),
        ("--out c.json --target 90", "`target` is 90"),
        ("--out c.json --score-column comet", "needs a header"),
        ("--out c.json --score-column kind", "row 2: kind is 'story'"),
        ("--out c.json --score-column qe --weights w.json", "runs no scorer"),
        ("--out . --score-column qe", "is a folder"),
        ("--out s.csv --draw 20 --seed 99999999999", "Give one from 0"),
        ("--out c.json --draw 20", "a sample is a spreadsheet"),
    ],
)
def test_mistakes(bnqa, scored, arguments, message):
    scored.to_csv("r.csv", index=False)
    status, _, errors = bnqa("calibrate", "r.csv", *arguments.split())
    assert status == 1
    assert message in errors
    assert not Path("c.json").exists()


@pytest.mark.parametrize("arguments", [["--draw", 20], ["--score-column", "qe"]])
def test_a_rated_sheet_is_never_overwritten(bnqa, scored, arguments):
    for name in ("r.csv", "rated.csv"):
        scored.to_csv(name)
    status, _, errors = bnqa("calibrate", "r.csv", *arguments, "--out", "rated.csv")
    assert (status, "ratings" in errors) == (1, True)
    assert Path("rated.csv").read_bytes() == Path("r.csv").read_bytes()


def test_draw_rate_and_fit(bnqa, sample, model):
    files = [sample / "translations" / name for name in ("test.en", "test.bn")]
    for size in (30, 20):  # A sheet that nobody has rated may be drawn again.
        assert bnqa("calibrate", *files, "--draw", size, "--model", model, "--out", "s.xlsx")[0] == 0
    sheet = pd.read_excel("s.xlsx")
    assert (len(sheet), round(sheet["weight"].sum())) == (20, 102)
    assert "score" not in sheet
    write_sheet(Path("s.xlsx"), sheet.assign(rating=range(60, 100, 2)))
    assert "too few ratings" in bnqa("calibrate", "s.xlsx", "--model", model, "--out", "c.json")[1]
    assert list(read_json(Path("c.json"))["correlations"]["all"]) == ["aligned", "cosine"]


def test_stages(sample, model, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    params = Params(estimate={"scorer": {"model": model}}, calibrate={"sample_size": 30})
    segments = tidied(read_pairs(sample / "ratings.csv"), "bn")
    segments = segments.assign(fixed=segments.index < 10, repaired=segments.index > 150, conversation="a")
    write_parquet(paths.REPAIRED, with_scores(segments, params.estimate, "bn"))
    monkeypatch.delattr(encoder, "load_encoder")  # The second scorer has to come from the cache.

    calibrate.run(params)
    assert read_json(paths.CALIBRATION) == {
        "threshold": None,
        "reason": "`calibrate.ratings` names no ratings",
    }
    sheet = Path("data/calibration/sample.csv")
    drawn, content = read_pairs(sheet), sheet.read_bytes()
    assert drawn["weight"].sum() == pytest.approx(150, abs=0.01)
    assert drawn["repaired"].any()
    assert not set(drawn["id"]) & set(segments["id"][:10])

    settings = {"sample_size": 30, "target": 0.6, "ratings": {"ours": {"path": str(sample / "ratings.csv")}}}
    params = Params(estimate=params.estimate, calibrate=settings, filter={"threshold": "calibrated"})
    ratings.run(params, "ours")
    calibrate.run(params)
    report = read_json(Path("data/calibration/report.json"))
    assert (
        resolve_thresholds(params.filter, -1, paths.CALIBRATION).main == report["targets"]["60"]["threshold"]
    )
    assert report["corpus"]["distributions"]["repaired"]["cosine"]["count"] == 9
    assert "## Agreement between raters" in Path("data/calibration/report.md").read_text("utf-8")
    assert sheet.read_bytes() == content
