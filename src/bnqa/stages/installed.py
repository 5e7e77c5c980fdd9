"""Name the installed bnqa, which stands in for the code in a project from `bnqa init`."""

from pathlib import Path

from bnqa.params.schema import Params
from bnqa.scaffold.installation import record_installation
from bnqa.scaffold.refresh import refuse_other_pipeline


def run(params: Params) -> None:
    refuse_other_pipeline(Path())
    record_installation()
