"""Parameters for conversational QA baselines."""

from typing import Literal, NamedTuple, Self

from pydantic import Field, model_validator

from bnqa.params.base import Name, Section
from bnqa.params.chat import ChatSpec

Arm = Literal["filtered", "unfiltered", "random"]
Optimizer = Literal["adafactor", "adamw"]
RulesName = Literal["bnqa", "coqa", "bcoqa"]


class Preset(NamedTuple):
    model: str
    optimizer: Optimizer = "adafactor"
    batch_size: int = 8


# The BCoQA paper gives its batch sizes only as 4 to 8, by the size of the model.
PRESETS = {
    "banglat5": Preset("csebuetnlp/banglat5"),
    "banglat5-small": Preset("csebuetnlp/banglat5_small"),
    "mt5-base": Preset("google/mt5-base", batch_size=4),
    "mbart-50": Preset("facebook/mbart-large-50", "adamw", batch_size=4),
    "flan-t5-small": Preset("google/flan-t5-small"),
    "t5-small": Preset("google-t5/t5-small"),
}
HEURISTICS = ("majority", "word_overlap")


class TrainSpec(Section):
    model: str = Field("banglat5", min_length=1)
    """banglat5, banglat5-small, mt5-base, mbart-50, flan-t5-small, t5-small, or any hub id or folder."""
    epochs: int = Field(2, ge=1)
    max_steps: int | None = Field(None, ge=1)
    """Stop after this many batches, if the epochs have more."""
    learning_rate: float = Field(4e-5, gt=0, le=1)
    optimizer: Optimizer | None = None
    """adafactor or adamw. null is adamw for mbart-50, and adafactor for the rest."""
    batch_size: int | None = Field(None, ge=1)
    """null is 4 for mt5-base and mbart-50, and 8 for the rest."""
    max_tokens: int = Field(1024, ge=16)
    """A longer input loses old turns, then the end of its passage."""
    max_answer_tokens: int = Field(128, ge=4)
    new_tokens: int = Field(0, ge=0)
    """Learn up to this many word pieces from the training split, for a tokenizer that lacks the script."""
    precision: Literal["auto", "float32", "bfloat16"] = "auto"
    """auto is bfloat16 on a GPU that has it, and otherwise float32."""
    checkpoint_seconds: float = Field(600, ge=0)
    """The most work that a kill can lose."""

    @property
    def resolved(self) -> Preset:
        preset = PRESETS.get(self.model.lower(), Preset(self.model))
        return Preset(preset.model, self.optimizer or preset.optimizer, self.batch_size or preset.batch_size)


class Experiment(TrainSpec):
    arms: list[Arm] = Field(["filtered"], min_length=1)
    """What to train on: filtered, unfiltered, and random (as many unfiltered turns as the filter kept)."""
    seeds: int = Field(1, ge=1)
    """Train each arm this many times, from `seed` upwards."""
    validation_turns: int = Field(500, ge=0)
    """The most validation turns on which the loss is measured after each epoch."""


class GivenAnswers(Section):
    path: str
    """A predictions file for the test split."""
    only_answered: bool = False
    """Leave out conversations with no answer at all, as when people were given a few."""


class Baselines(Section):
    models: dict[Name, Experiment] = {}
    """Models to fine-tune, as KEY: {model, ...}."""
    zero_shot: dict[Name, ChatSpec] = {}
    """Chat models to ask without training, as KEY: {preset} or KEY: {base_url, model}."""
    answers: dict[Name, GivenAnswers] = {}
    """Answers made elsewhere, such as people's from `bnqa annotate`, as KEY: {path}."""
    rules: RulesName = "bnqa"
    """How answers are scored. coqa and bcoqa are only for comparing with published figures."""

    @property
    def names(self) -> list[str]:
        return [*HEURISTICS, *self.zero_shot, *self.models, *self.answers]

    @model_validator(mode="after")
    def _check(self) -> Self:
        if repeated := sorted({name for name in self.names if self.names.count(name) > 1}):
            raise ValueError(f"another baseline is already called {', '.join(repeated)}. Choose another key")
        return self
