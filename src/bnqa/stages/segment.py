"""Assign the splits, cut conversations into segments, and rewrite spans if a model is named for it."""

from bnqa.conversations.rewrite import rewrite_spans
from bnqa.conversations.segments import segment
from bnqa.conversations.sources import admit, read_imported
from bnqa.files import write_parquet
from bnqa.params.schema import Params
from bnqa.stages import paths


def run(params: Params) -> None:
    settings = params.conversations
    imported = {key: read_imported(paths.IMPORTED / f"{key}.parquet") for key in settings.sources}
    conversations, roster = admit(imported, settings)
    write_parquet(paths.SEGMENTS, rewrite_spans(segment(conversations), conversations, settings.rewriter))
    write_parquet(paths.ROSTER, roster)
