"""Tiny random models of the architectures that the presets have, with their real tokenizer classes."""

import torch
import transformers
from helpers.tiny_translators import train_pieces

from bnqa.models.training import Example, Prompt

NAMES = ["Mina", "Rafi", "Tara", "Omar"]
PLACES = ["park", "shop", "river", "farm"]
_T5 = {"d_model": 32, "d_kv": 8, "d_ff": 48, "num_layers": 2, "num_heads": 3, "decoder_start_token_id": 0}
_BART = {"d_model": 32, "max_position_embeddings": 1024, "decoder_start_token_id": 2} | {
    f"{side}_{name}": size
    for side in ("encoder", "decoder")
    for name, size in (("layers", 1), ("attention_heads", 2), ("ffn_dim", 48))
}
FAMILIES = {
    "t5": ("T5", "T5", _T5),
    "banglat5": ("T5", "T5", _T5 | {"feed_forward_proj": "gated-gelu", "tie_word_embeddings": False}),
    "mt5": ("MT5", "T5", _T5),
    "mbart": ("MBart", "MBart50", _BART),
}


def english_examples():
    examples = []
    for name in NAMES:
        for number, place in enumerate(PLACES):
            passage = f"{name} went to the {place}." + " It was a fine day." * number
            examples.append(Example(Prompt(passage, (), "Who went?"), name))
            examples.append(Example(Prompt(passage, (("Who went?", name),), "Was it fine?"), "yes"))
    return examples


def make_model(folder, family):
    """Saved as the published ones are. Its tokenizer knows English letters only."""
    architecture, tokenizer_kind, sizes = FAMILIES[family]
    is_bart = family == "mbart"
    lines = [
        f"{example.prompt.passage} {example.prompt.question} {example.answer}"
        for example in english_examples()
    ]
    folder.mkdir(parents=True)
    path = folder / ("sentencepiece.bpe.model" if is_bart else "spiece.model")
    lines.append("abcdefghijklmnopqrstuvwxyz question answer no unknown 0123456789 ,")
    special = {} if is_bart else {"pad_id": 0, "eos_id": 1, "unk_id": 2, "bos_id": -1}
    train_pieces(path, lines, size=90, **special)
    tokenizer = getattr(transformers, f"{tokenizer_kind}Tokenizer")(
        str(path), **({} if is_bart else {"legacy": True})
    )
    tokenizer.save_pretrained(folder)
    torch.manual_seed(0)
    config = getattr(transformers, f"{architecture}Config")(vocab_size=len(tokenizer), **sizes)
    getattr(transformers, f"{architecture}ForConditionalGeneration")(config).save_pretrained(folder)
    return folder
