"""A translator's weights as a transformers model, which both engines start from."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bnqa.models.translators.pieces import UNKNOWN


@dataclass(frozen=True)
class Checkpoint:
    model: Any
    source_tokens: list[str]  # in the order of their ids
    target_tokens: list[str]


def load_stock(folder: Path) -> Checkpoint:
    """A model whose architecture and tokenizer come with transformers."""
    from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
    model, report = AutoModelForSeq2SeqLM.from_pretrained(
        folder, trust_remote_code=False, output_loading_info=True
    )
    if report["missing_keys"]:  # transformers would fill them with noise.
        raise ValueError(f"its weights lack {report['missing_keys'][0]}")
    # M2M100's tokenizer keeps its language tags outside its vocabulary.
    ids = {**tokenizer.get_vocab(), **getattr(tokenizer, "lang_token_to_id", {})}
    tokens = in_id_order(ids, model.config.vocab_size)
    return Checkpoint(model.eval(), tokens, tokens)


def in_id_order(ids: dict[str, int], size: int) -> list[str]:
    """A token for each row of an embedding table, which is often padded beyond the vocabulary."""
    if UNKNOWN not in ids:
        raise ValueError(f"its vocabulary lacks {UNKNOWN}")
    tokens = {number: token for token, number in ids.items()}
    return [tokens.get(number, f"<unused_{number}>") for number in range(size)]
