"""Greedy decoding that gives the tokens of one `generate` call per prompt, for much less work."""

import inspect
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from os.path import commonprefix
from typing import Any

_PREFILL_TOKENS = 512  # Fed at a time, which bounds memory and skips most of the masked half of attention.
_BATCH_TOKENS = 2048
_GUESS_TOKENS = 12
_RECENT_REPLIES = 16
_MATCH_LENGTHS = (8, 4, 3, 2)


@dataclass(frozen=True)
class Stopping:
    end_tokens: set[int]
    max_tokens: int
    is_enough: Callable[[list[int]], bool]

    def has_ended(self, reply: list[int]) -> bool:
        return bool(reply) and (reply[-1] in self.end_tokens or self.is_enough(reply))

    def is_due(self, reply: list[int]) -> bool:
        return len(reply) >= self.max_tokens or self.has_ended(reply)


def decode(model: Any, prompts: Sequence[list[int]], stopping: Stopping) -> Iterator[tuple[int, list[int]]]:
    """Yield each prompt's place in `prompts` with the tokens of its reply, in any order."""
    if not _can_rewind(model):
        yield from _generate(model, prompts, stopping)
        return
    decoder = _RewindingDecoder(model, stopping)
    # In sorted order, each prefix that prompts share is computed exactly once.
    for place in sorted(range(len(prompts)), key=prompts.__getitem__):
        yield place, decoder.reply(prompts[place])


def _can_rewind(model: Any) -> bool:
    """Whether the model's state after a prefix is just the first part of its attention cache."""
    config = model.config.get_text_config()
    scaling = getattr(config, "rope_scaling", None) or {}
    return (
        not model.config.is_encoder_decoder
        and not model._is_stateful
        and model._supports_default_dynamic_cache()
        and "logits_to_keep" in inspect.signature(model.forward).parameters
        and scaling.get("rope_type", scaling.get("type")) not in ("dynamic", "longrope")
    )


class _RewindingDecoder:
    """Keeps one attention cache, and rewinds it to where the next prompt parts from the last.

    It also guesses how a reply goes on, from recent replies and from the prompt, and checks a whole guess in
    one pass. Only tokens that the model itself would choose are kept. Token sequences are held as strings,
    one character a token, so that searching them is the standard library's work.
    """

    def __init__(self, model: Any, stopping: Stopping) -> None:
        from transformers import DynamicCache

        _share_grouped_heads(model)
        self.model, self.stopping = model, stopping
        self.cache = DynamicCache()  # With no configuration, even sliding-window layers keep every token.
        self.cached = ""
        self.recent: deque[str] = deque(maxlen=_RECENT_REPLIES)

    def reply(self, tokens: list[int]) -> list[int]:
        text = "".join(map(chr, tokens))
        reply: list[int] = []
        while not self.stopping.is_due(reply):
            guess = self._guess(text)[: self.stopping.max_tokens - len(reply) - 1]
            for step, token in enumerate(self._choices(text, guess)):
                reply.append(token)
                text += chr(token)
                if guess[step : step + 1] != chr(token) or self.stopping.is_due(reply):
                    break
        self.recent.append(text[max(len(tokens) - _MATCH_LENGTHS[0], 0) :])
        return reply

    def _guess(self, text: str) -> str:
        """What followed the text's last tokens before. The longer the match, the bolder the guess."""
        for length in _MATCH_LENGTHS:
            ending = text[-length:]
            for source in (*reversed(self.recent), text):
                found = source.rfind(ending, 0, -1)
                if found >= 0:
                    return source[found + len(ending) :][: min(2 * length, _GUESS_TOKENS)]
        return ""

    def _choices(self, text: str, guess: str) -> list[int]:
        """The model's next token after the text, and after each token of the guess."""
        shared = len(commonprefix([self.cached, text[:-1]]))  # noqa: RUF071 (these are not paths)
        self.cache.crop(shared)
        while len(text) - shared > _PREFILL_TOKENS:
            self._feed(text[shared : shared + _PREFILL_TOKENS], 1)
            shared += _PREFILL_TOKENS
        self.cached = text + guess
        return self._feed(self.cached[shared:], len(guess) + 1)

    def _feed(self, text: str, last: int) -> list[int]:
        import torch

        with torch.inference_mode():
            tokens = torch.tensor([list(map(ord, text))], device=self.model.device)
            output = self.model(
                input_ids=tokens, past_key_values=self.cache, use_cache=True, logits_to_keep=last
            )
            return output.logits[0].argmax(-1).tolist()


def _share_grouped_heads(model: Any) -> None:
    """Under a mask, transformers copies the whole cache for each head of a group. A CPU needs no copy."""
    from torch.nn.functional import scaled_dot_product_attention
    from transformers import AttentionInterface, AttentionMaskInterface

    usual = AttentionInterface()["sdpa"]

    def attend(module: Any, query: Any, key: Any, value: Any, attention_mask: Any, **given: Any) -> Any:
        if attention_mask is None:
            return usual(module, query, key, value, attention_mask, **given)
        scale = given.get("scaling")
        mixed = scaled_dot_product_attention(query, key, value, attention_mask, scale=scale, enable_gqa=True)
        return mixed.transpose(1, 2).contiguous(), None

    if (
        model.device.type == "cpu"
        and model.config._attn_implementation == "sdpa"
        and model._supports_attention_backend
    ):
        AttentionInterface.register("grouped", attend)
        AttentionMaskInterface.register("grouped", AttentionMaskInterface()["sdpa"])
        model.set_attn_implementation("grouped")


def _generate(
    model: Any, prompts: Sequence[list[int]], stopping: Stopping
) -> Iterator[tuple[int, list[int]]]:
    """Encoder-decoders in batches of like length, and any other model one prompt at a time."""
    import torch
    from torch.nn.utils.rnn import pad_sequence
    from transformers import GenerationConfig

    given = model.generation_config
    padding = given.pad_token_id or 0
    greedy = GenerationConfig(  # Made afresh, to leave out a model's own sampling and penalties.
        max_new_tokens=stopping.max_tokens,
        eos_token_id=sorted(stopping.end_tokens) or None,
        pad_token_id=padding,
        decoder_start_token_id=given.decoder_start_token_id,
        forced_bos_token_id=given.forced_bos_token_id,
    )
    waiting = sorted(range(len(prompts)), key=lambda place: -len(prompts[place]))
    while waiting:
        longest = len(prompts[waiting[0]])
        size, start = (
            (max(_BATCH_TOKENS // longest, 1), 1) if model.config.is_encoder_decoder else (1, longest)
        )
        batch, waiting = waiting[:size], waiting[size:]
        rows = [torch.tensor(prompts[place], device=model.device) for place in batch]

        def are_due(written: Any, scores: Any, start: int = start) -> Any:
            return torch.tensor(
                [stopping.is_due(row) for row in written[:, start:].tolist()], device=model.device
            )

        with torch.inference_mode():
            written = model.generate(
                input_ids=pad_sequence(rows, batch_first=True, padding_value=padding),
                attention_mask=pad_sequence([torch.ones_like(row) for row in rows], batch_first=True),
                generation_config=greedy,
                use_model_defaults=False,
                stopping_criteria=[are_due],
            )
        for place, row in zip(batch, written[:, start:].tolist(), strict=True):
            yield place, next((row[:end] for end in range(1, len(row)) if stopping.is_due(row[:end])), row)
