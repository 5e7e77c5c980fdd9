"""One run of Seq2SeqTrainer, which carries on from the last whole checkpoint in its folder."""

import math
import shutil
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from torch.nn.utils.rnn import pad_sequence
from transformers import PrinterCallback, Seq2SeqTrainer, Seq2SeqTrainingArguments, TrainerCallback

from bnqa.errors import BnqaError
from bnqa.models.hardware import cuda_runs, has_cuda, to_device
from bnqa.models.training.batches import chunks, plan_epoch
from bnqa.models.training.inputs import Encoded
from bnqa.models.training.packed_t5 import IGNORED, can_pack, packed_loss
from bnqa.params.baselines import TrainSpec
from bnqa.progress import note, progress

_OPTIMIZERS = {"adafactor": "adafactor", "adamw": "adamw_torch_fused"}
_WHOLE = "whole"  # A file that marks a checkpoint whose writing was not cut short.

Batch = Sequence[Encoded]


def train(
    model: Any,
    examples: Sequence[Encoded],
    validation: Sequence[Encoded],
    spec: TrainSpec,
    seed: int,
    folder: Path,
) -> list[dict[str, float]]:
    """Train the model in place. Gives the `loss` of each `step`, and the `validation` loss of each epoch."""
    size = spec.resolved.batch_size
    lengths = [len(example.source) for example in examples]
    is_padded = not can_pack(to_device(model))
    epochs = [plan_epoch(lengths, size, (seed, epoch), is_padded) for epoch in range(spec.epochs)]
    batches = [[examples[at] for at in batch] for epoch in epochs for batch in epoch][: spec.max_steps]
    by_length = sorted(range(len(validation)), key=lambda at: len(validation[at].source))
    held_out = [[validation[at] for at in batch] for batch in chunks(by_length, size)]

    has_bfloat16 = has_cuda() and cuda_runs("bfloat16")
    if spec.precision == "bfloat16" and has_cuda() and not has_bfloat16:
        raise BnqaError("This GPU has no bfloat16. Set the model's `precision` to auto.")
    arguments = Seq2SeqTrainingArguments(
        output_dir=str(folder),
        num_train_epochs=1,  # The data set's items are the batches of all epochs.
        per_device_train_batch_size=1,
        learning_rate=spec.learning_rate,
        optim=_OPTIMIZERS[spec.resolved.optimizer],
        bf16=spec.precision == "bfloat16" or (spec.precision == "auto" and has_bfloat16),
        use_cpu=not has_cuda(),
        dataloader_pin_memory=has_cuda(),
        seed=seed,
        remove_unused_columns=False,
        save_strategy="no",
        logging_steps=1,
        logging_nan_inf_filter=False,
        report_to="none",
        disable_tqdm=True,
    )
    arguments._n_gpu = min(arguments.n_gpu, 1)  # More would multiply the batch size.
    trainer = _Trainer(
        model, arguments, data_collator=lambda one: _collate(one[0], model), train_dataset=batches
    )
    trainer.remove_callback(PrinterCallback)
    trainer.add_callback(_Watcher(trainer, held_out, len(epochs[0]), spec.checkpoint_seconds))
    try:
        trainer.train(resume_from_checkpoint=_last_checkpoint(folder))
    except torch.OutOfMemoryError as error:
        raise BnqaError(f"{spec.model} ran out of memory. Lower its `batch_size` or `max_tokens`.") from error
    return [
        {"step": entry["step"], name: entry[name]}
        for entry in trainer.state.log_history
        for name in ("loss", "validation")
        if name in entry
    ]


class _Trainer(Seq2SeqTrainer):
    def _get_train_sampler(self, train_dataset: Any = None) -> Any:
        return torch.utils.data.SequentialSampler(self.train_dataset)

    def compute_loss(self, model: Any, inputs: dict[str, Any], num_items_in_batch: Any = None) -> Any:
        # The same masks after a resume.
        torch.manual_seed(self.args.seed * 1_000_003 + self.state.global_step)
        return packed_loss(model, **inputs) if can_pack(model) else model(**inputs, use_cache=False).loss

    def validation_loss(self, batches: Sequence[Batch]) -> float:
        self.model.eval()
        sizes = [sum(len(example.target) for example in batch) for batch in batches]
        with torch.no_grad(), self.accelerator.autocast():
            inputs = (self._prepare_inputs(_collate(batch, self.model)) for batch in batches)
            losses = [float(self.compute_loss(self.model, batch)) for batch in inputs]
        return round(sum(loss * size for loss, size in zip(losses, sizes, strict=True)) / sum(sizes), 4)


class _Watcher(TrainerCallback):
    """Shows progress, validates after each epoch, and asks for checkpoints by the clock."""

    def __init__(
        self, trainer: _Trainer, validation: Sequence[Batch], steps_an_epoch: int, seconds: float
    ) -> None:
        self.trainer, self.validation = trainer, validation
        self.steps_an_epoch, self.seconds = steps_an_epoch, seconds

    def on_train_begin(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        self.saved_at = time.monotonic()
        self.bar = progress(None, "Training", state.max_steps - state.global_step)

    def on_step_end(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        self.bar.update()
        is_last = state.global_step == state.max_steps
        if self.validation and (is_last or state.global_step % self.steps_an_epoch == 0):
            loss = self.trainer.validation_loss(self.validation)
            state.log_history.append({"step": state.global_step, "validation": loss})
        control.should_save = not is_last and time.monotonic() - self.saved_at >= self.seconds

    def on_log(self, args: Any, state: Any, control: Any, logs: dict[str, float], **_: Any) -> None:
        if not math.isfinite(logs.get("loss", 0)):
            raise BnqaError(
                f"The loss is {logs['loss']} at step {state.global_step}. "
                "Lower the model's `learning_rate`, or set its `precision` to float32."
            )

    def on_save(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        newest = Path(args.output_dir) / f"checkpoint-{state.global_step}"
        (newest / _WHOLE).touch()
        for older in set(newest.parent.glob("checkpoint-*")) - {newest}:
            shutil.rmtree(older)
        self.saved_at = time.monotonic()

    def on_train_end(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        self.bar.close()


def _last_checkpoint(folder: Path) -> str | None:
    steps = [int(mark.parent.name.partition("-")[2]) for mark in folder.glob(f"checkpoint-*/{_WHOLE}")]
    if not steps:
        return None
    note(f"Resuming training after step {max(steps)}.")
    return str(folder / f"checkpoint-{max(steps)}")


def _collate(batch: Batch, model: Any) -> dict[str, Any]:
    sources = [torch.from_numpy(example.source).long() for example in batch]
    targets = [torch.from_numpy(example.target).long() for example in batch]
    return {
        "input_ids": pad_sequence(sources, batch_first=True, padding_value=model.config.pad_token_id),
        "attention_mask": pad_sequence([torch.ones_like(source) for source in sources], batch_first=True),
        "labels": pad_sequence(targets, batch_first=True, padding_value=IGNORED),
    }
