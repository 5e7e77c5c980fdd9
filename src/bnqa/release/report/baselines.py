"""The report's section on the conversational QA baselines."""

from bnqa.conversations.baselines.tables import baseline_tables
from bnqa.formats.typeset import Figure
from bnqa.release.plots import read_curves
from bnqa.release.report.charts import PERCENT, Axis, Charts, Dots, Panel, Series
from bnqa.release.report.run import Run
from bnqa.release.report.sections import Block, Folded, Section, counted, with_interval
from bnqa.release.results import Plot


def baselines(run: Run) -> Section | None:
    results = run.figures.get("baselines")
    if not results:
        return None
    rows = results["rows"]
    best, floor = max(rows, key=lambda name: rows[name]["f1"]), rows["majority"]
    finding = (
        f"The highest F1 is that of “{best}”, {with_interval(rows[best], 'f1')} on "
        f"{counted(rows[best]['turns'], 'test turn')}."
    )
    if best != "majority":
        finding += f" Always giving the commonest answer scores {with_interval(floor, 'f1')}."
    figures = {name: Figure.of(row, "f1") for name, row in rows.items()}
    caption = "Intervals are clustered by conversation. The dashed line is the commonest answer's score."
    blocks: list[Block] = [Dots("F1", caption, PERCENT, figures, floor["f1"]), *baseline_tables(results)]
    if losses := [charts for plot in run.losses if (charts := _loss_curves(plot))]:
        blocks.append(Folded("Loss in training", losses))
    return Section("Baselines", finding, blocks, {name: row["signature"] for name, row in rows.items()})


def _loss_curves(plot: Plot) -> Charts | None:
    groups = read_curves(plot.path).groupby("series", sort=False)
    lines = [Series.of(str(name), rows.to_dict("records"), at) for at, (name, rows) in enumerate(groups)]
    points = [point for line in lines for point in line.points]
    if not points:
        return None
    x, y = (Axis.spanning(0, max(getattr(point, side) for point in points)) for side in "xy")
    caption = f"A long curve is thinned. {plot.path.as_posix()} has every step."
    return Charts(plot.title, caption, plot.x_label, plot.y_label, y, [Panel("", x, lines)])
