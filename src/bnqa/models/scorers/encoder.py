"""LaBSE on CTranslate2, giving a vector for each token as well as one for the sentence."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from bnqa.errors import BnqaError
from bnqa.formats.plain import read_json
from bnqa.models import hardware, hub
from bnqa.text.sentences import split_long

# Pinned, because the shipped head fits these weights and no others.
LABSE = "sentence-transformers/LaBSE@836121a0533e5664b21c7aacc5d22951f2b8b25b"

Pair = tuple[str, str]
Floats = NDArray[np.float32]

_TOKENS_A_BATCH = {"cpu": 768, "cuda": 16384}
_CHARACTERS_A_CHUNK = 200_000  # About 200 MB of token states.


@dataclass(frozen=True)
class Encoded:
    """One text. Its tokens leave out [CLS] and [SEP]."""

    tokens: list[str]
    states: Floats
    sentence: Floats


def encoder_name(model: str) -> str:
    return Path(model.partition("@")[0]).name


def encoder_signature(model: str, precision: str) -> dict[str, str]:
    return {
        "model": encoder_name(model),
        "revision": hub.revision(model)[:12],
        "precision": hardware.resolve_precision(precision),
    }


def encode_pairs(
    model: str, precision: str, pairs: Iterable[Pair]
) -> Iterator[dict[Pair, tuple[Encoded, Encoded]]]:
    """Both sides of each pair, in chunks that fit in memory."""
    encoder = load_encoder(model, precision)
    for chunk in _chunks(pairs):
        encoded = encoder.encode(text for pair in chunk for text in pair)
        yield {pair: (encoded[pair[0]], encoded[pair[1]]) for pair in chunk}


def unit(vectors: Floats) -> Floats:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), np.float32(1e-6))


class Encoder:
    def __init__(self, model: str, precision: str) -> None:
        import ctranslate2
        from safetensors.numpy import load_file
        from tokenizers import Tokenizer

        folder = hub.model_folder(model)
        for name in ("tokenizer.json", "sentence_bert_config.json", "2_Dense/model.safetensors"):
            if not (folder / name).is_file():
                raise BnqaError(
                    f"{model} has no {name}. Give a sentence-transformers model laid out as LaBSE is."
                )
        hardware.load_cublas()
        self._device = hardware.device()
        if precision not in ctranslate2.get_supported_compute_types(self._device):
            raise BnqaError(f"This machine cannot run {model} in {precision}. Set the precision to auto.")
        positions = read_json(folder / "config.json")["max_position_embeddings"]
        self._window = read_json(folder / "sentence_bert_config.json").get("max_seq_length") or positions
        self._dense = load_file(folder / "2_Dense/model.safetensors")
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_truncation()
        self._tokenizer.no_padding()
        self._tokenizer.encode_special_tokens = True  # "[SEP]" in a user's text is text.

        def convert(target: Path) -> None:
            converter = ctranslate2.converters.TransformersConverter(str(folder))
            converter.convert(str(target), quantization=precision)

        # Several workers of one thread beat one worker of several.
        self._workers = hardware.cores() if self._device == "cpu" else 1
        folder = hub.converted(model, f"encoder-{precision}", convert)
        self._network = hardware.loaded_apart(
            lambda: ctranslate2.Encoder(
                str(folder),
                device=self._device,
                compute_type=precision,
                inter_threads=self._workers,
                intra_threads=1,
            )
        )

    def encode(self, texts: Iterable[str]) -> dict[str, Encoded]:
        """Each distinct text. One that is longer than the window is read in pieces, never cut."""
        windows = {text: self._windows(text) for text in dict.fromkeys(texts)}
        batches = self._batches(tuple(ids) for pieces in windows.values() for ids, _ in pieces)
        states: dict[tuple[int, ...], Floats] = {}
        pool = ThreadPoolExecutor(self._workers)
        try:
            for batch, outputs in zip(batches, pool.map(self._forward, batches), strict=True):
                states.update(zip(batch, outputs, strict=True))
        finally:
            pool.shutdown(cancel_futures=True)  # So that Ctrl-C need not wait for the queue.
        return {text: self._joined(pieces, states) for text, pieces in windows.items()}

    def _windows(self, text: str) -> list[tuple[list[int], list[str]]]:
        encodings = [self._tokenizer.encode(text)]
        if len(encodings[0]) > self._window:
            pieces = split_long(text, lambda piece: len(self._tokenizer.encode(piece)) <= self._window)
            encodings = [self._tokenizer.encode(piece) for piece in pieces]
        return [(encoding.ids, encoding.tokens) for encoding in encodings]

    def _batches(self, sequences: Iterable[tuple[int, ...]]) -> list[list[tuple[int, ...]]]:
        """Only sequences of one length share a batch.

        Padding changes the order of sums, which int8 rounding amplifies until a score depends on its
        batch mates. Without it they are equal to the bit, and no time goes to padding either.
        """
        by_length = defaultdict(list)
        for ids in dict.fromkeys(sequences):
            by_length[len(ids)].append(ids)
        batches = []
        for length, group in sorted(by_length.items(), reverse=True):
            size = max(1, _TOKENS_A_BATCH[self._device] // length)
            batches += [group[start : start + size] for start in range(0, len(group), size)]
        return batches

    def _forward(self, batch: Sequence[tuple[int, ...]]) -> Floats:
        from ctranslate2 import DataType, Device

        states = self._network.forward_batch([list(ids) for ids in batch]).last_hidden_state
        return np.array(states.to(DataType.float32).to_device(Device.cpu))

    def _joined(
        self, pieces: list[tuple[list[int], list[str]]], states: dict[tuple[int, ...], Floats]
    ) -> Encoded:
        outputs = [states[tuple(ids)] for ids, _ in pieces]
        weight, bias = self._dense["linear.weight"], self._dense["linear.bias"]
        sentences = [len(output) * unit(np.tanh(weight @ output[0] + bias)) for output in outputs]
        return Encoded(
            tokens=[token for _, tokens in pieces for token in tokens[1:-1]],
            states=np.concatenate([output[1:-1] for output in outputs]),
            sentence=unit(np.sum(sentences, axis=0)),
        )


@lru_cache(maxsize=1)
def load_encoder(model: str, precision: str) -> Encoder:
    return Encoder(model, hardware.resolve_precision(precision))


def _chunks(pairs: Iterable[Pair]) -> Iterator[list[Pair]]:
    """Like lengths go together, to fill the batches, and so do all translations of one source."""
    chunk: list[Pair] = []
    size = 0
    for pair in sorted(set(pairs), key=lambda pair: (len(pair[0]), pair)):
        chunk.append(pair)
        size += len(pair[0]) + len(pair[1]) + 16
        if size >= _CHARACTERS_A_CHUNK:
            yield chunk
            chunk, size = [], 0
    if chunk:
        yield chunk
