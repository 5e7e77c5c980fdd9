"""`bnqa use`"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from bnqa.errors import BnqaError
from bnqa.params.profiles import use_profile


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("profile", help="sample, open, paper, german, or a file of your own in profiles/")
    parser.add_argument("--force", action="store_true", help="discard your edits to params.yaml")


def run(options: Namespace) -> None:
    if not Path("dvc.yaml").exists():
        raise BnqaError("There is no dvc.yaml here. Run this in the project's top folder.")
    print(use_profile(options.profile, Path("params.yaml"), options.force))
