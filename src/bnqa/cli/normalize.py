"""`bnqa normalize`"""

import shutil
import sys
from argparse import ArgumentParser, Namespace
from tempfile import SpooledTemporaryFile

from bnqa.cli.options import add_language
from bnqa.formats.opening import BLOCK_BYTES, Meter, metered
from bnqa.formats.plain import text_blocks
from bnqa.text.bijoy import looks_like_bijoy, refuse_bijoy
from bnqa.text.normalize import normalize

_INPUT = "standard input"


def add_arguments(parser: ArgumentParser) -> None:
    add_language(parser)


def run(options: Namespace) -> None:
    file = metered(sys.stdin.buffer, _INPUT, Meter(lambda: None))
    with SpooledTemporaryFile(16 * BLOCK_BYTES) as result:  # Nothing is printed unless all of it is sound.
        for first, text in text_blocks(file, _INPUT):
            lines = text.split("\n")
            for number, line in enumerate(lines, first):
                if looks_like_bijoy(line):
                    refuse_bijoy(line, f"{_INPUT}, line {number}")
            result.write("\n".join([normalize(line, options.language) for line in lines]).encode())
        result.seek(0)
        shutil.copyfileobj(result, sys.stdout.buffer)
