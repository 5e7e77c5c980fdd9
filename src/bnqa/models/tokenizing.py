"""A tokenizer read without transformers, whose import takes seconds."""

from pathlib import Path
from typing import Any


def plain_tokenizer(file: Path) -> Any:
    """It neither cuts nor pads, and `[SEP]` or `</s>` in a user's text is text."""
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(str(file))
    tokenizer.no_truncation()
    tokenizer.no_padding()
    tokenizer.encode_special_tokens = True
    return tokenizer
