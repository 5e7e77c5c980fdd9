"""Read one source of passages as it stands."""

from bnqa.formats.passage_tables import write_passages
from bnqa.formats.passages import read_source
from bnqa.params.schema import Params
from bnqa.progress import progress
from bnqa.stages import paths


def run(params: Params, key: str) -> None:
    articles = progress(read_source(params.collect.passages[key], key), f"Reading {key}")
    write_passages(paths.RAW_PASSAGES / f"{key}.parquet", articles)
