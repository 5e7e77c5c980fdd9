"""Options that several commands share."""

from argparse import ArgumentParser

from bnqa.text.languages import LANGUAGES


def add_language(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--language", default="bn", choices=LANGUAGES, metavar="CODE", help="one of %(choices)s (default: bn)"
    )
