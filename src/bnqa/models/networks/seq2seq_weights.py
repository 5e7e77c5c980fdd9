"""Converting transformers' encoder-decoders for `Seq2Seq`."""

from pathlib import Path
from typing import Any

import torch

from bnqa.errors import BnqaError
from bnqa.models.networks import PLACES
from bnqa.models.networks.network import Parts, linear_part, norm_part, save


@torch.no_grad()
def save_seq2seq(model: Any, folder: Path, precision: str, more_settings: dict[str, Any]) -> None:
    settings, parts = (_t5 if model.config.model_type in ("t5", "mt5") else _m2m100)(model)
    source, target = model.get_encoder().embed_tokens.weight, model.get_decoder().embed_tokens.weight
    parts["encoder.tokens"] = {"table": source}
    if not torch.equal(source, target):
        parts["decoder.tokens"] = {"table": target}
    settings |= {"start": model.config.decoder_start_token_id, "end": model.config.eos_token_id}
    save(folder, settings | more_settings, parts, precision, examples={})


def _t5(model: Any) -> tuple[dict[str, Any], Parts]:
    config = model.config
    settings = {
        "encoder_layers": len(model.encoder.block),
        "decoder_layers": len(model.decoder.block),
        "heads": config.num_heads,
        "activation": config.dense_act_fn,
        "gated": config.is_gated_act,
        "epsilon": config.layer_norm_epsilon,
        "embedding_scale": 1,
    }
    scaled = config.tie_word_embeddings
    parts = {"logits": linear_part(model.lm_head, first_scale=config.d_model**-0.5 if scaled else 1)}
    for side, stack in (("encoder", model.encoder), ("decoder", model.decoder)):
        bias = stack.block[0].layer[0].SelfAttention.compute_bias(PLACES, 2 * PLACES - 1)
        parts[f"{side}.offsets"] = {"table": bias[0, :, -1].T}
        parts[f"{side}.norm"] = norm_part(stack.final_layer_norm)
        for number, block in enumerate(stack.block):
            attention, dense = block.layer[0].SelfAttention, block.layer[-1].DenseReluDense
            layer = {
                "first_norm": norm_part(block.layer[0].layer_norm),
                "attention": linear_part(attention.q, attention.k, attention.v),
                "attended": linear_part(attention.o),
                "last_norm": norm_part(block.layer[-1].layer_norm),
                "up": linear_part(dense.wi_0, dense.wi_1) if config.is_gated_act else linear_part(dense.wi),
                "down": linear_part(dense.wo),
            }
            if side == "decoder":
                cross = block.layer[1].EncDecAttention
                layer |= {
                    "second_norm": norm_part(block.layer[1].layer_norm),
                    "queries": linear_part(cross.q),
                    "memory": linear_part(cross.k, cross.v),
                    "recalled": linear_part(cross.o),
                }
            parts |= {f"{side}.{number}.{name}": part for name, part in layer.items()}
    return settings, parts


def _m2m100(model: Any) -> tuple[dict[str, Any], Parts]:
    """NLLB's form too. mBART adds a norm for its embeddings, and keeps its positions as weights."""
    config, encoder, decoder = model.config, model.model.encoder, model.model.decoder
    if config.encoder_attention_heads != config.decoder_attention_heads:
        raise BnqaError(
            "The fast engine needs as many attention heads in the encoder as in the decoder. "
            "For this model, set the engine to transformers."
        )
    settings = {
        "encoder_layers": len(encoder.layers),
        "decoder_layers": len(decoder.layers),
        "heads": config.decoder_attention_heads,
        "activation": config.activation_function,
        "epsilon": decoder.layer_norm.eps,
        "embedding_scale": decoder.embed_tokens.embed_scale,
    }
    parts = {"logits": linear_part(model.lm_head)}
    for side, stack in (("encoder", encoder), ("decoder", decoder)):
        positions = stack.embed_positions
        if config.model_type == "mbart":
            places = positions.weight
            parts[f"{side}.embedded"] = norm_part(stack.layernorm_embedding)
        else:
            places = positions.get_embedding(positions.offset + PLACES, config.d_model, config.pad_token_id)
        parts[f"{side}.places"] = {"table": places[positions.offset :].clone()}
        parts[f"{side}.norm"] = norm_part(stack.layer_norm)
        for number, block in enumerate(stack.layers):
            own = block.self_attn
            layer = {
                "first_norm": norm_part(block.self_attn_layer_norm),
                "attention": linear_part(own.q_proj, own.k_proj, own.v_proj, first_scale=own.scaling),
                "attended": linear_part(own.out_proj),
                "last_norm": norm_part(block.final_layer_norm),
                "up": linear_part(block.fc1),
                "down": linear_part(block.fc2),
            }
            if side == "decoder":
                cross = block.encoder_attn
                layer |= {
                    "second_norm": norm_part(block.encoder_attn_layer_norm),
                    "queries": linear_part(cross.q_proj, first_scale=cross.scaling),
                    "memory": linear_part(cross.k_proj, cross.v_proj),
                    "recalled": linear_part(cross.out_proj),
                }
            parts |= {f"{side}.{number}.{name}": part for name, part in layer.items()}
    return settings, parts
