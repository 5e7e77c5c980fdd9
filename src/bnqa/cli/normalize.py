"""`bnqa normalize`"""

import sys
from argparse import ArgumentParser, Namespace

from bnqa.cli.options import add_language
from bnqa.formats.plain import decode
from bnqa.text.bijoy import refuse_bijoy
from bnqa.text.normalize import normalize


def add_arguments(parser: ArgumentParser) -> None:
    add_language(parser)


def run(options: Namespace) -> None:
    text = decode(sys.stdin.buffer.read(), "standard input").replace("\r\n", "\n")
    for number, line in enumerate(text.split("\n"), 1):
        refuse_bijoy(line, f"standard input, line {number}")
    sys.stdout.buffer.write(normalize(text, options.language).encode())
