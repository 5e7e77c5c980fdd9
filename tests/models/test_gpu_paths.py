"""The fast engine's code for CUDA, as far as it can be run without a GPU."""

import numpy as np
import pytest
import torch
import transformers
from helpers import tiny_translators as tiny
from helpers.tiny_labse import make_labse
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves

from bnqa.models import hardware
from bnqa.models.networks import Search, network
from bnqa.models.networks.bert import Bert, save_bert
from bnqa.models.networks.search import beam_search
from bnqa.models.networks.seq2seq import Decoding, Seq2Seq
from bnqa.models.networks.seq2seq_weights import save_seq2seq
from bnqa.models.translators.checkpoint import load_stock

SOURCES = [list(range(4, 4 + length)) for length in (3, 20, 3, 1)]


class OneDevice(TorchDispatchMode):
    """Refuses to mix devices, as CUDA does, except in numbers, indexes and copies."""

    def __torch_dispatch__(self, operation, types, arguments=(), options=None):
        if not operation.__name__.startswith(("index", "copy_", "_to_copy")):
            tensors = [each for each in tree_leaves((arguments, options)) if torch.is_tensor(each)]
            assert len({each.device for each in tensors if each.ndim}) <= 1, operation
        return operation(*arguments, **options or {})


@pytest.fixture
def gpu(monkeypatch):
    """torch's meta device in place of a GPU. It works out shapes and precisions, and no values."""
    for module in (hardware, network):
        monkeypatch.setattr(module, "device", lambda: "meta")
    monkeypatch.setattr(torch.Tensor, "is_cuda", property(lambda tensor: tensor.is_meta))


@pytest.fixture
def translator(tmp_path, tmp_path_factory):
    def load(maker, precision):
        model = load_stock(tiny.trained(maker, tmp_path_factory)).model
        save_seq2seq(model, tmp_path / "converted", precision, {})
        return Seq2Seq.load(tmp_path / "converted")

    return load


@pytest.mark.parametrize(
    ("maker", "precision"), [(tiny.nllb, "float16"), (tiny.banglat5, "bfloat16"), (tiny.banglat5, "float32")]
)
def test_decoding_stays_on_the_device_and_in_its_precision(gpu, translator, maker, precision):
    loaded = translator(maker, precision)
    with torch.no_grad(), OneDevice():
        decoding = Decoding(loaded, SOURCES, 2)
        for parents in ([0, 0, 1, 2, 3], [0, 1, 2, 3, 4], [4, 4]):
            logits = decoding.step(decoding.owners + 4)
            decoding.branch(np.array(parents))
    assert (logits.is_meta, logits.dtype, len(logits)) == (True, getattr(torch, precision), 5)


@pytest.mark.parametrize("first_only", [False, True])
def test_an_encoder_stays_on_the_device_and_in_its_precision(gpu, tmp_path, first_only):
    model = transformers.AutoModel.from_pretrained(make_labse(tmp_path / "labse"))
    save_bert(model, [], tmp_path / "converted", "float16", {})
    loaded = Bert.load(tmp_path / "converted")
    with torch.no_grad(), OneDevice():
        *_, last = loaded.layers(SOURCES, first_only)
    assert (last.is_meta, last.dtype, len(last)) == (True, torch.float16, 4 if first_only else 27)


def test_int8_runs_on_the_cpu_beside_a_gpu(gpu, translator):
    assert all(beam_search(translator(tiny.nllb, "int8"), SOURCES, [], [8] * 4, Search(2)))


def test_the_branches_for_cuda_find_the_same_beams(translator, monkeypatch):
    loaded = translator(tiny.banglat5, "float32")
    expected = beam_search(loaded, SOURCES, [], [60] * 4, Search(4))
    monkeypatch.setattr(torch.Tensor, "is_cuda", True)
    assert beam_search(loaded, SOURCES, [], [60] * 4, Search(4)) == expected
