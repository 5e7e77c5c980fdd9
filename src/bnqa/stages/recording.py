"""Pair translations made elsewhere with their sources, for the `recorded` system."""

from pathlib import Path

import pandas as pd

from bnqa.files import write_parquet
from bnqa.formats.parallel import read_parallel
from bnqa.params.schema import Params
from bnqa.stages import paths


def run(params: Params, key: str) -> None:
    recording = params.recordings[key]
    sources, translations = read_parallel(Path(recording.source), Path(recording.translation))
    table = pd.DataFrame({"source": sources, "translation": translations})
    write_parquet(paths.RECORDINGS / f"{key}.parquet", table)
