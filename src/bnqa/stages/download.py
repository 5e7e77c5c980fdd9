"""Get one published file."""

from bnqa.formats.download import download
from bnqa.params.schema import Params
from bnqa.stages import paths


def run(params: Params, key: str) -> None:
    source = params.downloads[key]
    download(source, paths.DOWNLOADS / source.name)
