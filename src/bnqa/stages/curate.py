"""Turn the collected articles into clean passages of a standard length."""

from bnqa.files import write_json, write_parquet
from bnqa.formats.passage_tables import read_passage_table, write_passages
from bnqa.long_context.curate import curate, curation_metrics
from bnqa.params.schema import Params
from bnqa.stages import paths
from bnqa.validation.gate import validate


def run(params: Params) -> None:
    files = [
        paths.RAW_PASSAGES / f"{key}.parquet" for key in (*params.collect.passages, *params.collect.wikis)
    ]
    articles = (article for file in files for article in read_passage_table(file))
    kept, rejects = curate(articles, params.curate, params.language)
    rows = [{"id": passage.id, "title": passage.title, "text": passage.text} for passage in kept]
    validate("passages", rows, paths.PASSAGES, params.language)
    write_passages(paths.PASSAGES, kept)
    write_parquet(paths.LONG_CONTEXT / "rejected_passages.parquet", rejects)
    write_json(paths.METRICS / "curate.json", curation_metrics(kept, rejects))
