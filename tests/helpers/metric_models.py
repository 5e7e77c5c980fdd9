"""Tiny COMET and BLEURT checkpoints, made with those libraries in their published layouts."""

import io
import warnings

SEGMENTS = [
    ("The river is wide.", "নদীটি চওড়া।", "নদীটি প্রশস্ত।"),
    ("Who built the old bridge near the market?", "বাজারের কাছে সেতু কে বানাল?", "পুরোনো সেতুটি কে বানিয়েছিল?"),
    ("Yes", "হ্যাঁ", "হ্যাঁ"),
    ("The river is wide.", "The river is wide.", "নদীটি প্রশস্ত।"),
    ("She sold 12 boats in May.", "", "সে মে মাসে ১২টি নৌকা বেচেছিল।"),
    ("It rained all night.", "সারা রাত বৃষ্টি হলো হলো হলো।", "সারা রাত বৃষ্টি হয়েছিল।"),
]
WINDOW = 128

# With the usual small range, a random network gives every segment the same score.
_SIZE = {
    "hidden_size": 32,
    "num_hidden_layers": 2,
    "num_attention_heads": 2,
    "intermediate_size": 64,
    "initializer_range": 0.3,
}
_PUBLISHED = {
    "comet": ("RegressionMetric", {"encoder_model": "XLM-RoBERTa"}),
    "cometkiwi": ("UnifiedMetric", {"encoder_model": "XLM-RoBERTa", "input_segments": ["mt", "src"]}),
    "cometkiwi_xl": ("UnifiedMetric", {"encoder_model": "XLM-RoBERTa-XL", "input_segments": ["mt", "src"]}),
}


def make_comet(folder, kind, **changes):
    """A model of the class and encoder of `comet`, `cometkiwi` or `cometkiwi_xl`."""
    import torch
    import transformers

    with warnings.catch_warnings(action="ignore"):
        import comet.models

    encoder = folder.with_name(f"{folder.name}-encoder")
    vocabulary = _train_sentencepiece(encoder / "sentencepiece.bpe.model")
    tokenizer = transformers.XLMRobertaTokenizerFast(vocab_file=vocabulary)
    tokenizer.save_pretrained(encoder)
    config = transformers.XLMRobertaXLConfig if kind.endswith("xl") else transformers.XLMRobertaConfig
    config(vocab_size=len(tokenizer), max_position_embeddings=WINDOW + 2, **_SIZE).save_pretrained(encoder)

    torch.manual_seed(1)
    name, settings = _PUBLISHED[kind]
    network = getattr(comet.models, name)(
        pretrained_model=str(encoder),
        load_pretrained_weights=False,
        layer_transformation="sparsemax",
        hidden_sizes=[24, 8],
        **{"layer_norm": False, **settings, **changes},
    )
    for number, weight in enumerate(getattr(network.layerwise_attention, "scalar_parameters", [])):
        weight.data.fill_(0.6 * number)  # Unequal, so that softmax and sparsemax differ.
    for weight in network.estimator.parameters():
        weight.data *= 2
    save_comet(network, folder, patched=kind != "comet")
    return str(folder)


def save_comet(network, folder, patched):
    import pytorch_lightning
    import torch
    import yaml

    (folder / "checkpoints").mkdir(parents=True)
    hparams = dict(network.hparams)
    checkpoint = {
        "state_dict": network.state_dict(),
        "hyper_parameters": hparams,
        "pytorch-lightning_version": pytorch_lightning.__version__,
    }
    torch.save(checkpoint, folder / "checkpoints" / "model.ckpt")
    patch = {"layer_transformation": "sparsemax_patch"} if patched else {}
    (folder / "hparams.yaml").write_text(yaml.safe_dump(hparams | patch))


def make_bleurt(folder):
    import torch
    from bleurt_pytorch import BleurtConfig, BleurtForSequenceClassification
    from bleurt_pytorch.bleurt.tokenization_bleurt import BleurtSPTokenizer

    pieces = {"control_symbols": ["[CLS]", "[SEP]", "[MASK]"], "unk_piece": "[UNK]", "pad_piece": "[PAD]"}
    vocabulary = _train_sentencepiece(
        folder / "spm.model", pad_id=0, unk_id=1, bos_id=-1, eos_id=-1, **pieces
    )
    tokenizer = BleurtSPTokenizer(vocabulary)
    tokenizer.save_pretrained(folder)
    torch.manual_seed(1)
    config = BleurtConfig(
        vocab_size=len(tokenizer), embedding_size=16, max_position_embeddings=WINDOW, **_SIZE
    )
    BleurtForSequenceClassification(config).save_pretrained(folder)
    return str(folder)


def _train_sentencepiece(path, **options):
    import sentencepiece

    model = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=(text for row in SEGMENTS for text in row if text),
        model_writer=model,
        vocab_size=120,
        hard_vocab_limit=False,
        character_coverage=1,
        minloglevel=2,
        **options,
    )
    path.parent.mkdir(parents=True)
    path.write_bytes(model.getvalue())
    return str(path)
