from pathlib import Path

import pytest

from bnqa.files import write_json, write_text
from bnqa.params.schema import Params
from bnqa.release.results import REPORT, current_results
from bnqa.release.tracking import track

PIPELINE = """
stages:
  count:
    foreach: ${kept}
    do:
      cmd: count
      outs: ["data/${item}"]
      metrics: [{"metrics/${item}.json": {cache: false}}]
"""


@pytest.fixture
def results(tmp_path, monkeypatch):
    """Of a project whose stage `old` has been removed, and has left its files."""
    from dvc.repo import Repo

    monkeypatch.chdir(tmp_path)
    Repo.init(no_scm=True).close()
    Path("dvc.yaml").write_text(PIPELINE)
    Path("params.yaml").write_text("kept: [new]")
    for name in ("old", "new"):
        write_json(Path(f"metrics/{name}.json"), {"count": 1})
        write_json(Path(f"data/{name}/figures.json"), {})
    return current_results()


def test_results_are_those_of_todays_stages(results):
    assert results.metrics == {"new": {"count": 1}}
    assert results.has(Path("data/new/figures.json")) and not results.has(Path("data/old/figures.json"))


@pytest.mark.slow
def test_a_run_has_the_newest_report_of_its_result(results):
    from mlflow import MlflowClient

    for page in ("first", "second"):
        write_text(REPORT, page)
        track(Params(), results)
        client = MlflowClient(f"sqlite:///{Path('mlflow.db').resolve()}")
        (run,) = client.search_runs([client.get_experiment_by_name("bnqa").experiment_id])
        assert Path(client.download_artifacts(run.info.run_id, "report.html")).read_text() == page
