"""Fine-tuning a sequence-to-sequence model on conversation turns, and answering with it.

Both are cached, and import an ML library only for work that is still to do.
"""

import hashlib
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import orjson

from bnqa.errors import BnqaError
from bnqa.files import cache_folder, code_digest, explained_writes, write_json
from bnqa.formats.plain import read_json
from bnqa.models import hardware, hub
from bnqa.models.cache import cached
from bnqa.models.chat.decoding import Stopping, decode
from bnqa.models.made_once import made_once
from bnqa.models.training.inputs import Example, Losses, Prompt, count_losses, distinct_texts, encode
from bnqa.models.training.loading import load, make_greedy
from bnqa.models.training.vocabulary import fit_vocabulary
from bnqa.params.baselines import TrainSpec

__all__ = ["Example", "Losses", "Prediction", "Prompt", "count_losses", "fine_tune", "predict", "read_record"]

_RECORD = "training.json"
_CODE = ("models/training", "text/languages.py")  # What decides the weights, besides settings and data.


class Prediction(NamedTuple):
    answer: str
    losses: Losses


def fine_tune(
    spec: TrainSpec, examples: Sequence[Example], validation: Sequence[Example], language: str, seed: int
) -> Path:
    """The trained model's folder in the cache. A run that was stopped carries on from its last checkpoint."""
    base = spec.resolved.model
    settings = spec.model_dump(include=set(TrainSpec.model_fields) - {"checkpoint_seconds"})
    settings |= spec.resolved._asdict() | {"model": _label(base), "revision": hub.revision(base)}
    settings |= {"language": language, "seed": seed, "device": hardware.device()}
    digest = hashlib.sha256(orjson.dumps([settings, code_digest(*_CODE), len(examples)]))
    for prompt, answer in (*examples, *validation):
        digest.update(orjson.dumps([prompt, answer]))
    folder = cache_folder() / "training" / digest.hexdigest()[:16]
    checkpoints = folder.with_suffix(".checkpoints")

    def make(draft: Path) -> None:
        model, tokenizer = prepare(spec, examples, language, seed)
        encoded, held_out = (
            encode(tokenizer, part, spec.max_tokens, spec.max_answer_tokens)
            for part in (examples, validation)
        )
        from bnqa.models.training.trainer import train

        with explained_writes(checkpoints):
            log = train(model, encoded, held_out, spec, seed, checkpoints)
        losses = count_losses([example.losses for example in encoded])
        model.save_pretrained(draft)
        tokenizer.save_pretrained(draft)
        write_json(draft / _RECORD, {"settings": settings, "inputs": losses, "log": log})

    made_once(folder, make)
    shutil.rmtree(checkpoints, ignore_errors=True)
    return folder


def prepare(spec: TrainSpec, examples: Sequence[Example], language: str, seed: int) -> tuple[Any, Any]:
    """The model and tokenizer as training starts."""
    import torch

    model, tokenizer = load(spec.resolved.model, language)
    positions = getattr(model.config, "max_position_embeddings", None)
    if positions and max(spec.max_tokens, spec.max_answer_tokens) > positions:
        raise BnqaError(
            f"{spec.model} takes {positions} tokens. Set `max_tokens` and `max_answer_tokens` no higher."
        )
    torch.manual_seed(seed)
    tokenizer = fit_vocabulary(model, tokenizer, distinct_texts(examples), spec.new_tokens, language)
    tokenizer.model_max_length = spec.max_tokens
    make_greedy(model, spec.max_answer_tokens)
    return model, tokenizer


def read_record(folder: Path) -> dict[str, Any]:
    """A trained model's `settings`, what its `inputs` lost, and its `log` of losses."""
    return read_json(folder / _RECORD)


def predict(folder: Path, prompts: Sequence[Prompt], spec: TrainSpec, language: str) -> list[Prediction]:
    """The trained model's greedy answer to each prompt."""

    def answer(missing: list[Prompt]) -> Iterator[dict[Prompt, Any]]:
        from bnqa.models.training.packed_t5 import can_pack, pack_encoder

        model, tokenizer = load(str(folder), language)
        if can_pack(hardware.to_device(model).eval()):
            pack_encoder(model)
        inputs = encode(
            tokenizer, [Example(prompt, "") for prompt in missing], spec.max_tokens, spec.max_answer_tokens
        )
        stopping = Stopping({tokenizer.eos_token_id}, spec.max_answer_tokens, is_enough=lambda _: False)
        sources = [item.source.tolist() for item in inputs]
        for at, tokens in decode(model, sources, stopping):
            text = tokenizer.decode(tokens, skip_special_tokens=True, clean_up_tokenization_spaces=False)
            losses = inputs[at].losses._replace(answer_was_cut=not stopping.has_ended(tokens))
            yield {missing[at]: [text.strip(), *losses]}

    code = code_digest(*_CODE, "models/chat/decoding.py")
    signature = {"answers": hub.revision(str(folder)), "language": language, "code": code}
    signature |= spec.model_dump(include={"max_tokens", "max_answer_tokens"})
    results = cached(signature, prompts, answer, "Answering")
    return [Prediction(text, Losses(*losses)) for text, *losses in results]


def _label(model: str) -> str:
    """A folder goes by its last name, so that no output holds a path of this machine."""
    folder = Path(model).expanduser()
    return folder.resolve().name if folder.is_dir() else model
