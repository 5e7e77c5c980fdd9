"""Read one translation test set."""

import pandas as pd

from bnqa.files import write_parquet
from bnqa.formats.test_sets import read_test_set
from bnqa.params.schema import Params
from bnqa.stages import paths
from bnqa.text.bijoy import refuse_bijoy


def run(params: Params, key: str) -> None:
    spec = params.compare.test_sets[key]
    sources, references = read_test_set(spec, params.language)
    for number, reference in enumerate(references, spec.skip + 1):
        refuse_bijoy(reference, f"{spec.path}, reference {number}")
    table = pd.DataFrame({"source": sources, "reference": references})
    write_parquet(paths.TEST_SETS / f"{key}.parquet", table)
