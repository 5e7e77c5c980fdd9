"""What sets one family of translation models apart. Each module here describes one, as its FAMILY."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from bnqa.errors import BnqaError
from bnqa.formats.plain import read_json
from bnqa.models.hub import model_folder
from bnqa.models.translators.checkpoint import Checkpoint, load_stock
from bnqa.text.languages import Language


@dataclass(frozen=True)
class Prepared:
    text: str
    """The sentence as the model is to read it."""
    restore: Callable[[str, Language], str | None] = lambda output, language: output
    """From the model's output to the translation, or to None if it is of no use."""


@dataclass(frozen=True)
class Family:
    name: str
    model_types: tuple[str, ...]
    """What config.json may call the architecture."""
    languages: tuple[str, ...]
    source_pieces: str
    """The name of the SentencePiece file."""
    target_pieces: str
    tags: Callable[[Language], tuple[list[str], list[str]]] = lambda language: ([], [])
    """The tokens that open the source, and the one, if any, that the output is forced to open with."""
    instruction: Callable[[Language], str] = lambda language: ""
    preparations: tuple[Callable[[str], Prepared], ...] = (Prepared,)
    """Ways to present a sentence, tried in turn. The last must accept any output."""
    half_precision: str = "float16"
    load: Callable[[Path], Checkpoint] = load_stock

    def checkpoint(self, model: str) -> Checkpoint:
        folder = model_folder(model)
        config = read_json(folder / "config.json")
        found = config.get("model_type") if isinstance(config, dict) else None
        if found not in self.model_types:
            raise BnqaError(
                f"{model} is a model of type {found}, and {self.name} needs {' or '.join(self.model_types)}. "
                "Choose the system that this model belongs to."
            )
        try:
            return self.load(folder)
        except Exception as error:  # Each library reports a missing or damaged file in its own way.
            reason = " ".join(str(error).split())[:200]
            raise BnqaError(
                f"{model} could not be loaded ({reason}). It needs whole weights and tokenizer files."
            ) from error
