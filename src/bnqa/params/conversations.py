"""Parameters for translating and filtering conversations."""

from typing import Annotated, Literal

from pydantic import Field, field_validator

from bnqa.params.base import Name, Section
from bnqa.params.chat import ChatSpec
from bnqa.params.scorer import ScorerSpec
from bnqa.params.translator import SystemSpec

Policy = Literal["prefix", "conversation"]
Threshold = Annotated[float, Field(ge=0, le=1, strict=True)]
Share = Annotated[float, Field(gt=0, lt=1)]

_OWN_ORIGINS = ("first", "alternative", "clauses", "evidence", "table")


class Source(Section):
    path: str
    """English conversations in the layout of CoQA, QuAC, SQuAD or BCoQA."""
    role: Literal["auto", "train", "dev", "mixed"] = "auto"
    """train only trains, dev never does, mixed feeds all splits. auto: dev if so named, else mixed."""
    limit: int | None = Field(None, ge=1)
    """Use only the first so many conversations."""
    dataset: Literal["coqa", "quac", "squad"] | None = None
    """Gives the dataset card this dataset's credit and licences."""
    credit: str = ""
    """For the card of any other data: who made it."""
    licence: str = ""


class Conversations(Section):
    sources: dict[Name, Source] = {}
    """Files to translate, as KEY: {path, role, limit, dataset, credit, licence}."""
    held_out_share: Share = 0.2
    """The share of a mixed source's stories that is kept from training."""
    test_share: Share = 0.5
    """The share of held-out stories that is the test split. The rest is validation."""
    rewriter: ChatSpec | None = None
    """A chat model that turns QuAC's spans into short answers, as {base_url, model}. null keeps spans."""


class Translate(Section):
    system: SystemSpec = SystemSpec()


class Estimate(Section):
    scorer: ScorerSpec = ScorerSpec()
    checks: bool = True
    """Flag the faults that no score can overrule, and match answers against their evidence."""


class Repair(Section):
    enabled: bool = True
    below: Threshold | Literal["default"] = "default"
    """Try other candidates for a score under this, as for any flag. default is the scorer's own threshold."""
    test_below: Threshold | Literal["default"] = "default"
    """The test split's own, so that it stays the same when `below` follows the threshold."""
    alternatives: int = Field(4, ge=0, le=32)
    """How many more candidates the first system gives."""
    by_clause: bool = True
    """As a last resort, have the first system translate a sentence clause by clause."""
    systems: dict[Name, SystemSpec] = {}
    """Other translators that each give a candidate, as KEY: {name, model}."""

    @field_validator("systems")
    @classmethod
    def _names_are_free(cls, systems: dict[str, SystemSpec]) -> dict[str, SystemSpec]:
        if systems.keys() & set(_OWN_ORIGINS):
            raise ValueError(f"{', '.join(_OWN_ORIGINS)} name origins already. Choose another key")
        return systems


class Filter(Section):
    threshold: Threshold | Literal["default", "calibrated"] = "default"
    """From 0 to 1, or default (the scorer's own), or calibrated (fitted to the ratings)."""
    policy: Policy = "prefix"
    """prefix keeps the turns before the first failure; conversation drops all for any, as in the paper."""
    require_evidence_match: bool = False
    """Fail an answer whose evidence holds it in English but not in translation."""
    test_threshold: Threshold | Literal["default"] = "default"
    """The test split's own, so that models trained at different thresholds face the same test."""
    test_policy: Policy = "prefix"
    test_require_evidence_match: bool = False
