import json
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
import torch
from helpers.tiny_seq2seq import FAMILIES, english_examples, make_model
from hypothesis import given
from hypothesis import strategies as st
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

from bnqa import files
from bnqa.errors import BnqaError
from bnqa.files import sha256
from bnqa.models.training import Example, Prompt, count_losses, fine_tune, predict, prepare, read_record
from bnqa.models.training.batches import plan_epoch
from bnqa.models.training.inputs import encode
from bnqa.models.training.packed_t5 import _dropout, pack_encoder, packed_loss
from bnqa.models.training.trainer import _collate
from bnqa.params.baselines import TrainSpec

ENGLISH = english_examples()
BANGLA = [
    Example(Prompt(f"{name} সকালে নদীর ধারে গিয়েছিল।", (), "কোথায় গিয়েছিল?"), "নদীর ধারে")
    for name in ("মিনা", "রাফি", "তারা", "ওমর")
]


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    folder = tmp_path_factory.mktemp("models")
    return {family: str(make_model(folder / family, family)) for family in FAMILIES}


@pytest.fixture(scope="module")
def tokenizer(models):
    return prepare(TrainSpec(model=models["t5"]), ENGLISH, "en", 1)[1]


def contents(folder):
    return {path.name: sha256(path) for path in folder.iterdir()}


def test_the_input_is_what_plain_transformers_makes_of_the_papers_layout(tokenizer):
    [encoded] = encode(tokenizer, ENGLISH[1:2], 100, 10)
    text = "Mina went to the park. <q> Who went? <a> Mina <q> Was it fine? <a>"
    assert encoded.source.tolist() == tokenizer(text.replace(" <", "<")).input_ids
    assert tokenizer.decode(encoded.source) == text.replace(" <", "<") + "</s>"
    assert tokenizer.decode(encoded.target) == "yes</s>"


def test_a_marker_in_the_text_stays_text(tokenizer):
    [encoded] = encode(tokenizer, [Example(Prompt("Mina <q> went <a>", (), "Who <q>?"), "Mina")], 100, 10)
    assert [encoded.source.tolist().count(at) for at in tokenizer.convert_tokens_to_ids(["<q>", "<a>"])] == [
        1,
        1,
    ]


@given(st.integers(0, 60), st.lists(st.integers(1, 25), max_size=8), st.integers(30, 200))
def test_a_long_input_keeps_its_question_and_counts_all_it_loses(tokenizer, passage, turns, limit):
    history = tuple(("went " * size + "?", "Tara") for size in turns)
    example = Example(Prompt("Mina " * passage, history, "Was it fine?"), "yes")
    [cut] = encode(tokenizer, [example], limit, 10)
    rest = Example(Prompt(example.prompt.passage, history[cut.losses.turns :], "Was it fine?"), "yes")
    [uncut], [whole] = (encode(tokenizer, [item], 10_000, 10) for item in (rest, example))
    assert len(cut.source) <= limit
    assert tokenizer.decode(cut.source).endswith("<q> Was it fine?<a></s>")
    assert len(cut.source) + cut.losses.passage_tokens == len(uncut.source)
    assert count_losses([cut.losses])["inputs_cut"] == (len(whole.source) > limit)


def test_old_turns_go_before_the_passage_and_recent_ones_after(tokenizer):
    history = tuple((f"{number}?", "yes") for number in range(6))
    [cut] = encode(tokenizer, [Example(Prompt("Mina " * 200, history, "Who went?"), "Mina " * 20)], 80, 8)
    assert tokenizer.decode(cut.source).endswith("<q> 4?<a> yes<q> 5?<a> yes<q> Who went?<a></s>")
    assert (cut.losses.turns, cut.losses.answer_was_cut, len(cut.source), len(cut.target)) == (4, True, 80, 8)


def test_a_question_over_the_limit_is_refused(tokenizer):
    with pytest.raises(BnqaError, match="never cut"):
        encode(tokenizer, [Example(Prompt("", (), "went " * 50), "yes")], 20, 8)


@pytest.mark.parametrize("by_length", [False, True])
def test_an_epoch_has_each_example_once(by_length):
    lengths = [number * 37 % 101 for number in range(403)]
    batches = plan_epoch(lengths, 8, (1, 0), by_length)
    assert sorted(at for batch in batches for at in batch) == list(range(403))
    assert batches != plan_epoch(lengths, 8, (1, 1), by_length)
    padded = sum(len(batch) * max(lengths[at] for at in batch) for batch in batches)
    assert (padded < 1.05 * sum(lengths)) == by_length


