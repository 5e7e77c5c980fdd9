"""NLLB-200."""

from bnqa.models.translators.families import Family

FAMILY = Family(
    name="nllb",
    model_types=("m2m_100",),
    languages=("bn", "de", "gu", "hi", "mr", "ta", "te"),
    source_pieces="sentencepiece.bpe.model",
    target_pieces="sentencepiece.bpe.model",
    tags=lambda language: (["eng_Latn"], [language.flores_tag]),
)
