"""Read one file of ratings."""

from pathlib import Path

from bnqa.files import write_parquet
from bnqa.params.schema import Params
from bnqa.stages import paths
from bnqa.translation.calibration.rated import load_ratings


def run(params: Params, key: str) -> None:
    source = params.calibrate.ratings[key]
    ratings = load_ratings(Path(source.path), source.language, params.language)
    write_parquet(paths.RATINGS / f"{key}.parquet", ratings)
