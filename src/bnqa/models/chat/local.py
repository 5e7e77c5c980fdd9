"""A transformers model on this machine, causal or sequence-to-sequence."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

from bnqa.errors import BnqaError
from bnqa.models import hardware, hub
from bnqa.models.chat.decoding import Stopping, decode
from bnqa.models.chat.reply import Reply, has_whole_line
from bnqa.params.chat import ChatSpec
from bnqa.progress import note

_SLOT = "\ue000"  # Stands for the prompt while the chat template is filled in.
_NO_LIMIT = 10**9  # A tokenizer with no limit gives a number far above this.


class LocalModel:
    def __init__(self, spec: ChatSpec, name: str, max_tokens: int, first_line: bool) -> None:
        self.name, self.window, self.max_tokens, self.first_line = name, spec.window, max_tokens, first_line
        # Not float16 on CUDA: T5 and Gemma overflow in it.
        best = "bfloat16" if hardware.has_cuda() else "float32"
        self.precision = best if spec.precision == "auto" else spec.precision
        self.revision = hub.revision(name)
        self.cache_key = {
            "chat": "transformers",
            "revision": self.revision,
            "precision": self.precision,
            "max_tokens": max_tokens,
            "first_line": first_line,
        }
        self.signature = f"{hub.label(name)}@{self.revision[:12]}|{self.precision}|greedy"

    def count_tokens(self, prompts: list[str]) -> int:
        return sum(map(len, self._encode(prompts)))

    def answer(self, prompts: list[str]) -> Iterator[dict[str, Reply]]:
        import torch

        encoded = self._encode(prompts)
        tokenizer, _ = _tokenizer_and_config(self.name, self.revision)
        model = _weights(self.name, self.revision, self.precision)

        def text(tokens: list[int]) -> str:
            return tokenizer.decode(tokens, skip_special_tokens=True)

        ends = model.generation_config.eos_token_id
        stopping = Stopping(
            end_tokens={tokenizer.eos_token_id, *(ends if isinstance(ends, list) else [ends])} - {None},
            max_tokens=self.max_tokens,
            is_enough=lambda tokens: self.first_line and has_whole_line(text(tokens)),
        )
        try:
            for place, tokens in decode(model, encoded, stopping):
                finish = "stop" if stopping.has_ended(tokens) else "length"
                yield {prompts[place]: Reply(text(tokens), finish, len(encoded[place]))}  # type: ignore[arg-type]
        except torch.OutOfMemoryError as error:
            raise BnqaError(
                f"{self.name} ran out of memory. Ask with less text, or serve it with vLLM or llama.cpp."
            ) from error

    def _encode(self, prompts: list[str]) -> list[list[int]]:
        tokenizer, config = _tokenizer_and_config(self.name, self.revision)
        encoded = _tokenize(tokenizer, prompts)
        longest = max(map(len, encoded))
        reply = 0 if config.is_encoder_decoder else self.max_tokens
        window = _window(tokenizer, config, self.window)
        if longest + reply > window:
            over = sum(len(tokens) + reply > window for tokens in encoded)
            raise BnqaError(
                f"{self.name} has a window of {window:,} tokens, and {over:,} of {len(prompts):,} prompts "
                f"are past it: the longest needs {longest + reply:,}{' with its reply' if reply else ''}. "
                "Nothing is cut to fit. Ask with less text, or choose another model. "
                "`window` lets a model with relative positions, such as T5, read past its trained length."
            )
        unknown = sum(tokens.count(tokenizer.unk_token_id) for tokens in encoded) / sum(map(len, encoded))
        if unknown > 0.1:
            note(f"{self.name} cannot read {unknown:.0%} of these tokens. Choose one that knows the script.")
        return encoded


def _tokenize(tokenizer: Any, prompts: list[str]) -> list[list[int]]:
    """Each prompt as one user turn. A control token that a prompt spells out stays plain text."""

    def tokens(text: str | list[str], add: bool = False, as_text: bool = False) -> Any:
        return tokenizer(text, add_special_tokens=add, split_special_tokens=as_text, verbose=False).input_ids

    if not tokenizer.chat_template:
        return tokens(prompts, add=True, as_text=True)
    before, _, after = tokenizer.apply_chat_template(
        [{"role": "user", "content": _SLOT}],
        add_generation_prompt=True,
        tokenize=False,
        enable_thinking=False,
        date_string="26 Jul 2024",  # Llama's template would write today's date, and replies would drift.
    ).partition(_SLOT)
    controls = [token.content for token in tokenizer.added_tokens_decoder.values() if token.special]
    control = re.compile("|".join(map(re.escape, controls)))
    return [
        tokens(before) + tokens(prompt, as_text=True) + tokens(after) if control.search(prompt) else whole
        for prompt, whole in zip(
            prompts, tokens([before + prompt + after for prompt in prompts]), strict=True
        )
    ]


def _window(tokenizer: Any, config: Any, wanted: int | None) -> int:
    """`wanted` may pass the trained length only where positions are computed, not looked up in a table."""
    config = config.get_text_config() if hasattr(config, "text_config") else config
    positions = getattr(config, "max_position_embeddings", None)
    if wanted:
        return min(wanted, positions) if positions and not hasattr(config, "rope_theta") else wanted
    return positions or getattr(config, "n_positions", None) or min(tokenizer.model_max_length, _NO_LIMIT)


# The revision is an argument so that a folder whose files changed is loaded afresh.
@lru_cache(maxsize=1)
def _tokenizer_and_config(name: str, revision: str) -> tuple[Any, Any]:
    from transformers import AutoConfig, AutoTokenizer

    folder = hub.model_folder(name, skip=hub.WEIGHTS)
    with _loading(name):
        config = AutoConfig.from_pretrained(folder, trust_remote_code=False)
        return AutoTokenizer.from_pretrained(folder, trust_remote_code=False), config


@lru_cache(maxsize=1)
def _weights(name: str, revision: str, precision: str) -> Any:
    from transformers import AutoModelForCausalLM, AutoModelForSeq2SeqLM

    _, config = _tokenizer_and_config(name, revision)
    kind = AutoModelForSeq2SeqLM if config.is_encoder_decoder else AutoModelForCausalLM
    with _loading(name):
        model, report = kind.from_pretrained(
            hub.model_folder(name), dtype=precision, trust_remote_code=False, output_loading_info=True
        )
        if report["missing_keys"]:
            raise ValueError("it lacks the weights that write text")
    return hardware.to_device(model).eval()


@contextmanager
def _loading(name: str) -> Iterator[None]:
    try:
        with hub.reading_weights(name):
            yield
    except (OSError, TypeError, ValueError) as error:
        reason = str(error).strip().partition("\n")[0][:160]
        raise BnqaError(
            f"{name} cannot be loaded as a chat model ({reason}). Give a causal or sequence-to-sequence "
            "transformers model, or serve this one behind an endpoint."
        ) from error
