"""T5 and Flan-T5. Their vocabulary has no Indic script, and asked for one they answer in German."""

from bnqa.models.translators.families import Family

FAMILY = Family(
    name="t5",
    model_types=("t5", "mt5"),
    languages=("de",),
    source_pieces="spiece.model",
    target_pieces="spiece.model",
    instruction=lambda language: f"translate English to {language.name}:",
    half_precision="bfloat16",  # T5's activations overflow float16.
)
