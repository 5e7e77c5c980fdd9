"""Our training against a stock fp32 Seq2SeqTrainer with unsorted batches: python training_speed.py [STEPS]

Both fine-tune flan-t5-small on the same real turns in the same order, each in a process of its own.
"""

import multiprocessing
import sys
import tempfile
import time
from pathlib import Path

import torch
import transformers
from english_turns import english_conversations

from bnqa.conversations.baselines.inputs import turn_examples
from bnqa.models.training import prepare
from bnqa.models.training.batches import plan_epoch
from bnqa.models.training.inputs import encode
from bnqa.models.training.loading import load
from bnqa.models.training.trainer import train
from bnqa.params.baselines import TrainSpec

SPEC = TrainSpec(model="flan-t5-small", epochs=1, batch_size=8)
HELD_OUT = 24
TURNS = [list(turn_examples([story], "en").values())[-1] for story in english_conversations()]


class InOrder(transformers.Seq2SeqTrainer):
    """Stock, but for taking the shuffled order that it is given."""

    def _get_train_sampler(self, train_dataset=None):
        return torch.utils.data.SequentialSampler(self.train_dataset)


def as_row(example):
    return {"input_ids": example.source.tolist(), "labels": example.target.tolist()}


def stock(model, tokenizer, examples, folder):
    batches = plan_epoch([0] * len(examples), SPEC.batch_size, (1, 0), by_length=False)
    arguments = transformers.Seq2SeqTrainingArguments(
        folder,
        num_train_epochs=1,
        per_device_train_batch_size=SPEC.batch_size,
        learning_rate=SPEC.learning_rate,
        optim="adafactor",
        dataloader_pin_memory=torch.cuda.is_available(),
        save_strategy="no",
        report_to="none",
        disable_tqdm=True,
    )
    rows = [as_row(examples[at]) for batch in batches for at in batch]
    trainer = InOrder(model, arguments, transformers.DataCollatorForSeq2Seq(tokenizer, model), rows)
    trainer.remove_callback(transformers.PrinterCallback)
    return trainer.train().training_loss


def ours(model, tokenizer, examples, folder):
    log = train(model, examples, [], SPEC, 1, Path(folder))
    return sum(entry["loss"] for entry in log) / len(log)


def held_out_loss(model, examples):
    """By the model's own forward pass, for both."""
    rows = [
        {name: torch.tensor([ids], device=model.device) for name, ids in as_row(item).items()}
        for item in examples
    ]
    with torch.no_grad():
        total = sum(float(model.eval()(**row).loss) * row["labels"].numel() for row in rows)
    return total / sum(row["labels"].numel() for row in rows)


def split(tokenizer, steps):
    encoded = encode(tokenizer, TURNS, SPEC.max_tokens, SPEC.max_answer_tokens)
    return encoded[:HELD_OUT], encoded[HELD_OUT:][: steps * SPEC.batch_size]


def save_start(start, steps):
    model, tokenizer = prepare(SPEC, TURNS, "en", 1)
    model.save_pretrained(start)
    tokenizer.save_pretrained(start)
    held_out, examples = split(tokenizer, steps)
    tokens = sum(len(example.source) for example in examples) / len(examples)
    print(
        f"{len(examples)} turns of {tokens:.0f} tokens; held-out loss {held_out_loss(model, held_out):.3f}",
        flush=True,
    )


def measure(method, start, steps):
    if method is ours:  # Our loader also sets malloc, which the stock run must not get.
        model, tokenizer = load(start, "en")
    else:
        model = transformers.AutoModelForSeq2SeqLM.from_pretrained(start)
        tokenizer = transformers.AutoTokenizer.from_pretrained(start)
    held_out, examples = split(tokenizer, steps)
    with tempfile.TemporaryDirectory() as folder:
        wall, cpu = time.perf_counter(), time.process_time()
        loss = method(model, tokenizer, examples, folder)
        wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    print(
        f"{method.__name__:5}  {len(examples) / wall:.2f} examples a second,",
        f"{len(examples) / cpu:.2f} a CPU second;",
        f"training loss {loss:.3f}, held-out loss {held_out_loss(model, held_out):.3f}",
        flush=True,
    )
    return wall, cpu


if __name__ == "__main__":
    steps = int(sys.argv[1]) if sys.argv[1:] else 6
    with (
        tempfile.TemporaryDirectory() as start,
        multiprocessing.get_context("fork").Pool(1, maxtasksperchild=1) as pool,
    ):
        pool.apply(save_start, (start, steps))
        theirs, mine = (pool.apply(measure, (method, start, steps)) for method in (stock, ours))
    print(f"ours is {theirs[0] / mine[0]:.2f} times as fast, and {theirs[1] / mine[1]:.2f} by CPU time")
