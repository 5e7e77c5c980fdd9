"""Have one reader answer the benchmark, or the key-value task, over the position grid."""

from bnqa.files import write_parquet
from bnqa.formats.benchmark import read_benchmark
from bnqa.long_context.key_value import key_value_instances
from bnqa.long_context.reading import read
from bnqa.params.schema import Params
from bnqa.stages import paths


def run(params: Params, key: str) -> None:
    reader = params.read.readers[key]
    instances = (
        key_value_instances(reader, params.seed) if reader.key_value else read_benchmark(paths.BENCHMARK)
    )
    write_parquet(paths.ANSWERS / f"{key}.parquet", read(instances, reader, params.seed))
