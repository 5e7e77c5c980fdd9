import numpy as np
import pytest
import torch
import transformers
from helpers import tiny_translators as tiny
from hypothesis import given
from hypothesis import strategies as st

from bnqa.errors import BnqaError
from bnqa.models.batches import Halving, filled
from bnqa.models.networks import int8
from bnqa.models.networks.int8 import NARROW, WIDE, FloatLinear, Int8Linear, quantized
from bnqa.models.networks.seq2seq import Decoding, Seq2Seq
from bnqa.models.networks.seq2seq_weights import save_seq2seq
from bnqa.models.translators import neural
from bnqa.models.translators.checkpoint import load_stock


@pytest.fixture
def layer():
    """A weight, a bias, and inputs that are huge in one place, as an encoder's are."""
    torch.manual_seed(0)
    inputs = torch.randn(300, 64)
    inputs[:, 7] = 200 + 30 * inputs[:, 7]
    weight = torch.randn(48, 64)
    weight[:, 7] /= 30
    return weight, torch.randn(48), inputs


def error(linear, weight, bias, inputs):
    expected = inputs @ weight.T + bias
    return ((linear(inputs) - expected).std() / expected.std(0).mean()).item()


def test_examples_save_a_layer_from_its_outliers(layer):
    weight, bias, inputs = layer
    assert error(Int8Linear(quantized(weight, bias, None, NARROW)), *layer) > 0.2
    assert error(Int8Linear(quantized(weight, bias, inputs, NARROW)), *layer) < 0.04


def test_wide_weights_give_the_same_on_a_cpu_that_would_overflow(layer, monkeypatch):
    weight, bias, inputs = layer
    tensors = quantized(weight, bias, inputs, WIDE)
    here = Int8Linear(tensors)(inputs)
    monkeypatch.setattr(int8, "_overflows", lambda: True)
    assert torch.equal(Int8Linear(tensors)(inputs), here)


def test_a_row_is_multiplied_alike_alone_and_among_others(layer):
    weight, bias, inputs = layer
    for linear in (Int8Linear(quantized(weight, bias, inputs, NARROW)), FloatLinear(weight.T, bias)):
        assert torch.equal(torch.cat([linear(rows) for rows in inputs.split([1, 2, 297])]), linear(inputs))


@pytest.mark.parametrize("maker", [tiny.banglat5, tiny.nllb])
@torch.inference_mode()
def test_logits_are_the_same_to_the_bit_whatever_shares_the_batch(maker, tmp_path, tmp_path_factory):
    with torch.inference_mode(False):
        model = load_stock(tiny.trained(maker, tmp_path_factory)).model
    save_seq2seq(model, tmp_path / "converted", "int8", {})
    network = Seq2Seq.load(tmp_path / "converted")

    def logits(sources):
        decoding = Decoding(network, sources, 1)
        return [decoding.step(decoding.owners * 0 + token) for token in (2, 9, 5)][-1]

    sources = [list(range(4, 4 + length)) for length in (3, 40, 17, 3, 16)]
    assert torch.equal(logits(sources), torch.cat([logits([source]) for source in sources]))


def lopsided(kind, **changes):
    """A random model whose encoder and decoder differ in size."""
    sizes = {
        "t5": {"num_layers": 3, "num_decoder_layers": 2, "num_heads": 4, "d_kv": 6, "d_ff": 48},
        "m2m_100": {"encoder_layers": 3, "encoder_attention_heads": 4, "encoder_ffn_dim": 48}
        | {"decoder_layers": 2, "decoder_attention_heads": 4, "decoder_ffn_dim": 24, "init_std": 0.3},
    }
    config = transformers.AutoConfig.for_model(kind, vocab_size=40, d_model=32, **sizes[kind] | changes)
    torch.manual_seed(0)
    return transformers.AutoModelForSeq2SeqLM.from_config(config).eval()


@pytest.mark.parametrize("kind", ["t5", "m2m_100"])
def test_the_longest_source_and_output_follow_transformers(kind, tmp_path):
    model = lopsided(kind)
    save_seq2seq(model, tmp_path / "converted", "float32", {})
    source = torch.randint(4, 40, (1, neural._MOST_PIECES + 10))  # With an instruction and the end.
    written = torch.randint(4, 40, (1, neural._output_limit(neural._MOST_PIECES) + 1))  # With a tag.
    with torch.inference_mode():
        decoding = Decoding(Seq2Seq.load(tmp_path / "converted"), source.tolist(), 1)
        logits = torch.cat([decoding.step(np.array([token])) for token in written[0].tolist()])
        assert torch.allclose(logits, model(source, decoder_input_ids=written).logits[0], atol=1e-3)


def test_an_encoder_with_other_heads_than_its_decoder_is_refused(tmp_path):
    with pytest.raises(BnqaError, match="set the engine to transformers"):
        save_seq2seq(lopsided("m2m_100", encoder_attention_heads=2), tmp_path / "converted", "int8", {})


@given(st.lists(st.text(min_size=1, max_size=20), max_size=30), st.integers(1, 60))
def test_batches_hold_every_item_and_pass_the_budget_by_one_at_most(texts, budget):
    batches = filled(texts, len, budget)
    assert sorted(text for batch in batches for text in batch) == sorted(texts)
    assert all((len(batch) - 1) * len(batch[0]) < budget for batch in batches)


def test_a_size_that_ran_out_of_memory_is_not_tried_again():
    sizes = []

    def work(batch):
        sizes.append(len(batch))
        if len(batch) > 4:
            raise RuntimeError("CUDA out of memory")
        return batch

    halving = Halving(work, len)
    assert halving(list("abcdefgh")) == halving(list("abcdefgh")) == list("abcdefgh")
    assert sizes == [8, 4, 4, 4, 4]


def test_a_batch_is_halved_when_the_cpu_refuses_memory():
    def work(batch):
        torch.empty(2**60 if len(batch) > 2 or "huge" in batch else 1, dtype=torch.int8)
        return batch

    assert Halving(work, len)(list("abcde")) == list("abcde")
    with pytest.raises(MemoryError):
        Halving(work, len)(["huge"])
