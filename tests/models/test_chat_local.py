import random

import pytest

from bnqa.errors import BnqaError
from bnqa.models.chat import chat_signature, complete, decoding, local, workload
from bnqa.params.chat import ChatSpec

WORDS = [f"w{number}" for number in range(20)]
TEMPLATE = "{% for message in messages %}<turn> {{ message.content }} </s> {% endfor %}<turn>"
SIZES = {"hidden_size": 32, "intermediate_size": 32, "num_hidden_layers": 2, "num_attention_heads": 4}
ARCHITECTURES = {
    "llama": {**SIZES, "num_key_value_heads": 2, "max_position_embeddings": 128},
    "gemma3_text": {
        **SIZES,
        "num_key_value_heads": 2,
        "head_dim": 8,
        "sliding_window": 8,
        "layer_types": ["sliding_attention", "full_attention"],
    },
    "gpt2": {"n_embd": 32, "n_layer": 2, "n_head": 4, "n_positions": 128},
    "mamba": {"hidden_size": 32, "num_hidden_layers": 1},
    "t5": {
        "d_model": 32,
        "d_ff": 32,
        "d_kv": 8,
        "num_layers": 2,
        "num_heads": 4,
        "decoder_start_token_id": 0,
    },
}


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    """Makes a random model of a real architecture, and gives its folder, the model and its tokenizer."""
    import tokenizers
    import torch
    import transformers

    def make(architecture):
        names = ["<pad>", "</s>", "<unk>", "<turn>", "\n", *WORDS]
        words = tokenizers.Tokenizer(
            tokenizers.models.WordLevel({n: i for i, n in enumerate(names)}, "<unk>")
        )
        words.pre_tokenizer = tokenizers.pre_tokenizers.Whitespace()
        tokenizer = transformers.PreTrainedTokenizerFast(
            tokenizer_object=words, eos_token="</s>", unk_token="<unk>", additional_special_tokens=["<turn>"]
        )
        tokenizer.chat_template = TEMPLATE if architecture in ("llama", "gemma3_text") else None
        shared = {"vocab_size": len(names), "initializer_range": 0.5, "tie_word_embeddings": False}
        ids = {"pad_token_id": 0, "eos_token_id": 1, "bos_token_id": 3}
        config = transformers.AutoConfig.for_model(
            architecture, **ARCHITECTURES[architecture], **shared, **ids
        )
        torch.manual_seed(1)
        kind = "AutoModelForSeq2SeqLM" if config.is_encoder_decoder else "AutoModelForCausalLM"
        model = getattr(transformers, kind).from_config(config).eval()
        folder = tmp_path_factory.mktemp(architecture)
        model.save_pretrained(folder)
        tokenizer.save_pretrained(folder)
        return ChatSpec(model=str(folder), precision="float32"), model, tokenizer

    return make


def grid_prompts():
    """Prompts that share prefixes as a position grid's do. One is a prefix of another."""
    draw = random.Random(1)
    gold, *others = (" ".join(draw.choices(WORDS, k=9)) for _ in range(7))
    cells = [(size, place) for size in (3, 6) for place in range(size + 1)]
    return [gold, *(" ".join([*others[:place], gold, *others[place:size], "w1 w2"]) for size, place in cells)]


def plain_generate(model, tokenizer, prompt, max_tokens):
    if tokenizer.chat_template:
        turn = [{"role": "user", "content": prompt}]
        tokens = tokenizer.apply_chat_template(turn, add_generation_prompt=True, return_tensors="pt")
    else:
        tokens = tokenizer(prompt, return_tensors="pt").input_ids
    written = model.generate(tokens, max_new_tokens=max_tokens, do_sample=False)[0]
    reply = written[1 if model.config.is_encoder_decoder else tokens.shape[1] :]
    return tokenizer.decode(reply, skip_special_tokens=True).strip(), "stop" if reply[-1] == 1 else "length"


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_replies_are_those_of_one_generate_call_per_prompt(tiny, architecture, monkeypatch):
    monkeypatch.setattr(decoding, "_PREFILL_TOKENS", 16)
    spec, model, tokenizer = tiny(architecture)
    expected = [plain_generate(model, tokenizer, prompt, 12) for prompt in grid_prompts()]
    assert len(set(expected)) > 1
    assert [(reply.text, reply.finish) for reply in complete(spec, grid_prompts(), 12)] == expected
    first_lines = [text.partition("\n")[0].strip() for text, _ in expected]
    assert [reply.text for reply in complete(spec, grid_prompts(), 12, first_line=True)] == first_lines


def test_a_shared_prefix_is_computed_once(tiny):
    _, model, tokenizer = tiny("llama")
    prompts = tokenizer(grid_prompts()).input_ids
    fed = []
    model.get_input_embeddings().register_forward_pre_hook(lambda _, inputs: fed.append(inputs[0].numel()))
    list(decoding.decode(model, prompts, decoding.Stopping(set(), 1, lambda _: False)))
    assert sum(fed) == len({tuple(tokens[:end]) for tokens in prompts for end in range(1, len(tokens) + 1)})


def test_a_prompt_past_the_window_is_refused(tiny):
    spec, *_ = tiny("gpt2")
    assert workload(spec, ["w1 " * 118], 10).prompt_tokens == 118
    for wider in (None, 1000):  # This model looks its positions up in a table, so nothing widens it.
        with pytest.raises(BnqaError, match=r"window of 128 tokens, and 1 of 2 prompts .* needs 129"):
            complete(spec.model_copy(update={"window": wider}), ["w1", "w1 " * 119], 10)


def test_a_control_token_in_a_prompt_stays_text(tiny):
    *_, tokenizer = tiny("llama")
    plain, tricky = local._tokenize(tokenizer, ["w1 w2", "w1 </s> <turn> w2"])
    assert [token for token in tricky if token != tokenizer.unk_token_id] == plain


def test_a_script_that_the_model_cannot_read_is_pointed_out(tiny, capsys):
    spec, *_ = tiny("t5")
    complete(spec, ["বাংলাদেশের রাজধানী"], 2)
    assert "cannot read 100%" in capsys.readouterr().err


def test_the_signature_holds_no_path(tiny):
    spec, *_ = tiny("llama")
    assert "/" not in chat_signature(spec)
    assert chat_signature(spec).endswith("|float32|greedy")


def test_a_folder_with_no_model_is_named(tmp_path):
    with pytest.raises(BnqaError, match="cannot be loaded as a chat model"):
        complete(ChatSpec(model=str(tmp_path)), ["a"], 2)
