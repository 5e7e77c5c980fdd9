"""Read one translation test set."""

import pandas as pd

from bnqa.files import write_parquet
from bnqa.formats.test_sets import read_test_set
from bnqa.params.schema import Params
from bnqa.stages import paths


def run(params: Params, key: str) -> None:
    sources, references = read_test_set(params.compare.test_sets[key], params.language)
    table = pd.DataFrame({"source": sources, "reference": references})
    write_parquet(paths.TEST_SETS / f"{key}.parquet", table)
