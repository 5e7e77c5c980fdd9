"""A translator's subword tokens, read without transformers, whose import takes seconds."""

from pathlib import Path

from bnqa.errors import BnqaError
from bnqa.models.tokenizing import plain_tokenizer

EOS, UNKNOWN = "</s>", "<unk>"
UNWRITTEN = "⁇"
FAST_TOKENIZER = "tokenizer.json"
_CONTROL = frozenset({"<s>", "<pad>", EOS})


class Pieces:
    """From the named SentencePiece model, or from tokenizer.json in a folder saved with only that."""

    def __init__(self, folder: Path, name: str, model: str) -> None:
        self._native = (folder / name).exists()
        try:
            if self._native:
                from sentencepiece import SentencePieceProcessor

                self._model = SentencePieceProcessor(model_proto=(folder / name).read_bytes())
            else:
                self._model = plain_tokenizer(folder / FAST_TOKENIZER)
        except Exception as error:  # tokenizers raises nothing narrower.
            raise BnqaError(f"{model}: no readable {name}. Save the tokenizer beside the model.") from error

    def split(self, text: str) -> list[str]:
        if self._native:
            return self._model.encode(text, out_type=str)
        return self._model.encode(text, add_special_tokens=False).tokens

    def join(self, tokens: list[str]) -> str:
        """A character that the model cannot write shows as ⁇, where dropping it would hide a broken word."""
        kept = [UNWRITTEN if token == UNKNOWN else token for token in tokens if token not in _CONTROL]
        decoder = self._model if self._native else self._model.decoder
        return decoder.decode(kept).replace("▁", " ") if kept else ""
