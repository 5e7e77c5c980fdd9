"""A tiny IndicTrans2 in its published layout, written without transformers' layers."""

import json

import torch
from helpers.tiny_translators import memorize, padded, train_pieces
from safetensors.torch import save_file
from torch import nn

WIDTH, HEADS, INNER, LAYERS, PAD, EOS = 32, 4, 64, 2, 1, 2
# As the model reads and writes them: tags, Moses tokens, placeholders, and Devanagari for Bangla too.
PAIRS = {
    "ben_Beng She has 123 books .": "तार 123 बइ आछे ।",
    "hin_Deva She has 123 books .": "उसके पास 123 किताबें हैं ।",
    "ben_Beng Who is he ?": "से के ?",
    "ben_Beng It rose < ID1 > in < ID2 > .": "< आइडि 2 > साले < ID1 > बाड़े ।",
    "ben_Beng It cost $ < ID1 > billion .": "दाम 1 बिलिय\u093cन ।",
    "ben_Beng It cost $ 1.153 billion .": "दाम 1.153 बिलिय\u093cन ।",
}


class Attention(nn.Module):
    def __init__(self):
        super().__init__()
        self.q_proj, self.k_proj, self.v_proj, self.out_proj = (nn.Linear(WIDTH, WIDTH) for _ in range(4))

    def forward(self, states, memory, mask):
        parts = (self.q_proj(states), self.k_proj(memory), self.v_proj(memory))
        heads = [part.unflatten(-1, (HEADS, -1)).transpose(1, 2) for part in parts]
        return self.out_proj(
            nn.functional.scaled_dot_product_attention(*heads, mask).transpose(1, 2).flatten(2)
        )


class Layer(nn.Module):
    def __init__(self, decodes):
        super().__init__()
        self.self_attn, self.self_attn_layer_norm = Attention(), nn.LayerNorm(WIDTH)
        if decodes:
            self.encoder_attn, self.encoder_attn_layer_norm = Attention(), nn.LayerNorm(WIDTH)
        self.fc1, self.fc2 = nn.Linear(WIDTH, INNER), nn.Linear(INNER, WIDTH)
        self.final_layer_norm = nn.LayerNorm(WIDTH)

    def forward(self, states, mask, *source):
        normal = self.self_attn_layer_norm(states)
        states = states + self.self_attn(normal, normal, mask)
        if source:
            states = states + self.encoder_attn(self.encoder_attn_layer_norm(states), *source)
        return states + self.fc2(nn.functional.gelu(self.fc1(self.final_layer_norm(states))))


class Stack(nn.Module):
    def __init__(self, size, distilled, decodes):
        super().__init__()
        self.embed_tokens = nn.Embedding(size, WIDTH)
        nn.init.normal_(self.embed_tokens.weight, std=WIDTH**-0.5)
        self.layernorm_embedding = nn.LayerNorm(WIDTH) if distilled else nn.Identity()
        self.layers = nn.ModuleList(Layer(decodes) for _ in range(LAYERS))
        self.layer_norm = nn.LayerNorm(WIDTH)

    def forward(self, ids, mask, *source):
        angles = (torch.arange(ids.shape[1])[:, None] + 2) / 10_000 ** torch.linspace(0, 1, WIDTH // 2)
        positions = torch.cat([angles.sin(), angles.cos()], 1)
        states = self.layernorm_embedding(self.embed_tokens(ids) * WIDTH**0.5 + positions)
        for layer in self.layers:
            states = layer(states, mask, *source)
        return self.layer_norm(states)


class IndicTrans(nn.Module):
    def __init__(self, source_size, target_size, distilled):
        super().__init__()
        encoder, decoder = Stack(source_size, distilled, False), Stack(target_size, distilled, True)
        self.model = nn.ModuleDict({"encoder": encoder, "decoder": decoder})
        self.lm_head = nn.Linear(WIDTH, target_size, bias=False)
        if distilled:
            self.lm_head.weight = decoder.embed_tokens.weight

    def forward(self, source, target):
        real = (source != PAD)[:, None, None]
        earlier = torch.ones(target.shape[1], target.shape[1]).tril().bool()
        return self.lm_head(self.model.decoder(target, earlier, self.model.encoder(source, real), real))


def _vocabulary(folder, side, texts, tags=()):
    pieces = train_pieces(folder / f"model.{side}", texts, model_type="bpe")
    tokens = ["<s>", "<pad>", "</s>", "<unk>", *tags, *sorted(map(pieces.id_to_piece, range(3, len(pieces))))]
    ids = {token: number for number, token in enumerate(tokens)}
    (folder / f"dict.{side}.json").write_text(json.dumps(ids))
    return pieces, ids


def indictrans(folder, distilled):
    """`distilled` gives the 200M model's form: normalized embeddings, which its output layer shares."""
    tags, texts = zip(*(source.split(" ", 1) for source in PAIRS), strict=True)
    source_pieces, source_ids = _vocabulary(folder, "SRC", texts, ["eng_Latn", "ben_Beng", "hin_Deva"])
    target_pieces, target_ids = _vocabulary(folder, "TGT", PAIRS.values())
    sources = [
        [source_ids[token] for token in ("eng_Latn", tag, *source_pieces.encode(text, out_type=str), "</s>")]
        for tag, text in zip(tags, texts, strict=True)
    ]
    targets = [[*map(target_ids.get, target_pieces.encode(text, out_type=str))] for text in PAIRS.values()]
    inputs = padded(sources, PAD), padded([[EOS, *row] for row in targets], PAD)
    labels = padded([[*row, EOS] for row in targets], -100)
    torch.manual_seed(0)
    model = IndicTrans(len(source_ids), len(target_ids), distilled)
    memorize(model, lambda: nn.functional.cross_entropy(model(*inputs).mT, labels), steps=70)

    weights = model.state_dict()
    if distilled:
        del weights["lm_head.weight"]
        save_file(weights, folder / "model.safetensors", {"format": "pt"})
    else:
        torch.save(weights, folder / "pytorch_model.bin")
    sizes = {"embed_dim": WIDTH, "attention_heads": HEADS, "ffn_dim": INNER, "layers": LAYERS}
    config = {
        "model_type": "IndicTrans",
        "encoder_vocab_size": len(source_ids),
        "decoder_vocab_size": len(target_ids),
        "encoder_normalize_before": True,
        "decoder_normalize_before": True,
        "layernorm_embedding": distilled,
        "share_decoder_input_output_embed": distilled,
        "activation_function": "gelu",
        "scale_embedding": True,
        "pad_token_id": PAD,
        "eos_token_id": EOS,
        "decoder_start_token_id": EOS,
        **{f"{side}_{name}": value for side in ("encoder", "decoder") for name, value in sizes.items()},
    }
    (folder / "config.json").write_text(json.dumps(config))
