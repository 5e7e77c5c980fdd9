"""M2M100. Telugu is not among its hundred languages."""

from bnqa.models.translators.families import Family

FAMILY = Family(
    name="m2m100",
    model_types=("m2m_100",),
    languages=("bn", "de", "gu", "hi", "mr", "ta"),
    source_pieces="sentencepiece.bpe.model",
    target_pieces="sentencepiece.bpe.model",
    tags=lambda language: (["__en__"], [f"__{language.code}__"]),
)
