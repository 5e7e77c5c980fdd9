"""Text embeddings for dense retrieval, with sentence-transformers."""

from base64 import b64decode, b64encode
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from bnqa.errors import BnqaError
from bnqa.models.cache import cached
from bnqa.models.hardware import resolve_precision, to_device
from bnqa.models.hub import model_folder, revision
from bnqa.params.benchmark import Dense

Role = Literal["query", "document"]  # Some models put another prompt before each.
_TEXTS_A_COMMIT = 128


def embed(settings: Dense, texts: Sequence[str], role: Role) -> NDArray[np.float32]:
    """A unit vector for each text, of its first `max_tokens` tokens."""

    def compute(missing: list[str]) -> Iterator[dict[str, str]]:
        model = _load(settings.model, revision(settings.model), _precision(settings), settings.max_tokens)
        encode = model.encode_query if role == "query" else model.encode_document
        missing = sorted(missing, key=len)
        for start in range(0, len(missing), _TEXTS_A_COMMIT):
            batch = missing[start : start + _TEXTS_A_COMMIT]
            vectors = encode(batch, batch_size=16, normalize_embeddings=True, show_progress_bar=False)
            yield {
                text: b64encode(vector.astype("<f2").tobytes()).decode()
                for text, vector in zip(batch, vectors, strict=True)
            }

    signature = {"embedding": embedding_signature(settings), "role": role}
    packed = cached(signature, texts, compute, "Embedding")
    return np.array([np.frombuffer(b64decode(vector), "<f2") for vector in packed], dtype=np.float32)


def embedding_signature(settings: Dense) -> str:
    name, precision = settings.model.rstrip("/").rpartition("/")[2], _precision(settings)
    return f"{name}|revision:{revision(settings.model)[:12]}|{precision}|tokens:{settings.max_tokens}"


def _precision(settings: Dense) -> str:
    return resolve_precision(settings.precision, on_cpu="float32")


@lru_cache(maxsize=1)
def _load(name: str, revision: str, precision: str, max_tokens: int) -> Any:
    import torch
    from sentence_transformers import SentenceTransformer

    folder = str(model_folder(name))
    try:
        model = SentenceTransformer(folder, device="cpu")
    except (OSError, ValueError) as error:
        raise BnqaError(f"{name} is not a sentence-transformers model ({error}). Name another.") from error
    model.max_seq_length = min(max_tokens, model.max_seq_length or max_tokens)
    return to_device(model.to(getattr(torch, precision)))
