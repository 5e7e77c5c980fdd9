"""Collect one wiki's articles through its API, if it is switched on."""

from bnqa.formats.passage_tables import write_passages
from bnqa.formats.wiki_api import crawling
from bnqa.params.schema import Params
from bnqa.progress import note, progress
from bnqa.stages import paths


def run(params: Params, key: str) -> None:
    wiki, target = params.collect.wikis[key], paths.RAW_PASSAGES / f"{key}.parquet"
    if not wiki.enabled:
        note(f"{key} is left out, since collect.wikis.{key}.enabled is false.")
        write_passages(target, [])
        return
    with crawling(wiki, key) as articles:
        write_passages(target, progress(articles, f"Crawling {key}"))
