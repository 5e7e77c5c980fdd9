"""What a process imports. Every model here is real, and tiny."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from helpers.metric_models import make_bleurt, make_comet
from helpers.tiny_labse import make_labse
from helpers.tiny_seq2seq import make_model
from helpers.tiny_translators import nllb, trained

INFERENCE = {"torch", "transformers", "tokenizers", "onnxruntime", "sentence_transformers", "comet"}
STAGES = """
    collect@sample curate questions@sample build read@local
    test_set@sample translate_tests@nllb translate_tests@chat compare
    import_conversations@quac segment translate estimate repair ratings@sample calibrate filter
    train@tiny evaluate@tiny zero_shot@local
"""


def packages_after(code):
    listing = "import atexit, sys; atexit.register(lambda: print('\\n', *sys.modules))"
    done = subprocess.run([sys.executable, "-c", f"{listing}\n{code}"], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return {name.partition(".")[0] for name in done.stdout.splitlines()[-1].split()}


def test_help_imports_only_the_standard_library():
    imported = packages_after("from bnqa.cli import main; main(['--help'])") - packages_after("")
    assert imported - sys.stdlib_module_names == {"bnqa"}


def with_a_model_in_every_place(sample, folder, translator):
    labse, seq2seq = make_labse(folder / "labse"), str(make_model(folder / "t5", "t5"))
    kiwi, bleurt = make_comet(folder / "kiwi", "cometkiwi"), make_bleurt(folder / "bleurt")
    chat, system = {"model": seq2seq, "window": 4096}, {"model": str(translator), "beams": 1}
    test_set = {"path": str(sample / "translations"), "source": "test.en", "reference": "test.bn", "limit": 3}
    return {
        "collect": {"passages": {"sample": {"path": str(sample / "passages.jsonl")}}},
        "questions": {"sources": {"sample": {"path": str(sample / "questions.jsonl")}}},
        "build": {"documents": 3, "dense": {"enabled": True, "model": labse, "max_tokens": 16}},
        "read": {"readers": {"local": {"chat": chat, "documents": [3], "questions": 1, "max_tokens": 2}}},
        "compare": {
            "test_sets": {"sample": test_set},
            "systems": {"nllb": system, "chat": {"name": "chat", "chat": chat}},
            "scoring": {"metrics": ["cometkiwi", "bleurt"], "models": {"cometkiwi": kiwi, "bleurt": bleurt}},
        },
        "conversations": {
            "sources": {"quac": {"path": str(sample / "quac-train.json"), "role": "mixed", "limit": 3}},
            "rewriter": chat,
        },
        "translate": {"system": system},
        "estimate": {"scorer": {"model": labse}, "checks": False},
        "repair": {"below": 1, "alternatives": 1},
        "calibrate": {
            "ratings": {"sample": {"path": str(sample / "ratings.csv")}},
            "second_scorer": {"name": "cometkiwi", "model": kiwi},
        },
        "filter": {"threshold": 0, "test_threshold": 0},
        "baselines": {
            "models": {
                "tiny": {
                    "model": seq2seq,
                    "new_tokens": 100,
                    "max_steps": 1,
                    "max_tokens": 1024,
                    "batch_size": 1,
                    "validation_turns": 1,
                    "max_answer_tokens": 4,
                }
            },
            "zero_shot": {"local": chat},
        },
    }


@pytest.mark.slow
def test_no_stage_imports_an_inference_library_once_its_results_are_cached(
    sample, tmp_path, tmp_path_factory, monkeypatch, empty_cache
):
    monkeypatch.chdir(tmp_path)
    params = with_a_model_in_every_place(sample, tmp_path, trained(nllb, tmp_path_factory))
    Path("params.yaml").write_text(json.dumps(params))
    generators = {"written": {"chat": params["conversations"]["rewriter"], "passages": 1, "max_tokens": 2}}
    code = f"""
import pytest
from bnqa.errors import BnqaError
from bnqa.params.schema import Params
from bnqa.stages.__main__ import run_stage, run_with
for stage in {STAGES.split()}:
    run_stage(*stage.split("@"))
with pytest.raises(BnqaError, match="1 cut_off"):  # The model has replied, but it writes no good question.
    run_with(Params(questions=dict(generators={generators})), "generate", "written")
"""
    assert {"torch", "transformers"} <= packages_after(code)
    shutil.rmtree("data")
    assert not INFERENCE & packages_after(code)
