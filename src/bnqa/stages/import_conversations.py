"""Read one source of English conversations."""

from pathlib import Path

from bnqa.conversations.sources import read_english, write_imported
from bnqa.params.schema import Params
from bnqa.stages import paths


def run(params: Params, key: str) -> None:
    source = Path(params.conversations.sources[key].path)
    write_imported(paths.IMPORTED / f"{key}.parquet", read_english(source))
