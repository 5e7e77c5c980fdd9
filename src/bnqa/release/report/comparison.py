"""The report's section on the translation systems."""

from bnqa.release.report.run import Record, Run
from bnqa.release.report.sections import Folded, Section, counted, with_interval
from bnqa.translation.metrics import METRICS
from bnqa.translation.tables import example_tables, score_table, significance_tables, winners

_EXAMPLE_TABLES = 4  # Five systems on four test sets have 40.
_BY_TRUST = ("comet", "bleurt", "cometkiwi_xl", "cometkiwi", "chrf", "bleu")


def systems(run: Run) -> Section | None:
    comparison = run.figures.get("comparison")
    if not comparison or not (reports := comparison["test_sets"]):
        return None
    examples = example_tables(reports)
    shown = examples[:_EXAMPLE_TABLES]
    share = f" ({len(shown)} of the {len(examples)} tables in comparison.md)" * (shown != examples)
    folded = [
        Folded("Which differences are significant", significance_tables(reports)),
        Folded(f"Where the systems differ most{share}", shown),
    ]
    return Section(
        "Translation systems",
        " ".join(_leader(name, report) for name, report in reports.items()),
        [score_table(reports), *(fold for fold in folded if fold.blocks)],
        {name: system["signature"] for name, system in comparison["systems"].items()},
    )


def _leader(test_set: str, report: Record) -> str:
    metric = next(name for name in (*_BY_TRUST, *METRICS) if name in report["signatures"])
    scores = report["systems"]
    best = max(scores, key=lambda name: scores[name][metric])
    score = f"{METRICS[metric].label} {with_interval(scores[best], metric)}"
    where = f"On {test_set} ({counted(report['segments'], 'segment')}), “{best}”"
    if len(scores) == 1:
        return f"{where} has {score}."
    level = [f"“{name}”" for name, beaten in winners(report)[metric][best].items() if not beaten]
    lead = (
        f"but not significantly ahead of {' or '.join(level)}" if level else "significantly ahead of the rest"
    )
    return f"{where} leads with {score}, {lead}."
