"""The report's section on how far the scorer agrees with ratings."""

from bnqa.formats.typeset import Figure
from bnqa.release.report.charts import Axis, Dots
from bnqa.release.report.run import Run
from bnqa.release.report.sections import Block, Folded, Section, with_interval
from bnqa.translation.calibration.agreement import CORRELATIONS
from bnqa.translation.calibration.tables import calibration_tables
from bnqa.translation.calibration.verdict import basis, verdict

_TITLE = "Agreement with ratings"


def agreement(run: Run) -> Section | None:
    report = run.figures.get("calibration")
    if not report:
        return None
    tables = calibration_tables(report)
    if "targets" not in report:
        finding = (
            "Nothing has been rated, so the threshold rests on no ratings. Collect some with bnqa annotate."
        )
        return Section(_TITLE, finding, [Folded("The two scorers compared", tables)])
    scorers = report["correlations"]["all"]
    name, first = next(iter(scorers.items()))
    finding = verdict(report)
    if "spearman" in first:
        correlation = with_interval(first, "spearman", digits=2)
        finding = (
            f"The scorer “{name}” has a Spearman correlation of {correlation} with the ratings. {finding}"
        )
    if "filter" in run.figures and (used := run.figures["filter"]["threshold"]) != report["threshold"]:
        finding += f" The filter uses {used:g}."
    rows = {
        f"{measure.capitalize()}, {scorer}": Figure.of(row, measure)
        for measure in CORRELATIONS
        for scorer, row in scorers.items()
        if measure in row
    }
    blocks: list[Block] = [
        tables[0],
        Folded("By kind of segment, between raters, and the distributions", tables[1:]),
    ]
    if rows:
        axis = Axis.spanning(min(0, *(figure.low for figure in rows.values())), 1)
        files = ", ".join(key for key, file in report["files"].items() if file["used"])
        caption = f"On {basis(report)} ({files})."
        blocks.insert(0, Dots("Correlation with the ratings", caption, axis, rows, reference=0, digits=2))
    return Section(_TITLE, finding, blocks, {"Calibration": report["signature"]})
