"""`bnqa splits`"""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from pathlib import Path

from bnqa.errors import BnqaError
from bnqa.formats.plain import read_json
from bnqa.params.schema import Params
from bnqa.stages import paths
from bnqa.stages.__main__ import run_with, written_params
from bnqa.validation import judge


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = (
        "It follows the params.yaml in this folder, and runs the stages from import to filter in one "
        "process, without DVC. A later `dvc repro` takes the models' results from the cache."
    )


def run(options: Namespace) -> None:
    if not Path("params.yaml").exists():
        raise BnqaError(
            "There is no params.yaml here. Run this in a project's top folder, or write one that has "
            "`conversations: {sources: {mine: {path: FILE}}}`."
        )
    judge.start()  # It loads on the second core, which is idle until a model runs.
    params = written_params()
    for stage in _stages(params):
        run_with(params, *stage)
    turns = read_json(paths.METRICS / "filter.json")["turns"]
    print(f"{paths.SPLITS}: kept {turns['kept']:,} of {turns['in']:,} turns ({turns['kept_percent']}%).")


def _stages(params: Params) -> Iterator[tuple[str, ...]]:
    """Each stage that the splits need, with its key if it has one."""
    sources = params.conversations.sources
    is_calibrated = params.filter.threshold == "calibrated"
    ratings = params.calibrate.ratings if is_calibrated else {}
    replayed = {Path(spec.model or "") for spec in (params.translate.system, *params.repair.systems.values())}
    recordings = {
        key: each
        for key, each in params.recordings.items()
        if paths.RECORDINGS / f"{key}.parquet" in replayed
    }
    files = [each.path for each in sources.values()] + [each.path for each in ratings.values()]
    files += [path for each in recordings.values() for path in (each.source, each.translation)]
    missing = {Path(file) for file in files if not Path(file).exists()}

    for key, download in params.downloads.items():
        if paths.DOWNLOADS / download.name in missing:
            yield "download", key
    for name, keys in (("recording", recordings), ("ratings", ratings), ("import_conversations", sources)):
        yield from ((name, key) for key in keys)
    yield from (("segment",), ("translate",), ("estimate",), ("repair",))
    if is_calibrated:
        yield ("calibrate",)
    yield ("filter",)
