"""Runs one DVC stage: `python -m bnqa.stages STAGE [KEY]`. Each stage is a module with a `run`."""

import gc
import sys
from contextlib import nullcontext
from importlib import import_module
from pathlib import Path

from bnqa.errors import exit_status
from bnqa.params.load import checked, read_yaml
from bnqa.params.sample import credited, in_effect
from bnqa.params.schema import Params
from bnqa.progress import note
from bnqa.scaffold.installation import refuse_other_code
from bnqa.text.languages import language

# What these need is imported by name, so that the other stages do not depend on it.
_VALIDATING = ("curate", "build", "translate_tests", "translate", "estimate", "repair", "filter")
_SPREADING = ("translate_tests", "compare", "translate", "estimate", "repair", "calibrate")


def run_stage(name: str, *key: str) -> None:
    if name in _VALIDATING:
        import_module("bnqa.validation.judge").start()
    if name != "installed":
        refuse_other_code()
    run_with(written_params(), name, *key)


def written_params() -> Params:
    params = checked(Params, read_yaml(Path("params.yaml")), "params.yaml")
    language(params.language)
    return params


def run_with(written: Params, name: str, *key: str) -> None:
    gc.set_threshold(50_000)  # Imports and rows make millions of objects, and next to no cycles.
    # DVC has a stage for every entry in the file, even one that the later stages leave out.
    params, notes = (credited(written), []) if key else in_effect(written)
    for stage, text in notes:
        if name in (stage, "track"):  # The end of a long log is what gets read.
            note(text)
    spreads = params.cluster and name in _SPREADING
    with import_module("bnqa.models.cluster").on_cluster(params.cluster) if spreads else nullcontext():
        import_module(f"bnqa.stages.{name}").run(params, *key)


if __name__ == "__main__":
    sys.exit(exit_status(lambda: run_stage(*sys.argv[1:])))
