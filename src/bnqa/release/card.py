"""The dataset card of the splits. Its front matter lets Hugging Face `datasets` load the folder."""

from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

from bnqa.conversations.assemble import FIELDS
from bnqa.conversations.filter import Thresholds
from bnqa.conversations.method import Method
from bnqa.conversations.splits import SPLITS
from bnqa.formats.typeset import Table, markdown
from bnqa.params.conversations import Filter
from bnqa.params.schema import Params
from bnqa.release.licences import Licensed, Model, model_table, source_credit, source_licence, terms_section
from bnqa.release.loadable import front_matter
from bnqa.text import languages

_POLICIES = {
    "prefix": "a conversation whose story passes keeps the turns before its first failure",
    "conversation": "any failing sentence, question or answer drops the whole conversation",
}
_COUNTS = {
    "conversations_kept": "Conversations",
    "turns_kept": "Turns",
    "yes_no": "Yes/no",
    "unknown": "Unknown",
    "short": "Short",
    "long": "Long (over 3 words)",
}
_INTRODUCTION = """\
English conversations, machine-translated and filtered by estimated quality with bnqa. The filter is
automatic, so some errors remain."""
_LOADING = """\
`datasets.load_dataset(FOLDER)` and `pandas.read_parquet` read the typed Parquet copies. For the JSON Lines,
use `pandas.read_json(FILE, lines=True, dtype=False)`."""
_FIELDS = """\
Each line has BCoQA's `id`, `story`, `questions` and `answers`. Every question, answer and story sentence
has its `english` source, `score` and `origin`. An answer also has all its `references`, and its
`evidence`, which is `story[evidence_start:evidence_end]`; both offsets are -1 where there is none."""
_SPLITTING = "Splits are assigned by story before filtering, and no story of a dev set is in training."


def dataset_card(
    kept: pd.DataFrame,
    roster: pd.DataFrame,
    metrics: Mapping[str, Any],
    method: Method,
    thresholds: Thresholds,
    params: Params,
) -> str:
    sources, language = params.conversations.sources, params.language
    title = f"Conversational question answering in {languages.language(language).name}"
    present = roster[roster["id"].isin(kept["conversation"].unique())]
    source_rows = [
        (
            f"{key}, {domain}" if domain else key,
            f"{count:,}",
            source_credit(sources[key]),
            source_licence(sources[key], domain),
        )
        for (key, domain), count in present.groupby(["source", "domain"], observed=True).size().items()
    ]
    models = [Model(**each) for each in method.models]
    counts = [(split, *(f"{metrics['splits'][split][key]:,}" for key in _COUNTS)) for split in SPLITS]
    about = {"language": [language], "language_creators": ["machine-generated"]}
    header = ("Source", "Conversations", "Credit", "Licence")
    sections = [
        front_matter(title, about, {split: f"{split}.parquet" for split in SPLITS}, FIELDS),
        f"# {title}",
        _INTRODUCTION,
        terms_section(
            (Licensed(part, licence) for part, _, _, licence in source_rows),
            models,
            "Credit the sources below, and say that the text is machine-translated.",
        ),
        markdown(Table("Size", _SPLITTING, ("Split", *_COUNTS.values()), counts)),
        markdown(Table("Sources", "The English data.", header, source_rows)),
        model_table(models, "What made the text and the scores."),
        "## Method",
        "\n".join(f"- {line}" for line in _method(kept, metrics, method, thresholds, params.filter)),
        "## Fields",
        _FIELDS,
        _LOADING,
    ]
    return "\n\n".join(map(str.rstrip, sections)) + "\n"


def _method(
    kept: pd.DataFrame, metrics: Mapping[str, Any], method: Method, thresholds: Thresholds, settings: Filter
) -> Iterable[str]:
    forms = kept["form"].value_counts()
    spans, rewrites, refused = forms.get("span", 0), forms.get("rewrite", 0), (kept["refusal"] != "").sum()
    if rewrites or refused:
        yield (
            f"Answers: {rewrites:,} English spans were rewritten as short answers by a model. "
            f"{refused:,} stay spans, because they did not support their rewrite."
        )
    elif spans:
        yield f"Answers: {spans:,} English spans were kept as spans, not rewritten."
    else:
        yield "Answers: all are free-form, so no span was rewritten."
    yield "Training and validation: " + _rule(
        thresholds.main, settings.policy, settings.require_evidence_match
    )
    if thresholds.calibration:
        yield f"Calibration: {thresholds.calibration}"
    yield "Test: " + _rule(thresholds.test, settings.test_policy, settings.test_require_evidence_match)
    turns = metrics["turns"]
    yield f"Kept: {turns['kept']:,} of {turns['in']:,} turns ({turns['kept_percent']}%)."
    yield "Checks: a flagged segment fails at any score." if method.checks else "Checks: off."
    if method.repair_below is None:
        yield "Repair: off."
    else:
        yield (
            f"Repair: tried for a flag, a score under {method.repair_below:g} "
            f"({method.repair_test_below:g} in the test split) or a short answer missing from its evidence. "
            f"{kept['repaired'].sum():,} of the {len(kept):,} kept segments are repaired."
        )
    if len(matches := kept["matches_evidence"].dropna()):
        yield (
            f"Evidence: of {len(matches):,} answers and references whose English is in their evidence, "
            f"{matches.mean():.1%} still are in translation."
        )


def _rule(threshold: float, policy: str, must_match: bool) -> str:
    evidence = " An answer also fails if only its English occurs in its evidence." if must_match else ""
    return f"threshold {threshold:g}; {_POLICIES[policy]}.{evidence}"
