"""`bnqa use`"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from bnqa.cli.own_files import add_own_files, own_profile
from bnqa.errors import BnqaError
from bnqa.params.profiles import OWN, use_profile


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "profile", nargs="?", help="sample, open, paper, german, or a file of your own in profiles/"
    )
    parser.add_argument("--force", action="store_true", help="discard your edits to params.yaml")
    add_own_files(parser)


def run(options: Namespace) -> None:
    if not Path("dvc.yaml").exists():
        raise BnqaError("There is no dvc.yaml here. Run this in the project's top folder.")
    values = own_profile(options, Path())
    if not values and not options.profile:
        raise BnqaError(
            "Name a profile, or your own files with --conversations, or --passages and --questions."
        )
    print(use_profile(options.profile or OWN, Path("params.yaml"), options.force, values))
