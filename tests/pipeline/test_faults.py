"""Kills, full disks and shared caches, met by real commands."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import tiny_translators as tiny
from helpers.namespaces import with_small_disk
from helpers.tiny_labse import make_labse
from helpers.tiny_seq2seq import english_examples, make_model

from bnqa.errors import BnqaError
from bnqa.models import cache
from bnqa.models.cache_transfer import contents
from bnqa.models.chat import complete
from bnqa.models.training import TrainSpec, fine_tune
from bnqa.params.chat import ChatSpec

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("empty_cache")]

BNQA = Path(sys.executable).with_name("bnqa")
LINES = 2500  # Enough for a scorer to save them in two batches.
KILLED_WHILE_SAVING_THE_SECOND_BATCH = """
import os, signal, sys
from bnqa.cli import main
from bnqa.models import cache

batches, insert = [], cache.insert

def insert_and_die(database, rows):
    added = insert(database, rows)
    batches.extend([rows] if len(rows) > 1 else [])
    if len(batches) == 2:
        os.kill(os.getpid(), signal.SIGKILL)
    return added

cache.insert = insert_and_die
main(sys.argv[1:])
"""


@pytest.fixture(scope="module")
def commands(tmp_path_factory):
    folder = tmp_path_factory.mktemp("inputs")
    (folder / "en").write_text("".join(f"She has {number} books.\n" for number in range(LINES)))
    (folder / "bn").write_text(
        "".join(f"গ্রামের বাড়িতে তার {number} পুরোনো গল্পের বই আছে।\n" for number in range(LINES))
    )
    translator, scorer = tiny.trained(tiny.nllb, tmp_path_factory), make_labse(folder / "labse")
    commands = {
        "translate": [folder / "en", "--system", "nllb-600m", "--model", translator],
        "qe": ["--source", folder / "en", "--translation", folder / "bn", "--model", scorer],
    }
    return {name: [name, *map(str, words), "--precision", "float32"] for name, words in commands.items()}


@pytest.fixture
def undisturbed(bnqa):
    def run(command):
        with cache.uncached():
            assert bnqa(*command, "--out", "undisturbed")[0] == 0
        return Path("undisturbed").read_text()

    return run


def results_in_the_cache():
    return sum(count for _, count in contents().counts)


@pytest.mark.parametrize("name", ["translate", "qe"])
def test_a_rerun_after_a_kill_does_only_the_rest(name, commands, bnqa, undisturbed, monkeypatch):
    command = [*commands[name], "--out", "out"]
    killed = subprocess.run([sys.executable, "-c", KILLED_WHILE_SAVING_THE_SECOND_BATCH, *command])
    assert killed.returncode == -signal.SIGKILL and not Path("out").exists()
    kept, computed, store = results_in_the_cache(), [], cache._store
    monkeypatch.setattr(cache, "_store", lambda key, batch: computed.extend(batch) or store(key, batch))
    assert bnqa(*command)[0] == 0
    assert 0 < kept < LINES and kept + len(computed) == results_in_the_cache()
    expected = undisturbed(commands[name])
    if name == "qe":  # Other batches round differently.
        scores = [
            [json.loads(line)["score"] for line in text.splitlines()]
            for text in (Path("out").read_text(), expected)
        ]
        assert scores[0] == pytest.approx(scores[1], abs=0.0002)
    else:
        assert Path("out").read_text() == expected


def test_two_runs_share_one_cache_and_one_conversion(commands, undisturbed):
    command = commands["translate"]
    runs = [
        subprocess.Popen([BNQA, *command, "--out", out], stderr=subprocess.PIPE, text=True) for out in "ab"
    ]
    said = "".join(run.communicate()[1] for run in runs)
    assert [run.returncode for run in runs] == [0, 0], said
    assert said.count("Converting") == 1 and results_in_the_cache() == LINES
    assert Path("a").read_text() == Path("b").read_text() == undisturbed(command)


def on_a_full_disk(disk, kilobytes, setup, work):
    """Run the code on a small disk, and again on a larger: its message, what it left, and what it printed."""
    script = f"""
