"""Pair translations made elsewhere with their sources, for the `recorded` system."""

from pathlib import Path

from bnqa.formats.parallel import write_recording
from bnqa.params.schema import Params
from bnqa.stages import paths


def run(params: Params, key: str) -> None:
    recording = params.recordings[key]
    write_recording(Path(recording.source), Path(recording.translation), paths.RECORDINGS / f"{key}.parquet")
