"""COMET and CometKiwi checkpoints, through unbabel-comet."""

import logging
import pickle
import warnings
from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

from bnqa.errors import BnqaError
from bnqa.models import hub
from bnqa.models.metrics.running import Row, cached_scores, in_batches, make_ready
from bnqa.params.load import read_yaml

_FIELDS = ("src", "mt", "ref")
_HEADS = ("estimator", "hidden2tag")  # The second is in models that also mark wrong words.
_MISSING_WEIGHTS = (
    "Found keys that are in the model state dict but not in the checkpoint.*(encoder|estimator)"
)


def comet_scores(
    model: str,
    sources: Sequence[str],
    translations: Sequence[str],
    references: Sequence[str] | None = None,
    precision: str = "auto",
) -> list[float]:
    """Segment scores on the library's scale: about 0 to 1, and not clamped."""
    columns = [sources, translations] if references is None else [sources, translations, references]
    return cached_scores("Comet", Comet, model, precision, list(zip(*columns, strict=True)))


class Comet:
    """The library's network without its Lightning loop, which sorts batches by the source alone."""

    def __init__(self, model: str, precision: str) -> None:
        self._name = model
        self.network = _load(model)
        heads = [part for name, part in self.network.named_children() if name in _HEADS]
        make_ready(self.network, self.network.encoder, heads, precision)
        kind = self.network.hparams.class_identifier
        self._embeds_each_text = kind == "regression_metric"
        # CometKiwi reads its texts joined in one window, and COMET each in its own.
        self._joined = self.network.hparams.get("input_segments")
        self.window = self.network.encoder.max_positions - (0 if self._joined else 2)
        tokenizer = self.network.encoder.tokenizer
        self._tokens = lru_cache(2**14)(lambda text: len(tokenizer(text, verbose=False)["input_ids"]))

    def length(self, row: Row) -> int:
        if self._joined:
            return sum(self._tokens(text) for field, text in _sample(row).items() if field in self._joined)
        return max(map(self._tokens, row))

    def score(self, lengths: Mapping[Row, int]) -> dict[Row, float]:
        if self.network.requires_references() and any("ref" not in _sample(row) for row in lengths):
            raise BnqaError(f"{self._name} needs references. Without them, use a CometKiwi model.")
        if self._embeds_each_text:
            return self._score_embeddings(list(lengths))
        return in_batches(lengths, self._predict)

    def _predict(self, rows: Sequence[Row]) -> list[float]:
        batch = self.network.prepare_for_inference([_sample(row) for row in rows])
        batch = self.network.transfer_batch_to_device(batch, self.network.device, 0)
        return self.network.predict_step(batch).scores.tolist()

    def _score_embeddings(self, rows: list[Row]) -> dict[Row, float]:
        """A source or reference is encoded once, however many systems translated it."""
        import torch

        embeddings = in_batches({text: self._tokens(text) for row in rows for text in row}, self._embed)
        columns = [torch.stack([embeddings[text] for text in texts]) for texts in zip(*rows, strict=True)]
        return dict(zip(rows, self.network.estimate(*columns).score.tolist(), strict=True))

    def _embed(self, texts: Sequence[str]) -> Any:
        batch = self.network.encoder.prepare_sample(list(texts)).to(self.network.device)
        return self.network.get_sentence_embedding(batch["input_ids"], batch["attention_mask"])


def _sample(row: Row) -> dict[str, str]:
    return dict(zip(_FIELDS, row, strict=False))


def _load(model: str) -> Any:
    """As `comet.load_from_checkpoint`, but with the encoder's files pinned and no weight left random."""
    folder = hub.model_folder(model)
    checkpoint, settings = folder / "checkpoints" / "model.ckpt", folder / "hparams.yaml"
    if not (checkpoint.is_file() and settings.is_file()):
        raise BnqaError(
            f"{model} is not a COMET model. Give a hub id or a folder that holds hparams.yaml "
            "and checkpoints/model.ckpt."
        )
    hparams = read_yaml(settings)
    classes = _model_classes()
    if not isinstance(hparams, dict) or hparams.get("class_identifier") not in classes:
        raise BnqaError(f"{settings}: class_identifier must be one of {', '.join(classes)}.")
    overrides = {
        "pretrained_model": str(_encoder_folder(model, folder, str(hparams.get("pretrained_model"))))
    }
    if hparams.get("layer_transformation") == "sparsemax_patch":  # CometKiwi's word for softmax.
        overrides["layer_transformation"] = "softmax"

    from transformers.modeling_utils import no_init_weights

    # Drawing random weights, only to overwrite them, takes longer than reading the checkpoint.
    with no_init_weights(), warnings.catch_warnings(action="ignore"):
        warnings.filterwarnings("error", _MISSING_WEIGHTS)
        try:
            return classes[hparams["class_identifier"]].load_from_checkpoint(
                checkpoint, map_location="cpu", strict=False, load_pretrained_weights=False, **overrides
            )
        except (UserWarning, RuntimeError, OSError, EOFError, pickle.UnpicklingError) as error:
            raise BnqaError(
                f"{checkpoint}: damaged, or not made for the encoder in hparams.yaml "
                f"({' '.join(str(error).split())[:160]}). Get the model again."
            ) from error


def _model_classes() -> dict[str, Any]:
    """The library's classes of scoring model, imported without its change to the process's logging."""
    root = logging.getLogger()
    level, handlers = root.level, root.handlers[:]
    with warnings.catch_warnings(action="ignore"):
        from comet.models import str2model
    root.setLevel(level)
    root.handlers = handlers
    logging.getLogger("comet").setLevel(logging.WARNING)
    logging.getLogger("pytorch_lightning").setLevel(logging.WARNING)
    return {name: kind for name, kind in str2model.items() if name != "ranking_metric"}


def _encoder_folder(model: str, folder: Path, encoder: str) -> Path:
    """A checkpoint has no tokenizer. That is the encoder's: in a subfolder of its name, or on the hub."""
    if (folder / encoder).is_dir():
        return folder / encoder
    try:
        return hub.model_folder(encoder, skip=hub.WEIGHTS)
    except BnqaError as error:
        raise BnqaError(
            f"{model} needs the tokenizer and config.json of {encoder}. {error} "
            f"Or put those files in {folder / encoder}."
        ) from error