import os, subprocess
from pathlib import Path
from bnqa.errors import exit_status
{setup}
assert exit_status(lambda: {work}) == 1
print(*sorted(os.listdir({str(disk)!r})))
subprocess.run(["mount", "-o", "remount,size=200m", {str(disk)!r}], check=True)
print({work})
"""
    disk.parent.mkdir(exist_ok=True)
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parents[1])}
    command = with_small_disk(disk, kilobytes, sys.executable, "-c", script)
    run = subprocess.run(command, capture_output=True, text=True, env=environment)
    assert run.returncode == 0 and "Traceback" not in run.stderr, run.stderr
    left, printed = run.stdout.splitlines()
    return run.stderr, left.split(), printed


@pytest.mark.parametrize(
    ("writer", "content"),
    [("write_jsonl", "rows"), ("write_parquet", "__import__('pandas').DataFrame(rows)")],
)
def test_a_full_disk_leaves_no_part_of_an_output(writer, content, tmp_path):
    out = tmp_path / "disk" / "out"
    setup = f"from bnqa.files import {writer}\nrows = [{{'text': os.urandom(50).hex()}} for _ in range(5000)]"
    message, left, _ = on_a_full_disk(out.parent, 64, setup, f"{writer}(Path({str(out)!r}), {content})")
    assert f"{out}: not written, as the disk is full" in message and left == []


def test_a_full_disk_costs_the_cache_one_batch(empty_cache):
    setup = """
from bnqa.models.cache import cached
asked = []
def ask(prompts):
    for prompt in prompts:
        asked.append(prompt)
        yield {prompt: prompt * 5000}
prompts = [str(n) for n in range(100)]
"""
    work = "(cached({}, prompts, ask, '') == [prompt * 5000 for prompt in prompts], len(asked))"
    message, _, printed = on_a_full_disk(empty_cache, 400, setup, work)
    assert "results.sqlite" in message and "Make room" in message and "damaged" not in message
    assert printed == "(True, 101)"


def test_a_full_disk_leaves_no_part_of_a_converted_model(commands, empty_cache):
    model = commands["translate"][commands["translate"].index("--model") + 1]
    setup = (
        "from bnqa.models.translators import translate_texts\nfrom bnqa.params.translator import SystemSpec"
    )
    system = f"SystemSpec(name='nllb-600m', model={model!r})"
    work = f"translate_texts({system}, ['The whole town is looking for him.'])"
    message, left, printed = on_a_full_disk(empty_cache / "models", 16, setup, work)
    assert "the disk is full" in message and all(name.endswith(".lock") for name in left)
    assert "পুরো শহর" in printed


def test_a_full_disk_leaves_no_part_of_a_trained_model(empty_cache, tmp_path):
    model = str(make_model(tmp_path / "model", "banglat5"))
    setup = f"""
from helpers.tiny_seq2seq import english_examples
from bnqa.models.training import TrainSpec, fine_tune, read_record
spec = TrainSpec(model={model!r}, max_steps=3, batch_size=4, checkpoint_seconds=0)
"""
    work = "len(read_record(fine_tune(spec, english_examples(), [], 'en', 1))['log'])"
    message, left, printed = on_a_full_disk(empty_cache / "training", 16, setup, work)
    assert "the disk is full" in message and all(name.endswith((".lock", ".checkpoints")) for name in left)
    assert printed == "3"


def test_weights_that_are_cut_short_score_nothing(bnqa, commands, tmp_path):
    model = make_labse(tmp_path / "labse")
    os.truncate(f"{model}/model.safetensors", 5000)
    status, _, errors = bnqa(*commands["qe"], "--model", model, "--out", "out")
    assert status == 1 and "its weights are damaged or cut short" in errors and not Path("out").exists()


def test_weights_that_are_cut_short_are_neither_trained_nor_asked(tmp_path):
    model = str(make_model(tmp_path / "model", "banglat5"))
    os.truncate(f"{model}/model.safetensors", 5000)
    with pytest.raises(BnqaError, match=r"cut short.*Copy the folder again"):
        fine_tune(TrainSpec(model=model), english_examples(), [], "en", 1)
    with pytest.raises(BnqaError, match=r"cut short.*Copy the folder again"):
        complete(ChatSpec(model=model), ["Who?"], 4)
