"""NLLB-200."""

from bnqa.models.translators.families import Family, Prepared

_PLAIN_MARKS = str.maketrans({"‘": "'", "’": "'", "“": '"', "”": '"', "–": "-", "—": " - "})

FAMILY = Family(
    name="nllb",
    model_types=("m2m_100",),
    languages=("bn", "de", "gu", "hi", "mr", "ta", "te"),
    source_pieces="sentencepiece.bpe.model",
    target_pieces="sentencepiece.bpe.model",
    tags=lambda language: (["eng_Latn"], [language.flores_tag]),
    # A typographic mark that the vocabulary lacks would be read, and copied, as unknown.
    preparations=(lambda sentence: Prepared(sentence.translate(_PLAIN_MARKS)),),
)
