"""The `bnqa` command. Each subcommand is a module with `add_arguments` and `run`, imported only when used."""

import argparse
import sys
from collections.abc import Sequence
from importlib import import_module

from bnqa.errors import exit_status

COMMANDS = {
    "init": "make a Git and DVC project of your own",
    "use": "write params.yaml from a profile",
    "preflight": "report every missing file, token, key or model before a run",
    "check": "validate a data file with its Great Expectations suite",
    "normalize": "normalize standard input, line for line",
    "build": "build a long-context benchmark from passages and questions",
    "questions": "generate questions, or export them to a spreadsheet for review",
    "read": "have a model read a benchmark, and score it by gold position",
    "translate": "translate a text file or a conversation file",
    "splits": "take conversations to validated splits in one process, without DVC",
    "compare": "score translation systems and test their differences",
    "qe": "estimate the quality of translations",
    "train-scorer": "retrain the default quality scorer on ratings",
    "calibrate": "fit a quality threshold to ratings",
    "annotate": "open the app in which people rate translations or answer questions",
    "score": "score conversational QA predictions",
    "diff": "show the items added, removed or changed between two versions of a dataset",
    "cache": "inspect the result cache, or merge another machine's into it",
}


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    parser = argparse.ArgumentParser(prog="bnqa", description=sys.modules["bnqa"].__doc__)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
        if name in arguments[:1]:
            module = import_module(f"bnqa.cli.{name.replace('-', '_')}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    options = parser.parse_args(arguments)
    return exit_status(lambda: options.run(options))
