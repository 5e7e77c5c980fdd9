"""One MLflow run for each distinct result. Nothing else in bnqa talks to MLflow."""

import hashlib
import json
import logging
import os
import re
import subprocess
import tempfile
import time
from collections.abc import Mapping
from importlib.metadata import version
from pathlib import Path
from typing import Any

from filelock import FileLock

from bnqa.errors import BnqaError, root_cause
from bnqa.files import project_root, sha256
from bnqa.params.profiles import flatten
from bnqa.params.schema import Params
from bnqa.progress import note
from bnqa.release.plots import draw_curves, read_curves
from bnqa.release.results import REPORT, Results

_FINGERPRINT = "bnqa.fingerprint"


def track(params: Params, results: Results) -> str:
    """Log the result unless the store has it already, and return its fingerprint."""
    settings = _settings(params, results)
    plots = {plot.path.as_posix(): sha256(plot.path) for plot in results.plots}
    content = json.dumps([settings, results.metrics, results.datasets, plots], sort_keys=True)
    fingerprint = hashlib.sha256(content.encode()).hexdigest()

    os.environ.setdefault("MLFLOW_HTTP_REQUEST_MAX_RETRIES", "2")  # The default waits for minutes.
    from mlflow import MlflowClient
    from mlflow.exceptions import MlflowException

    logging.getLogger("mlflow").setLevel(logging.WARNING)
    root = project_root()
    server = os.environ.get("MLFLOW_TRACKING_URI")
    try:
        with FileLock(root / "mlflow.db.lock"):  # Queued experiments may finish together.
            client = MlflowClient(server or f"sqlite:///{root / 'mlflow.db'}")
            remote = bool(server) and not str(server).startswith("sqlite:")
            experiment = _experiment(client, params.track.experiment, None if remote else root / "mlruns")
            same = f"tags.`{_FINGERPRINT}` = '{fingerprint}' and attributes.status = 'FINISHED'"
            if found := client.search_runs([experiment], same, max_results=1):
                _attach_report(client, found[0].info.run_id)  # The page may be newer than the run.
                note("MLflow has this result already.")
            else:
                _log_run(client, experiment, _run_name(params), settings, results, fingerprint)
    except MlflowException as error:
        reason = re.sub(r"//[^/@\s]*@", "//", f"{server or 'mlflow.db'}: {root_cause(error)}")  # No password.
        raise BnqaError(
            f"MLflow did not take the run ({reason[:300]}). All outputs are safe. Start the server or "
            "correct MLFLOW_TRACKING_URI, then run `dvc repro track`."
        ) from error
    return fingerprint


def _settings(params: Params, results: Results) -> dict[str, Any]:
    """The parameters that had a part in the result."""
    parts = tuple(f"{key}." for key in ("profile", *results.params))
    flat = flatten(params.model_dump(mode="json", exclude={"downloads"}))
    return {key: value for key, value in flat.items() if f"{key}.".startswith(parts)}


def _run_name(params: Params) -> str:
    threshold = f", threshold {params.filter.threshold}" if params.branches.conversations else ""
    return params.profile + threshold


def _experiment(client: Any, name: str, artifacts: Path | None) -> str:
    experiment = client.get_experiment_by_name(name)
    if experiment is None:
        # The tag opens the UI on runs and their comparison, not on LLM traces.
        kind = {"mlflow.experimentKind": "custom_model_development"}
        return client.create_experiment(name, artifacts and artifacts.as_uri(), kind)
    if experiment.lifecycle_stage == "deleted":
        raise BnqaError(
            f"The MLflow experiment {name!r} is deleted. Restore it, or change `track.experiment`."
        )
    return experiment.experiment_id


def _log_run(
    client: Any, experiment: str, name: str, settings: Mapping[str, Any], results: Results, fingerprint: str
) -> None:
    from mlflow.entities import Dataset, DatasetInput, Metric, Param

    hashes = {_key(f"dvc.{path}"): digest for path, digest in results.datasets.items()}
    run = client.create_run(
        experiment, run_name=name, tags={_FINGERPRINT: fingerprint, **_code_tags(), **hashes}
    )
    run_id, now = run.info.run_id, int(time.time() * 1000)
    status = "FAILED"
    try:
        numbers = [(key, value, 0) for key, value in flatten(results.metrics).items()]
        client.log_batch(
            run_id,
            metrics=[
                Metric(_key(key), float(value), now, step)
                for key, value, step in numbers + _curve_points(results)
                if isinstance(value, int | float)
            ],
            params=[Param(_key(key), str(value)) for key, value in settings.items()],
        )
        datasets = [
            Dataset(path, digest.removesuffix(".dir"), "local", json.dumps({"uri": path}))
            for path, digest in results.datasets.items()
        ]
        client.log_inputs(run_id, [DatasetInput(dataset) for dataset in datasets])
        with tempfile.TemporaryDirectory() as folder:
            for plot in results.plots:
                picture = Path(folder) / f"{plot.path.stem}.png"
                draw_curves(plot.path, picture, plot.title, plot.x_label, plot.y_label)
            client.log_artifacts(run_id, folder, "plots")
        client.log_artifact(run_id, "params.yaml")
        client.log_dict(run_id, results.metrics, "metrics.json")
        _attach_report(client, run_id)
        status = "FINISHED"
    finally:
        client.set_terminated(run_id, status)
    note(f"MLflow has a new run: {name}.")


def _attach_report(client: Any, run_id: str) -> None:
    if REPORT.exists():
        client.log_artifact(run_id, str(REPORT))


def _curve_points(results: Results) -> list[tuple[str, float, int]]:
    """Curves over whole numbers, such as positions and steps, which the UI can overlay across runs."""
    points = []
    for plot in results.plots:
        curves = read_curves(plot.path)
        if curves["x"].dtype.kind == "i":
            rows = zip(curves["series"], curves["y"].tolist(), curves["x"].tolist(), strict=True)
            points += [(f"curves.{plot.path.stem}.{series}", y, x) for series, y, x in rows]
    return points


def _code_tags() -> dict[str, str]:
    def git(*arguments: str) -> str:
        command = ["git", "-C", str(project_root()), *arguments]
        return subprocess.run(command, capture_output=True, text=True, check=False).stdout.strip()

    tags = {
        "mlflow.source.name": "dvc repro",
        "mlflow.source.git.commit": os.environ.get("DVC_EXP_BASELINE_REV")
        or git("rev-parse", "-q", "--verify", "HEAD"),
        "bnqa.version": version("bnqa"),
        "bnqa.uncommitted_code": str(bool(git("status", "--porcelain", "--", "src"))).lower(),
        "dvc.experiment": os.environ.get("DVC_EXP_NAME", ""),
    }
    return {key: value for key, value in tags.items() if value}


def _key(name: str) -> str:
    """A name that MLflow accepts: it refuses Bangla vowel signs and most punctuation."""
    return re.sub(r"[^\w.\- ]", lambda found: "." if found[0] == "/" else f"_{ord(found[0]):x}", name)[:250]
