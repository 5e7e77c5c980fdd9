"""Runs one DVC stage: `python -m bnqa.stages STAGE [KEY]`. Each stage is a module with a `run`."""

import sys
from importlib import import_module
from pathlib import Path

from bnqa.errors import exit_status
from bnqa.params.load import checked, read_yaml
from bnqa.params.schema import Params
from bnqa.text.languages import language


def run_stage(name: str, *key: str) -> None:
    params = checked(Params, read_yaml(Path("params.yaml")), "params.yaml")
    language(params.language)
    import_module(f"bnqa.stages.{name}").run(params, *key)


if __name__ == "__main__":
    sys.exit(exit_status(lambda: run_stage(*sys.argv[1:])))
