"""Assign the splits, cut conversations into segments, and rewrite spans if a model is named for it."""

from collections.abc import Iterator

from bnqa.conversations.parts import writing_parts
from bnqa.conversations.rewrite import rewrite_spans
from bnqa.conversations.segments import segment
from bnqa.conversations.sources import admit, admitted, in_parts, read_imported
from bnqa.files import write_parquet
from bnqa.formats.conversations import Conversation
from bnqa.params.schema import Params
from bnqa.stages import paths


def run(params: Params) -> None:
    def imported(key: str) -> Iterator[Conversation]:
        return read_imported(paths.IMPORTED / f"{key}.parquet")

    settings = params.conversations
    roster = admit(imported, settings)
    with writing_parts(paths.SEGMENTS) as write:
        for conversations in in_parts(admitted(imported, roster)):
            write(rewrite_spans(segment(conversations), conversations, settings.rewriter))
    write_parquet(paths.ROSTER, roster)
