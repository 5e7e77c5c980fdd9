import runpy
import subprocess
import sys

import pytest
from helpers.projects import ROOT
from ruamel.yaml import YAML

PIPELINE = (ROOT / "dvc.yaml").read_text()
STAGES = [stage.get("do", stage) for stage in YAML(typ="safe").load(PIPELINE)["stages"].values()]
DEPS = {stage["cmd"].split()[1]: stage["deps"] for stage in STAGES}

# Forks for each stage, so that the libraries which they share are imported once.
LOADED_FILES = """
import os, sys, importlib, pandas
for stage in sys.argv[1:]:
    if os.fork():
        os.wait()
        continue
    importlib.import_module("bnqa.stages.__main__"), importlib.import_module("bnqa.stages." + stage)
    for name, module in list(sys.modules.items()):
        if name.startswith("bnqa") and os.path.getsize(module.__file__):
            print(stage, os.path.relpath(module.__file__), flush=True)
    os._exit(0)
"""


def test_dvc_yaml_lists_the_code_that_each_stage_imports():
    with_code_deps = runpy.run_path(str(ROOT / "scripts" / "stage_deps.py"))["with_code_deps"]
    assert with_code_deps(PIPELINE) == PIPELINE, "Run `make stage-deps`."


@pytest.mark.skipif(sys.platform != "linux", reason="forks")
def test_python_loads_nothing_that_is_not_listed():
    command = [sys.executable, "-c", LOADED_FILES, *DEPS]
    output = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True).stdout
    loaded = [line.split() for line in output.splitlines()]
    assert {stage for stage, _ in loaded} == set(DEPS)
    assert [(stage, file) for stage, file in loaded if not file.startswith(tuple(DEPS[stage]))] == []
