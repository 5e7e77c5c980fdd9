"""Read one source of English conversations."""

from pathlib import Path

from bnqa.conversations.sources import imported_table, read_english
from bnqa.files import write_parquet
from bnqa.params.schema import Params
from bnqa.stages import paths


def run(params: Params, key: str) -> None:
    conversations = read_english(Path(params.conversations.sources[key].path))
    write_parquet(paths.IMPORTED / f"{key}.parquet", imported_table(conversations))
