"""Making sure that a model can read and write the training text."""

import io
import unicodedata
from collections import Counter
from collections.abc import Sequence
from typing import Any

import orjson
import regex

from bnqa.errors import BnqaError
from bnqa.models.training.inputs import ANSWER, QUESTION, tokenize
from bnqa.text import languages

_MOST_UNKNOWN = 0.02  # Real text has a stray symbol or two. A missing script gives about a half.
_WORD_START = "▁"
_PARENTS = 3
_RARE_PIECE = -20.0  # A log probability under that of any learnt piece.
_LETTERS_END = 0x2000  # The alphabets of every language in the table lie below this.


def fit_vocabulary(model: Any, tokenizer: Any, texts: Sequence[str], new_tokens: int, language: str) -> Any:
    """The tokenizer with the markers and any new pieces. The model gains an embedding for each."""
    known = len(tokenizer)
    row = languages.language(language)
    words = Counter(word for text in texts for word in text.split())
    if new_tokens and _is_unigram(tokenizer):
        tokenizer = _extended(tokenizer, _learn_pieces(tokenizer, words, new_tokens, row))
    _refuse_unknown(tokenizer, words, row)
    tokenizer.add_tokens([QUESTION, ANSWER], special_tokens=True)
    meanings = {QUESTION: "question", ANSWER: "answer"}
    meanings |= {_WORD_START + getattr(row, word): word for word in ("yes", "no", "unknown")}
    _add_embeddings(model, tokenizer, known, meanings)
    return tokenizer


def _refuse_unknown(tokenizer: Any, words: Counter[str], row: languages.Language) -> None:
    unknown = total = 0
    for count, tokens in zip(words.values(), tokenize(tokenizer, list(words)), strict=True):
        unknown += count * tokens.count(tokenizer.unk_token_id)
        total += count * len(tokens)
    if unknown > _MOST_UNKNOWN * total:
        remedy = "Set `new_tokens` (8000, say) to extend its vocabulary from the training split, or choose"
        raise BnqaError(
            f"The model's tokenizer turns {unknown / total:.0%} of the training split into unknown tokens. "
            f"{remedy if _is_unigram(tokenizer) else 'Its kind cannot be extended, so choose'} "
            f"a model that knows {row.name}."
        )


def _is_unigram(tokenizer: Any) -> bool:
    return tokenizer.is_fast and type(tokenizer.backend_tokenizer.model).__name__ == "Unigram"


def _learn_pieces(
    tokenizer: Any, words: Counter[str], count: int, row: languages.Language
) -> dict[str, float]:
    """Pieces, with their log probabilities, that each hold a letter which the tokenizer lacks."""
    import sentencepiece

    # The whole script, since the test split may have a letter that the training split has not.
    script = regex.findall(rf"\p{{{row.script}}}", "".join(map(chr, range(_LETTERS_END))))
    letters = sorted(set(unicodedata.normalize("NFKC", "".join([*script, row.sentence_end, *words]))) - {" "})
    spelt = zip(letters, tokenize(tokenizer, letters), strict=True)
    lacking = {letter for letter, tokens in spelt if tokenizer.unk_token_id in tokens}
    pieces = dict.fromkeys(sorted(lacking), _RARE_PIECE)
    unreadable = {word: times for word, times in words.items() if not lacking.isdisjoint(word)}
    if unreadable:
        learnt = io.BytesIO()
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=(f"{word}\t{times}" for word, times in sorted(unreadable.items())),
            input_format="tsv",
            model_writer=learnt,
            vocab_size=max(count, len(letters) + 4),
            hard_vocab_limit=False,
            character_coverage=1.0,
            num_threads=1,  # With more, the pieces differ from run to run.
            minloglevel=2,
        )
        found = sentencepiece.SentencePieceProcessor(model_proto=learnt.getvalue())
        pieces |= {found.id_to_piece(at): found.get_score(at) for at in range(3, len(found))}
    pieces |= {_WORD_START + word: -5.0 for word in (row.yes, row.no, row.unknown)}
    return {piece: score for piece, score in pieces.items() if not lacking.isdisjoint(piece)}


def _extended(tokenizer: Any, pieces: dict[str, float]) -> Any:
    """The pieces join the tokenizer's own. As added tokens, they would decode with spaces inside words."""
    from tokenizers import Tokenizer
    from transformers import PreTrainedTokenizerFast

    description = orjson.loads(tokenizer.backend_tokenizer.to_str())
    vocabulary = description["model"]["vocab"]
    beyond = tokenizer.convert_ids_to_tokens(list(range(len(vocabulary), len(tokenizer))))
    vocabulary += [[token, _RARE_PIECE] for token in beyond]  # So that every old token keeps its id.
    known = tokenizer.get_vocab()
    vocabulary += [[piece, score] for piece, score in pieces.items() if piece not in known]
    return PreTrainedTokenizerFast(
        tokenizer_object=Tokenizer.from_str(orjson.dumps(description).decode()),
        model_input_names=tokenizer.model_input_names,
        **tokenizer.special_tokens_map,
    )


def _add_embeddings(model: Any, tokenizer: Any, known: int, meanings: dict[str, str]) -> None:
    """A new token starts as its English meaning if it has one, and else as a blend of a few old tokens.

    The blend is the same on the way in and on the way out, so the model can copy the token from the start.
    """
    import torch

    size = len(tokenizer)
    if size > model.get_input_embeddings().num_embeddings:
        model.resize_token_embeddings(size, mean_resizing=False)
    ids = tokenizer.convert_tokens_to_ids(list(meanings))
    english = dict(zip(ids, tokenize(tokenizer, list(meanings.values())), strict=True))
    starts_word = torch.tensor(
        [str(token).startswith(_WORD_START) for token in tokenizer.convert_ids_to_tokens(range(size))]
    )
    layers = (model.get_input_embeddings(), model.get_output_embeddings())
    for kind in starts_word[known:].unique():
        old = (starts_word[:known] == kind).nonzero()[:, 0]
        new = (starts_word[known:] == kind).nonzero()[:, 0] + known
        parents = old[torch.randint(len(old), (len(new), _PARENTS))]
        for table in (layer.weight.data for layer in layers):
            centre = table[old].mean(0)
            table[new] = centre + (table[parents] - centre).sum(1) / _PARENTS**0.5
    for table in (layer.weight.data for layer in layers):
        for token, meaning in english.items():
            if token is not None and token >= known:
                table[token] = table[meaning].mean(0)
