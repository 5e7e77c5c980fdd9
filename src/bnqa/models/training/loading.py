"""Loading a sequence-to-sequence model with its tokenizer."""

import ctypes
import platform
from typing import Any

from bnqa.errors import BnqaError
from bnqa.models import hub
from bnqa.text import languages

_M_TRIM_THRESHOLD, _M_MMAP_MAX = -1, -4  # From glibc's malloc.h.
_TOKEN_SETTINGS = [f"{kind}_token_id" for kind in ("pad", "bos", "eos", "decoder_start", "forced_bos")]


def load(name: str, language: str) -> tuple[Any, Any]:
    """The model in float32 and its tokenizer, both set to read and write the language."""
    from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

    _keep_freed_memory()
    folder = hub.model_folder(name)
    try:
        with hub.reading_weights(name):
            model, report = AutoModelForSeq2SeqLM.from_pretrained(
                folder, dtype="float32", trust_remote_code=False, output_loading_info=True
            )
        if report["missing_keys"]:  # transformers would fill them with noise.
            raise ValueError(f"its weights lack {report['missing_keys'][0]}")
        tokenizer = AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
    except (OSError, TypeError, ValueError) as error:
        reason = str(error).strip().partition("\n")[0][:160]
        raise BnqaError(
            f"{name} cannot be loaded ({reason}). Give a sequence-to-sequence transformers model, "
            "such as one of the T5 or BART families."
        ) from error
    if hasattr(tokenizer, "src_lang"):
        tag = _language_tag(tokenizer, name, languages.language(language))
        tags = {"src_lang": tag.strip("_"), "tgt_lang": tag.strip("_")}
        tokenizer = AutoTokenizer.from_pretrained(folder, trust_remote_code=False, **tags)
        first = tokenizer(text_target="").input_ids[0]
        # The first mBART ends its targets with the tag, and starts there.
        if first == tokenizer.eos_token_id:
            model.generation_config.decoder_start_token_id = tokenizer.convert_tokens_to_ids(tag)
        else:
            model.generation_config.forced_bos_token_id = first
    return model, tokenizer


def make_greedy(model: Any, max_tokens: int) -> None:
    """Drop the model's own beams and penalties, so that a plain `generate` answers as `predict` does."""
    from transformers import GenerationConfig

    # Saving would copy these from an older model's config.json back over the new settings.
    for name in model.config._get_non_default_generation_parameters():
        setattr(model.config, name, None)
    tokens = {name: getattr(model.generation_config, name) for name in _TOKEN_SETTINGS}
    model.generation_config = GenerationConfig(max_length=max_tokens + 1, **tokens)


def _language_tag(tokenizer: Any, name: str, row: languages.Language) -> str:
    """mBART's bn_IN, NLLB's ben_Beng or M2M100's __bn__."""
    for token in tokenizer.all_special_tokens:
        if token in (row.flores_tag, f"__{row.code}__") or token.startswith(f"{row.code}_"):
            return token
    raise BnqaError(f"{name} has no language tag for {row.name}. Choose a model that has.")


def _keep_freed_memory() -> None:
    """glibc hands each large tensor back to the system, then pays a page fault for each 4 kB of the next."""
    if platform.libc_ver()[0] == "glibc":
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(_M_MMAP_MAX, 0)
        mallopt(_M_TRIM_THRESHOLD, -1)
