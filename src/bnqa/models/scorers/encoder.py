"""LaBSE on the fast engine, giving a vector for each token as well as one for the sentence."""

import random
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from bnqa.errors import BnqaError
from bnqa.formats.plain import read_json
from bnqa.models import hub
from bnqa.models.cluster import spread_precision
from bnqa.models.networks import FORMAT
from bnqa.models.probe import probe_pairs
from bnqa.models.tokenizing import plain_tokenizer
from bnqa.text.sentences import split_long

# Pinned, because the shipped head fits these weights and no others.
LABSE = "sentence-transformers/LaBSE@836121a0533e5664b21c7aacc5d22951f2b8b25b"

Pair = tuple[str, str]
Floats = NDArray[np.float32]

_CHARACTERS_A_CHUNK = 200_000  # About 200 MB of token states.
_FILES = ("tokenizer.json", "sentence_bert_config.json", "1_Pooling/config.json", "2_Dense/model.safetensors")
_BERTS = ("bert", "roberta", "xlm-roberta", "camembert")


@dataclass(frozen=True)
class Encoded:
    """One text. Its tokens leave out [CLS] and [SEP], and have no states unless those were asked for."""

    tokens: list[str]
    states: Floats
    sentence: Floats


def encoder_signature(model: str, precision: str) -> dict[str, str]:
    return {
        "model": hub.short_name(model),
        "revision": hub.revision(model)[:12],
        "precision": spread_precision(precision),
    }


def encode_pairs(
    model: str, precision: str, pairs: Iterable[Pair], with_tokens: bool = True
) -> Iterator[dict[Pair, tuple[Encoded, Encoded]]]:
    """Both sides of each pair, in chunks that fit in memory."""
    encoder = load_encoder(model, precision)
    for chunk in _chunks(pairs):
        encoded = encoder.encode((text for pair in chunk for text in pair), with_tokens)
        yield {pair: (encoded[pair[0]], encoded[pair[1]]) for pair in chunk}


def unit(vectors: Floats) -> Floats:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), np.float32(1e-6))


class Encoder:
    def __init__(self, model: str, precision: str) -> None:
        from safetensors.numpy import load_file

        from bnqa.models.networks.bert import Bert

        folder = hub.model_folder(model)
        if difference := _unlike_labse(folder):
            raise BnqaError(f"{model} {difference}. Give a sentence-transformers model laid out as LaBSE is.")
        positions = read_json(folder / "config.json")["max_position_embeddings"]
        self._window = read_json(folder / "sentence_bert_config.json").get("max_seq_length") or positions
        self._dense = load_file(folder / "2_Dense/model.safetensors")
        self._tokenizer = plain_tokenizer(folder / "tokenizer.json")
        self._network = Bert.load(
            hub.converted(model, f"encoder-{precision}-{FORMAT}", partial(self._convert, folder, precision))
        )

    def encode(self, texts: Iterable[str], with_tokens: bool = True) -> dict[str, Encoded]:
        """Each distinct text. One that is longer than the window is read in pieces, never cut."""
        windows = {text: self._windows(text) for text in dict.fromkeys(texts)}
        sequences = dict.fromkeys(tuple(ids) for pieces in windows.values() for ids, _ in pieces)
        states = self._network.each(partial(self._forward, with_tokens=with_tokens), sequences)
        return {text: _joined(pieces, states) for text, pieces in windows.items()}

    def _convert(self, folder: Path, precision: str, out: Path) -> None:
        from transformers import AutoModel

        from bnqa.models.networks.bert import save_bert

        examples = [ids for pair in probe_pairs() for text in pair for ids, _ in self._windows(text)]
        # Tokens drawn from the whole vocabulary stand in for the languages that those lack.
        chance, vocabulary = random.Random(0), range(self._tokenizer.get_vocab_size())
        examples += [
            [ids[0], *chance.choices(vocabulary, k=len(ids)), ids[-1]][: self._window] for ids in examples
        ]
        network, report = AutoModel.from_pretrained(folder, output_loading_info=True)
        # transformers fills them with noise. Its pooler is not used.
        if missing := [name for name in report["missing_keys"] if not name.startswith("pooler.")]:
            raise BnqaError(f"{folder} lacks weights, such as {missing[0]}. Get it again.")
        save_bert(network, examples, out, precision, {})

    def _windows(self, text: str) -> list[tuple[list[int], list[str]]]:
        encodings = [self._tokenizer.encode(text)]
        if len(encodings[0]) > self._window:
            pieces = split_long(text, lambda piece: len(self._tokenizer.encode(piece)) <= self._window)
            encodings = [self._tokenizer.encode(piece) for piece in pieces]
        return [(encoding.ids, encoding.tokens) for encoding in encodings]

    def _forward(self, batch: Sequence[tuple[int, ...]], with_tokens: bool) -> list[tuple[Floats, Floats]]:
        """Each sequence's last states, and its sentence vector."""
        (last,) = deque(self._network.layers(batch, first_only=not with_tokens), maxlen=1)
        states = [
            each.numpy() for each in last.float().cpu().split(list(map(len, batch)) if with_tokens else 1)
        ]
        weight, bias = self._dense["linear.weight"], self._dense["linear.bias"]
        return [(each, unit(np.tanh(np.einsum("ij,j", weight, each[0]) + bias))) for each in states]


def load_encoder(model: str, precision: str) -> Encoder:
    return _loaded(model, hub.revision(model), spread_precision(precision))


@lru_cache(maxsize=1)
def _loaded(model: str, revision: str, precision: str) -> Encoder:
    return Encoder(model, precision)


def _unlike_labse(folder: Path) -> str:
    """What keeps a model from being run as LaBSE is, or nothing."""
    for name in _FILES:
        if not (folder / name).is_file():
            return f"has no {name}"
    if (kind := read_json(folder / "config.json").get("model_type")) not in _BERTS:
        return f"is a model of type {kind}"
    pooling = read_json(folder / "1_Pooling/config.json")
    if not (pooling.get("pooling_mode_cls_token") or pooling.get("pooling_mode") == "cls"):
        return "does not take a sentence's vector from its first token"
    return ""


def _joined(
    pieces: list[tuple[list[int], list[str]]], outputs: dict[tuple[int, ...], tuple[Floats, Floats]]
) -> Encoded:
    return Encoded(
        tokens=[token for _, tokens in pieces for token in tokens[1:-1]],
        states=np.concatenate([outputs[tuple(ids)][0][1:-1] for ids, _ in pieces]),
        sentence=unit(np.sum([len(ids) * outputs[tuple(ids)][1] for ids, _ in pieces], axis=0)),
    )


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