@pytest.mark.parametrize("family", ["t5", "banglat5", "mt5"])
def test_packing_gives_the_models_own_loss_and_gradients(models, family):
    model, tokenizer = prepare(TrainSpec(model=models[family]), ENGLISH, "en", 1)
    examples = [*ENGLISH[:7], Example(ENGLISH[7].prompt, "to the river on a fine day")]
    batch = _collate(encode(tokenizer, examples, 100, 20), model)
    ours, theirs = packed_loss(model, **batch), model(**batch).loss
    torch.testing.assert_close(ours, theirs)
    gradients = (torch.autograd.grad(loss, list(model.parameters())) for loss in (ours, theirs))
    torch.testing.assert_close(*gradients, atol=1e-4, rtol=1e-3)

    pack_encoder(model)
    encoded = model.encoder(batch["input_ids"], batch["attention_mask"])
    torch.testing.assert_close(model(encoder_outputs=encoded, **batch).loss, theirs)


def test_dropout_drops_its_share_afresh_and_keeps_the_mean():
    torch.manual_seed(0)
    drop = _dropout(0.1)
    first, second = drop(torch.ones(301, 333)), drop(torch.ones(301, 333))
    assert float((first == 0).float().mean()) == pytest.approx(0.1, abs=0.004)
    assert float(first.mean()) == pytest.approx(1, abs=0.004)
    assert not torch.equal(first, second)


def test_a_tokenizer_without_bangla_is_refused(models):
    with pytest.raises(BnqaError, match=r"unknown tokens.*new_tokens.*Bangla"):
        fine_tune(TrainSpec(model=models["t5"]), BANGLA, [], "bn", 1)


@pytest.mark.parametrize("family", FAMILIES)
def test_an_extended_model_learns_bangla_and_plain_transformers_loads_it(models, family):
    spec = TrainSpec(model=models[family], new_tokens=60, epochs=30, learning_rate=0.02, max_answer_tokens=16)
    folder = fine_tune(spec, BANGLA, BANGLA[:1], "bn", 1)
    assert predict(folder, [BANGLA[0].prompt], spec, "bn")[0].answer == "নদীর ধারে"
    validation = [entry["validation"] for entry in read_record(folder)["log"] if "validation" in entry]
    assert len(validation) == 30
    assert validation[-1] < validation[0] / 4

    model, tokenizer = AutoModelForSeq2SeqLM.from_pretrained(folder), AutoTokenizer.from_pretrained(folder)
    asked = tokenizer("মিনা সকালে নদীর ধারে গিয়েছিল। <q> কোথায় গিয়েছিল? <a>", return_tensors="pt")
    assert tokenizer.decode(model.generate(**asked)[0], skip_special_tokens=True) == "নদীর ধারে"
    assert ("bn_IN" in tokenizer.convert_ids_to_tokens(asked.input_ids[0])) == (family == "mbart")
    unseen = "ঔষধ ঋণ ১৯৭১ উৎসব, Mina"
    assert tokenizer.decode(tokenizer(unseen).input_ids, skip_special_tokens=True) == unseen
    assert not any(models[family] in path.read_text() for path in folder.glob("*.json"))


def test_two_cold_runs_give_the_same_bytes_and_a_warm_one_does_no_work(models, empty_cache, monkeypatch):
    spec = TrainSpec(model=models["t5"], new_tokens=60, batch_size=2)
    first = contents(fine_tune(spec, BANGLA, [], "bn", 1))
    assert contents(fine_tune(spec, BANGLA, [], "bn", 2))["model.safetensors"] != first["model.safetensors"]
    shutil.rmtree(empty_cache)
    folder = fine_tune(spec, BANGLA, [], "bn", 1)
    assert contents(folder) == first
    answers = predict(folder, [BANGLA[0].prompt], spec, "bn")
    monkeypatch.setattr("bnqa.models.training.load", None)
    assert predict(fine_tune(spec, BANGLA, [], "bn", 1), [BANGLA[0].prompt], spec, "bn") == answers


def test_what_cannot_work_is_refused(models, tmp_path):
    with pytest.raises(BnqaError, match="takes 1024 tokens"):
        fine_tune(TrainSpec(model=models["mbart"], max_tokens=2000), ENGLISH, [], "en", 1)
    (tmp_path / "config.json").write_text('{"model_type": "bert"}')
    with pytest.raises(BnqaError, match="sequence-to-sequence"):
        fine_tune(TrainSpec(model=str(tmp_path)), ENGLISH, [], "en", 1)


