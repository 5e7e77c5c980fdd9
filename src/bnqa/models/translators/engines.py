"""Beam search over tokens: CTranslate2 for speed, and transformers as the reference."""

import shutil
from collections.abc import Callable, Container
from pathlib import Path
from typing import Protocol

import orjson

from bnqa.errors import BnqaError
from bnqa.models.hardware import cores, device, has_cuda, load_cublas, loaded_apart, to_device
from bnqa.models.hub import converted, model_folder
from bnqa.models.translators.families import Family
from bnqa.models.translators.pieces import EOS, FAST_TOKENIZER, UNKNOWN

Tokens = list[str]

_LOADERS = {"t5": "T5Loader", "mt5": "MT5Loader", "m2m_100": "M2M100Loader", "mbart": "MBartLoader"}


class Engine(Protocol):
    folder: Path  # holds the tokenizer's files
    workers: int  # how many searches to run at once

    @property
    def vocabulary(self) -> Container[str]:
        """The tokens of the source side."""

    def search(self, sources: list[Tokens], prefix: Tokens, beams: int, limit: int) -> list[list[Tokens]]:
        """Each source's hypotheses, the best first: what follows the prefix, up to EOS or `limit` tokens."""


class CTranslate2:
    def __init__(self, family: Family, model: str, precision: str) -> None:
        import ctranslate2

        load_cublas()
        supported = ctranslate2.get_supported_compute_types(device())
        if precision not in supported:
            raise BnqaError(f"This {device()} cannot run {precision}. Set the precision to int8 or float32.")
        self.folder = converted(
            model, f"{family.name}-{precision}", lambda out: _convert(family, model, precision, out)
        )
        self.vocabulary = set(orjson.loads(min(self.folder.glob("s*_vocabulary.json")).read_bytes()))
        # Workers of one thread each, which share the weights, beat one worker with all the threads.
        self.workers = 1 if has_cuda() else cores()
        self._translator = loaded_apart(
            lambda: ctranslate2.Translator(
                str(self.folder),
                device(),
                compute_type=precision,
                inter_threads=self.workers,
                intra_threads=1,
            )
        )

    def search(self, sources: list[Tokens], prefix: Tokens, beams: int, limit: int) -> list[list[Tokens]]:
        results = self._translator.translate_batch(
            sources,
            [prefix] * len(sources) if prefix else None,
            beam_size=beams,
            num_hypotheses=beams,
            max_input_length=0,  # The default cuts the source without a word.
            max_decoding_length=len(prefix) + limit,
            min_decoding_length=len(prefix) + 1,
            return_end_token=True,
        )
        return [[tokens[len(prefix) :] for tokens in result.hypotheses] for result in results]


class Transformers:
    workers = 1

    def __init__(self, family: Family, model: str, precision: str) -> None:
        import torch

        self.folder = model_folder(model)
        checkpoint = family.checkpoint(model)
        self.vocabulary = {token: number for number, token in enumerate(checkpoint.source_tokens)}
        self._target_tokens = checkpoint.target_tokens
        self._model = to_device(checkpoint.model.to(getattr(torch, precision)))

    def search(self, sources: list[Tokens], prefix: Tokens, beams: int, limit: int) -> list[list[Tokens]]:
        import torch
        from transformers import GenerationConfig

        config = self._model.config
        unknown = self.vocabulary[UNKNOWN]
        rows = [torch.tensor([self.vocabulary.get(token, unknown) for token in tokens]) for tokens in sources]
        ids = torch.nn.utils.rnn.pad_sequence(rows, True, config.pad_token_id).to(device())
        # Not the checkpoint's own settings, whose length limits and penalties the other engine would not see.
        self._model.generation_config = GenerationConfig(
            num_beams=beams,
            num_return_sequences=beams,
            early_stopping=beams > 1,
            max_new_tokens=len(prefix) + limit,
            min_new_tokens=len(prefix) + 1,
            forced_bos_token_id=self._target_tokens.index(prefix[0]) if prefix else None,
            decoder_start_token_id=config.decoder_start_token_id,
            eos_token_id=config.eos_token_id,
            pad_token_id=config.pad_token_id,
        )
        outputs = self._model.generate(input_ids=ids, attention_mask=ids != config.pad_token_id)
        hypotheses = [self._spell(row[1 + len(prefix) :]) for row in outputs.tolist()]
        return [hypotheses[start : start + beams] for start in range(0, len(hypotheses), beams)]

    def _spell(self, ids: list[int]) -> Tokens:
        tokens = [self._target_tokens[number] for number in ids]
        return tokens[: tokens.index(EOS) + 1] if EOS in tokens else tokens


ENGINES: dict[str, Callable[[Family, str, str], Engine]] = {
    "ctranslate2": CTranslate2,
    "transformers": Transformers,
}


def _convert(family: Family, model: str, precision: str, out: Path) -> None:
    checkpoint = family.checkpoint(model)

    from ctranslate2.converters import transformers as loaders

    config = checkpoint.model.config
    spec = getattr(loaders, _LOADERS[config.model_type])().get_model_spec(
        checkpoint.model.requires_grad_(False)
    )
    spec.register_source_vocabulary(checkpoint.source_tokens)
    spec.register_target_vocabulary(checkpoint.target_tokens)
    spec.config.decoder_start_token = checkpoint.target_tokens[config.decoder_start_token_id]
    spec.config.bos_token = checkpoint.target_tokens[0]
    spec.validate()
    spec.optimize(quantization=precision)
    out.mkdir()
    spec.save(str(out))
    folder = model_folder(model)
    for name in {family.source_pieces, family.target_pieces, FAST_TOKENIZER}:
        if (folder / name).exists():
            shutil.copyfile(folder / name, out / name)
