"""IndicTrans2, run without its remote code: its weights fit architectures that transformers has."""

from pathlib import Path
from typing import Any

from bnqa.formats.plain import read_json
from bnqa.models.networks import PLACES
from bnqa.models.translators.checkpoint import Checkpoint, in_id_order
from bnqa.models.translators.families import Family
from bnqa.models.translators.families.indictrans_text import with_placeholders, without_placeholders

_SHARED_SETTINGS = (
    *("encoder_layers", "encoder_attention_heads", "encoder_ffn_dim"),
    *("decoder_layers", "decoder_attention_heads", "decoder_ffn_dim"),
    *("activation_function", "scale_embedding", "pad_token_id", "eos_token_id", "decoder_start_token_id"),
)


def load(folder: Path) -> Checkpoint:
    config = read_json(folder / "config.json")
    if not (config["encoder_normalize_before"] and config["decoder_normalize_before"]):
        raise ValueError("it normalizes after each layer, as no published IndicTrans2 does")
    return Checkpoint(
        _stock_model(config, _weights(folder)),
        in_id_order(read_json(folder / "dict.SRC.json"), config["encoder_vocab_size"]),
        in_id_order(read_json(folder / "dict.TGT.json"), config["decoder_vocab_size"]),
    )


def _weights(folder: Path) -> dict[str, Any]:
    from transformers.modeling_utils import load_state_dict

    files = sorted(folder.glob("model*.safetensors")) or sorted(folder.glob("pytorch_model*.bin"))
    if not files:
        raise ValueError("it has neither model.safetensors nor pytorch_model.bin")
    weights = (item for file in files for item in load_state_dict(str(file)).items())
    return {name: value for name, value in weights if "embed_positions" not in name}


def _stock_model(config: dict[str, Any], weights: dict[str, Any]) -> Any:
    """The 1B model is M2M100 with a vocabulary for each side.

    The 200M model also normalizes its embeddings, which makes it mBART with sinusoids as positions.
    """
    import torch
    from transformers import AutoConfig, AutoModelForSeq2SeqLM
    from transformers.modeling_utils import no_init_weights
    from transformers.models.m2m_100.modeling_m2m_100 import M2M100SinusoidalPositionalEmbedding as Sinusoids

    width = config["encoder_embed_dim"]
    stock = AutoConfig.for_model(
        "mbart" if config["layernorm_embedding"] else "m2m_100",
        d_model=width,
        vocab_size=config["decoder_vocab_size"],
        max_position_embeddings=PLACES,  # Sinusoids, so any number is exact.
        tie_word_embeddings=False,
        **{name: config[name] for name in _SHARED_SETTINGS},
    )
    with no_init_weights():
        model = AutoModelForSeq2SeqLM.from_config(stock)
    model.model.encoder.embed_tokens.weight = torch.nn.Parameter(
        torch.empty(config["encoder_vocab_size"], width)
    )
    target_embeddings = "model.decoder.embed_tokens.weight"
    if config["share_decoder_input_output_embed"]:  # A safetensors file keeps only one name of the two.
        shared = weights.get(target_embeddings, weights.get("lm_head.weight"))
        weights = {target_embeddings: shared, "lm_head.weight": shared} | weights
    weights["model.shared.weight"] = weights[target_embeddings]
    if config["layernorm_embedding"]:
        sinusoids = Sinusoids.get_embedding(PLACES + 2, width, config["pad_token_id"])
        weights |= {f"model.{side}.embed_positions.weight": sinusoids for side in ("encoder", "decoder")}
        weights["final_logits_bias"] = torch.zeros(1, config["decoder_vocab_size"])
    model.load_state_dict(weights, assign=True)
    return model.float().eval()


FAMILY = Family(
    name="indictrans",
    model_types=("IndicTrans",),
    languages=("bn", "gu", "hi", "mr", "ta", "te"),
    source_pieces="model.SRC",
    target_pieces="model.TGT",
    tags=lambda language: (["eng_Latn", language.flores_tag], []),
    preparations=(with_placeholders, without_placeholders),
    load=load,
)