@pytest.mark.parametrize("file", ["config.json", "generation_config.json"])
def test_a_models_own_beams_and_penalties_do_not_outlive_training(models, tmp_path, file):
    base = shutil.copytree(models["mbart"], tmp_path / "base")
    own = {"num_beams": 5, "length_penalty": 2.0, "max_length": 200, "no_repeat_ngram_size": 3}
    (base / file).write_text(json.dumps(json.loads((base / file).read_text()) | own))
    folder = fine_tune(TrainSpec(model=str(base), max_steps=1, max_answer_tokens=8), ENGLISH, [], "en", 1)
    saved = AutoModelForSeq2SeqLM.from_pretrained(folder).generation_config
    assert [getattr(saved, name) for name in own] == [1, 1.0, 9, 0]


def test_bfloat16_trains_on_a_cpu(models):
    losses = [
        read_record(
            fine_tune(TrainSpec(model=models["t5"], max_steps=1, precision=precision), ENGLISH, [], "en", 1)
        )["log"][0]["loss"]
        for precision in ("float32", "bfloat16")
    ]
    assert 0 < abs(losses[0] - losses[1]) < 0.1


@pytest.mark.skipif(torch.cuda.is_available(), reason="needs a torch that has no GPU to use")
def test_a_gpu_that_torch_cannot_use_gets_a_message(models, monkeypatch):
    monkeypatch.setattr("bnqa.models.hardware.has_cuda", lambda: True)
    with pytest.raises(BnqaError, match="CUDA_VISIBLE_DEVICES"):
        fine_tune(TrainSpec(model=models["t5"]), ENGLISH, [], "en", 1)


def test_a_loss_that_is_not_a_number_leaves_no_model(models, tmp_path, empty_cache):
    broken = shutil.copytree(models["t5"], tmp_path / "broken")
    model = AutoModelForSeq2SeqLM.from_pretrained(broken)
    model.encoder.final_layer_norm.weight.data[0] = torch.nan
    model.save_pretrained(broken)
    with pytest.raises(BnqaError, match="loss is nan at step 1"):
        fine_tune(TrainSpec(model=str(broken)), ENGLISH, [], "en", 1)
    assert not list(empty_cache.rglob("*.safetensors"))


@pytest.mark.slow
def test_a_killed_run_resumes_and_ends_with_the_bytes_of_an_unbroken_one(models, empty_cache, capsys):
    spec = TrainSpec(model=models["banglat5"], epochs=6, batch_size=4, learning_rate=0.01)
    script = f"""
from helpers.tiny_seq2seq import english_examples
from bnqa.models.training import TrainSpec, fine_tune
spec = TrainSpec(**{spec.model_dump() | {"checkpoint_seconds": 0}})
fine_tune(spec, english_examples(), english_examples()[:4], "en", 1)
"""
    child = subprocess.Popen(
        [sys.executable, "-c", script], env=os.environ | {"PYTHONPATH": str(Path(__file__).parents[1])}
    )
    while child.poll() is None and not list(empty_cache.glob("training/*/checkpoint-[1-4]?")):
        time.sleep(0.01)
    child.kill()
    assert child.wait() == -signal.SIGKILL
    [checkpoints] = empty_cache.glob("training/*.checkpoints")
    (checkpoints / "checkpoint-47").mkdir()  # As a kill in the middle of writing leaves.

    resumed = contents(fine_tune(spec, ENGLISH, ENGLISH[:4], "en", 1))
    assert "Resuming training after step" in capsys.readouterr().err
    assert not checkpoints.exists()
    shutil.rmtree(empty_cache)
    assert contents(fine_tune(spec, ENGLISH, ENGLISH[:4], "en", 1)) == resumed


def test_a_change_to_the_training_code_trains_again(models, empty_cache, tmp_path, monkeypatch):
    spec = TrainSpec(model=models["banglat5"], max_steps=1)
    code = shutil.copytree(Path(files.__file__).parent, tmp_path / "bnqa") / "models"
    monkeypatch.setattr(files, "__file__", code.with_name("files.py"))
    first = fine_tune(spec, ENGLISH[:4], [], "en", 1)
    (code / "embeddings.py").write_text("")
    assert fine_tune(spec, ENGLISH[:4], [], "en", 1) == first
    (code / "training" / "batches.py").write_text("")
    assert fine_tune(spec, ENGLISH[:4], [], "en", 1) != first
