"""Tiny translators of the real architectures, with their real tokenizer classes and file layouts.

Each learns a few model-written sentence pairs by heart, in a second or two.
"""

import io
import json

import sentencepiece
import torch
import transformers

BANGLA = {
    "The missing mobster was at your wedding?": "নিখোঁজ গুন্ডা তোমার বিয়েতে ছিল?",
    "The whole town is looking for him.": "পুরো শহর তাকে খুঁজছে।",
    "She has 123 books.": "তার 123 বই আছে।",
    'He said "go" at the cafe.': "সে দোকানে যেতে বলল।",
}
HINDI = {"She has 123 books.": "उसके पास 123 किताबें हैं।"}
GERMAN = {
    "The whole town is looking for him.": "Die ganze Stadt sucht ihn.",
    "She has 123 books.": "Sie hat 123.",
}
LOOP = {"Help.": "দুঃখিত " * 40}
UNSEEN = [
    "The town has books.",
    "She was at your cafe?",
    "He is missing.",
    "Zebra 7 looking for the whole wedding",
]


def train_pieces(path, texts, size=260, **settings):
    model = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(texts),
        model_writer=model,
        vocab_size=size,
        hard_vocab_limit=False,
        character_coverage=1,
        minloglevel=2,
        num_threads=1,
        **settings,
    )
    path.write_bytes(model.getvalue())
    return sentencepiece.SentencePieceProcessor(model_file=str(path))


def memorize(model, loss, steps=130):
    model.double()  # In single precision, rounding that differs between machines decides what is learnt.
    optimizer = torch.optim.Adam(model.parameters(), lr=0.006, betas=(0.9, 0.95))
    for _ in range(steps):
        optimizer.zero_grad()
        loss().backward()
        optimizer.step()
    model.float().eval()


def padded(rows, value):
    return torch.nn.utils.rnn.pad_sequence([torch.tensor(row) for row in rows], True, value)


def _texts(*tables):
    return [text for table in tables for pair in table.items() for text in pair]


def _finish(folder, tokenizer, config, examples, safetensors=True):
    torch.manual_seed(0)
    model = transformers.AutoModelForSeq2SeqLM.from_config(config)
    ids = padded([example["input_ids"] for example in examples], config.pad_token_id)
    labels = padded([example["labels"] for example in examples], -100)
    memorize(model, lambda: model(ids, ids != config.pad_token_id, labels=labels).loss)
    model.save_pretrained(folder, safe_serialization=safetensors)
    tokenizer.save_pretrained(folder)


def _t5(folder, pairs, **settings):
    train_pieces(folder / "spiece.model", _texts(pairs), pad_id=0, eos_id=1, unk_id=2, bos_id=-1)
    tokenizer = transformers.T5Tokenizer(str(folder / "spiece.model"), legacy=True, extra_ids=4)
    sizes = {"d_model": 32, "d_kv": 8, "d_ff": 64, "num_layers": 2, "num_heads": 4}
    config = transformers.T5Config(
        vocab_size=len(tokenizer) + 5, dropout_rate=0, decoder_start_token_id=0, **sizes, **settings
    )
    _finish(folder, tokenizer, config, [tokenizer(source, text_target=pairs[source]) for source in pairs])


def t5(folder):
    _t5(folder, {f"translate English to German: {source}": target for source, target in GERMAN.items()})


def banglat5(folder):
    _t5(folder, BANGLA, feed_forward_proj="gated-gelu", tie_word_embeddings=False)


def _multilingual(folder, tokenizer, size, tables):
    examples = []
    for tokenizer.tgt_lang, pairs in tables.items():
        examples += [tokenizer(source, text_target=target) for source, target in pairs.items()]
    sizes = {"layers": 1, "attention_heads": 4, "ffn_dim": 64, "layerdrop": 0}
    config = transformers.M2M100Config(
        vocab_size=size,
        d_model=32,
        dropout=0,
        attention_dropout=0,
        **{f"{side}_{name}": value for side in ("encoder", "decoder") for name, value in sizes.items()},
    )
    _finish(folder, tokenizer, config, examples, safetensors=False)


def nllb(folder):
    path = folder / "sentencepiece.bpe.model"
    train_pieces(path, _texts(BANGLA, HINDI, LOOP), model_type="bpe")
    tokenizer = transformers.NllbTokenizerFast(str(path), src_lang="eng_Latn")
    _multilingual(folder, tokenizer, len(tokenizer) + 2, {"ben_Beng": BANGLA | LOOP, "hin_Deva": HINDI})


def m2m100(folder):
    pieces = train_pieces(folder / "sentencepiece.bpe.model", _texts(BANGLA, HINDI), model_type="bpe")
    tokens = ["<s>", "<pad>", "</s>", "<unk>", *sorted(map(pieces.id_to_piece, range(3, len(pieces))))]
    (folder / "vocab.json").write_text(json.dumps({token: number for number, token in enumerate(tokens)}))
    tokenizer = transformers.M2M100Tokenizer(
        str(folder / "vocab.json"), str(folder / "sentencepiece.bpe.model"), src_lang="en"
    )
    _multilingual(folder, tokenizer, len(tokens) + 108, {"bn": BANGLA, "hi": HINDI})


def trained(make, tmp_path_factory, *settings):
    """The folder of a model, trained once for the whole test run."""
    folder = tmp_path_factory.getbasetemp() / "-".join([make.__name__, *map(str, settings)])
    if not (folder / "config.json").exists():
        folder.mkdir(exist_ok=True)
        make(folder, *settings)
    return folder
