"""Pair translations made elsewhere with their sources, for the `recorded` system."""

from pathlib import Path

import pandas as pd

from bnqa.files import write_parquet
from bnqa.formats.parallel import read_parallel
from bnqa.params.schema import Params
from bnqa.stages import paths
from bnqa.text.bijoy import refuse_bijoy


def run(params: Params, key: str) -> None:
    recording = params.recordings[key]
    sources, translations = read_parallel(Path(recording.source), Path(recording.translation))
    for number, translation in enumerate(translations, 1):
        refuse_bijoy(translation, f"{recording.translation}, line {number}")
    table = pd.DataFrame({"source": sources, "translation": translations})
    write_parquet(paths.RECORDINGS / f"{key}.parquet", table)
