"""Options that several commands share."""

from argparse import ArgumentParser
from pathlib import Path

from bnqa.errors import BnqaError
from bnqa.text.languages import LANGUAGES


def add_language(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--language", default="bn", choices=LANGUAGES, metavar="CODE", help="one of %(choices)s (default: bn)"
    )


def add_cluster(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--cluster", metavar="ADDRESS", help="a Ray cluster to work on: HOST:6379, or ray://HOST:10001"
    )


def refuse_overwriting(out: Path, *inputs: Path | str | None) -> None:
    if any(given and Path(given).expanduser().resolve() == out.resolve() for given in inputs):
        raise BnqaError(f"{out}: is also an input, and would be overwritten. Give --out another name.")
