"""Beam search over tokens: our own network for speed, and transformers as the reference."""

import shutil
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Protocol

from bnqa.models.hardware import device, memory, to_device
from bnqa.models.hub import converted, model_folder
from bnqa.models.networks import FORMAT, Search
from bnqa.models.translators.families import Family
from bnqa.models.translators.pieces import EOS, FAST_TOKENIZER, UNKNOWN

Tokens = list[str]

# Each step reads all the decoder's weights however few outputs are left, so batches should be large.
_BYTES_A_BATCH = 2**30
_MOST_ON_CPU = 16_000
_ROOM_ON_CUDA = 80_000


class Engine(Protocol):
    folder: Path  # holds the tokenizer's files
    workers: int  # how many searches to run at once
    room: int  # for so many tokens in a batch, counting each beam's and the source's own

    @property
    def vocabulary(self) -> Mapping[str, int]:
        """The tokens of the source side."""

    def search(
        self, sources: Sequence[Tokens], prefix: Tokens, limits: Sequence[int], search: Search
    ) -> list[list[Tokens]]:
        """Each source's hypotheses, the best first: what follows the prefix, up to EOS or past its limit."""


class Fast:
    def __init__(self, family: Family, model: str, precision: str) -> None:
        from bnqa.models.networks.seq2seq import Seq2Seq

        self.folder = converted(
            model, f"{family.name}-{precision}-{FORMAT}", lambda out: _convert(family, model, precision, out)
        )
        self._network = Seq2Seq.load(self.folder)
        self.workers = self._network.workers
        share = min(_BYTES_A_BATCH, memory() // (4 * self.workers))
        on_cpu = min(_MOST_ON_CPU, share // self._network.bytes_a_token)
        self.room = _ROOM_ON_CUDA if self._network.device.type == "cuda" else on_cpu
        self.vocabulary = _numbered(self._network.settings["source_tokens"])
        self._target_tokens = self._network.settings["target_tokens"]

    def search(
        self, sources: Sequence[Tokens], prefix: Tokens, limits: Sequence[int], search: Search
    ) -> list[list[Tokens]]:
        from bnqa.models.networks.search import beam_search

        forced = list(map(self._target_tokens.index, prefix))
        found = beam_search(self._network, _ids(self.vocabulary, sources), forced, limits, search)
        return [[[self._target_tokens[number] for number in ids] for ids in each] for each in found]


class Transformers:
    workers = 1

    def __init__(self, family: Family, model: str, precision: str) -> None:
        import torch

        self.folder = model_folder(model)
        self.room = _ROOM_ON_CUDA // 2 if device() == "cuda" else _MOST_ON_CPU // 4
        checkpoint = family.checkpoint(model)
        self.vocabulary = _numbered(checkpoint.source_tokens)
        self._target_tokens = checkpoint.target_tokens
        self._model = to_device(checkpoint.model.to(getattr(torch, precision)))

    def search(
        self, sources: Sequence[Tokens], prefix: Tokens, limits: Sequence[int], search: Search
    ) -> list[list[Tokens]]:
        import torch
        from transformers import GenerationConfig

        config, beams = self._model.config, search.beams
        rows = list(map(torch.tensor, _ids(self.vocabulary, sources)))
        ids = torch.nn.utils.rnn.pad_sequence(rows, True, config.pad_token_id).to(device())
        # Not the checkpoint's own settings, whose length limits and penalties the other engine would not see.
        self._model.generation_config = GenerationConfig(
            num_beams=beams,
            num_return_sequences=beams,
            early_stopping=beams > 1,
            max_new_tokens=len(prefix) + max(limits),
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


ENGINES: dict[str, Callable[[Family, str, str], Engine]] = {"fast": Fast, "transformers": Transformers}


def _numbered(tokens: Tokens) -> dict[str, int]:
    return {token: number for number, token in enumerate(tokens)}


def _ids(vocabulary: Mapping[str, int], sources: Sequence[Tokens]) -> list[list[int]]:
    return [[vocabulary.get(token, vocabulary[UNKNOWN]) for token in tokens] for tokens in sources]


def _convert(family: Family, model: str, precision: str, out: Path) -> None:
    from bnqa.models.networks.seq2seq_weights import save_seq2seq

    checkpoint = family.checkpoint(model)
    tokens = {"source_tokens": checkpoint.source_tokens, "target_tokens": checkpoint.target_tokens}
    save_seq2seq(checkpoint.model, out, precision, tokens)
    folder = model_folder(model)
    for name in {family.source_pieces, family.target_pieces, FAST_TOKENIZER}:
        if (folder / name).exists():
            shutil.copyfile(folder / name, out / name)
