"""Credits and licences of the sources and models that bnqa knows, and the terms that follow from them."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from bnqa.formats.typeset import markdown_text
from bnqa.params.conversations import Source

NOT_STATED = "not stated"


class Licensed(NamedTuple):
    name: str
    licence: str


_DATASETS = {
    "coqa": ("CoQA (Reddy, Chen and Manning, 2019)", NOT_STATED),
    "quac": ("QuAC (Choi et al., 2018)", "CC BY-SA 4.0"),
    "squad": ("SQuAD (Rajpurkar et al., 2016)", "CC BY-SA 4.0"),
}
_COQA_DOMAINS = {
    "wikipedia": "CC BY-SA 4.0",
    "gutenberg": "CC BY-SA 4.0",
    "cnn": "Apache-2.0",
    "mctest": "MSR-LA (non-commercial)",
    "race": "RACE's terms (non-commercial research)",
}
_MODELS = {  # A pattern in the model's name, and its licence.
    "nllb": "CC BY-NC 4.0",
    "banglat5": "CC BY-NC-SA 4.0",
    "cometkiwi": "CC BY-NC-SA 4.0",
    "gemma": "Gemma Terms of Use",
    "indictrans2|m2m100": "MIT",
    r"labse|(^|/)(flan-)?t5-|smollm2": "Apache-2.0",
}
_NON_COMMERCIAL = re.compile(r"\bNC\b|non-?commercial|research", re.IGNORECASE)
_SHARE_ALIKE = re.compile(r"\bSA\b|share-?alike|GFDL", re.IGNORECASE)
_UNDERSTOOD = re.compile(
    r"^(CC[ -]BY(?!.*\bND\b)|CC0|Apache|MIT|BSD|public domain)|non-?commercial", re.IGNORECASE
)


def source_credit(source: Source) -> str:
    return source.credit or (_DATASETS[source.dataset][0] if source.dataset else NOT_STATED)


def source_licence(source: Source, domain: str) -> str:
    if source.licence or not source.dataset:
        return source.licence or NOT_STATED
    return _COQA_DOMAINS.get(domain, NOT_STATED) if source.dataset == "coqa" else _DATASETS[source.dataset][1]


def model_licence(model: str) -> str:
    return next((licence for name, licence in _MODELS.items() if re.search(name, model.lower())), NOT_STATED)


def terms_of_use(data: Iterable[Licensed], models: Iterable[Licensed]) -> list[str]:
    """One paragraph for each condition that the parts bring, the strictest first."""
    data, models = list(data), list(models)
    conditions = (
        ("**Non-commercial use only**, because of {}.", _NON_COMMERCIAL.search, data + models),
        ("**Share alike.** Pass on what comes from {} under the same licence.", _SHARE_ALIKE.search, data),
        (
            "**Check before you publish or use this commercially.** The terms of {} may add conditions.",
            lambda licence: not _UNDERSTOOD.search(licence),
            data + models,
        ),
    )
    paragraphs = []
    for sentence, applies, parts in conditions:
        if names := dict.fromkeys(f"{part.name} ({part.licence})" for part in parts if applies(part.licence)):
            paragraphs.append(sentence.format(markdown_text("; ".join(names))))
    return [
        *paragraphs,
        "**Attribution.** Credit the sources below, and say that the text is machine-translated.",
    ]
