"""A tiny random model in LaBSE's architecture and layout, whose tokens are single characters."""

import string

WINDOW = 64


def make_labse(folder):
    import torch
    from sentence_transformers import SentenceTransformer
    from sentence_transformers.sentence_transformer import modules
    from transformers import BertConfig, BertModel, BertTokenizerFast

    characters = [*string.ascii_letters, *string.digits, *map(chr, range(0x980, 0xA00))]
    vocabulary = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *string.punctuation, "।", *characters]
    vocabulary += [f"##{character}" for character in characters]
    bert = folder.with_name(f"{folder.name}-bert")
    bert.mkdir(parents=True)
    (bert / "vocab.txt").write_text("\n".join(vocabulary), encoding="utf-8")
    BertTokenizerFast(bert / "vocab.txt", do_lower_case=False).save_pretrained(bert)
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 64, "num_hidden_layers": 2, "num_attention_heads": 2}
    config = BertConfig(len(vocabulary), **sizes, max_position_embeddings=WINDOW, initializer_range=0.3)
    BertModel(config).save_pretrained(bert)
    layers = [
        modules.Transformer(str(bert), max_seq_length=WINDOW),
        modules.Pooling(32, pooling_mode="cls"),
        modules.Dense(32, 32),
        modules.Normalize(),
    ]
    SentenceTransformer(modules=layers, device="cpu").save(str(folder), create_model_card=False)
    return str(folder)
