"""Assign the splits, cut conversations into segments, and rewrite spans if a model is named for it."""

from bnqa.conversations.parts import writing_parts
from bnqa.conversations.rewrite import rewrite_spans
from bnqa.conversations.segments import segment
from bnqa.conversations.sources import Imported, admit, admitted, in_parts, read_imported
from bnqa.files import write_parquet
from bnqa.params.schema import Params
from bnqa.stages import paths


def run(params: Params) -> None:
    def imported(label: str) -> Imported:
        return lambda key: read_imported(paths.IMPORTED / f"{key}.parquet", label)

    settings = params.conversations
    roster = admit(imported("Assigning splits"), settings)
    with writing_parts(paths.SEGMENTS) as write:
        for conversations in in_parts(admitted(imported("Segmenting"), roster)):
            write(rewrite_spans(segment(conversations), conversations, settings.rewriter))
    write_parquet(paths.ROSTER, roster)
