"""Credits and licences of the sources and models that bnqa knows, and the terms that follow from them."""

import re
from collections.abc import Iterable, Sequence
from pathlib import PurePath
from typing import NamedTuple

from bnqa.formats.typeset import Table, markdown, markdown_text
from bnqa.params.conversations import Source

UNKNOWN = "licence unknown"


class Licensed(NamedTuple):
    name: str
    licence: str


class Model(NamedTuple):
    role: str
    model: str
    signature: str

    @property
    def name(self) -> str:
        """A folder goes by its last name, so that a card holds no path of this machine."""
        return PurePath(self.model).name if self.model.startswith(("/", "~")) else self.model


_DATASETS = {
    "coqa": ("CoQA (Reddy, Chen and Manning, 2019)", UNKNOWN),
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
# Conditions pass to whatever is made from a model, so these patterns match anywhere in a name.
_CONDITIONAL_MODELS = {
    "nllb": "CC BY-NC 4.0",
    "banglat5": "CC BY-NC-SA 4.0",
    "cometkiwi": "CC BY-NC-SA 4.0",
    "gemma": "Gemma Terms of Use",
    "^gpt-[3-9]": "OpenAI's terms of service",
    "^(models/)?gemini-": "Google's Gemini API terms",
}
# Freedom does not, so these match only the publishers' own.
_FREE_MODELS = {
    "ai4bharat/indictrans2-|facebook/m2m100_": "MIT",
    "sentence-transformers/labse|google-t5/t5-|google/flan-t5-|huggingfacetb/smollm2-": "Apache-2.0",
}
_NON_COMMERCIAL = re.compile(r"(?<![a-z])NC(?![a-z])|non[- ]?commercial|research", re.IGNORECASE)
_NO_DERIVATIVES = re.compile(r"(?<![a-z])ND(?![a-z])|no[- ]?deriv", re.IGNORECASE)
_SHARE_ALIKE = re.compile(r"(?<![a-z])SA(?![a-z])|share[- ]?alike|GFDL", re.IGNORECASE)
_UNDERSTOOD = re.compile(
    r"^(CC[ _-]BY|CC0|Creative Commons|Apache|MIT|BSD|public domain)(?![a-z])|non-?commercial", re.IGNORECASE
)


def source_credit(source: Source) -> str:
    return source.credit or (_DATASETS[source.dataset][0] if source.dataset else "not stated")


def source_licence(source: Source, domain: str) -> str:
    if source.licence:
        return source.licence
    if source.dataset == "coqa" or domain in ("mctest", "race"):  # These two give CoQA away.
        return _COQA_DOMAINS.get(domain, UNKNOWN)
    return _DATASETS[source.dataset][1] if source.dataset else UNKNOWN


def model_licence(model: Model) -> str:
    name, system = model.name.lower(), model.signature.partition("|")[0].lower()
    for pattern, licence in _CONDITIONAL_MODELS.items():
        if re.search(pattern, name):
            return licence
        if re.search(pattern, system):  # Such as one's own folder, run as nllb-600m.
            return f"{UNKNOWN}; {licence} if it was made from the published model"
    return next((licence for pattern, licence in _FREE_MODELS.items() if re.match(pattern, name)), UNKNOWN)


def model_table(models: Sequence[Model], caption: str) -> str:
    if not models:
        return "## Models\n\nbnqa used no model to make this."
    rows = [(each.role, each.name, model_licence(each), each.signature) for each in models]
    return markdown(Table("Models", caption, ("Step", "Model", "Licence", "Signature"), rows))


def terms_section(data: Iterable[Licensed], models: Sequence[Model], attribution: str) -> str:
    """One paragraph for each condition that the parts bring, the strictest first."""
    data = list(data)
    every = data + [Licensed(model.name, model_licence(model)) for model in models]
    conditions = (
        ("**Non-commercial use only**, because of {}.", _NON_COMMERCIAL.search, every),
        ("**Do not pass this on.** No changed copy may be shared of {}.", _NO_DERIVATIVES.search, data),
        ("**Share alike.** Pass on what comes from {} under the same licence.", _SHARE_ALIKE.search, data),
        (
            "**Check before you publish or use this commercially.** The terms of {} may add conditions.",
            lambda licence: not _UNDERSTOOD.search(licence),
            every,
        ),
    )
    paragraphs = ["## Terms of use"]
    for sentence, applies, parts in conditions:
        if names := dict.fromkeys(f"{part.name} ({part.licence})" for part in parts if applies(part.licence)):
            paragraphs.append(sentence.format(markdown_text("; ".join(names))))
    scope = "This summary takes a model's non-commercial licence to cover its output. " if models else ""
    return "\n\n".join([*paragraphs, f"**Attribution.** {attribution}", f"{scope}This is not legal advice."])
