"""Drawing the curves that stages write, as scripts/curves.json does for DVC."""

from pathlib import Path

import pandas as pd

from bnqa.files import replacing


def read_curves(path: Path) -> pd.DataFrame:
    return pd.read_csv(path, dtype={"series": str}, keep_default_na=False, na_values=[""])


def draw_curves(curves: Path, picture: Path, title: str, x_label: str, y_label: str) -> None:
    """A line for each series, with its interval as a band. The picture's suffix gives its format."""
    from matplotlib import rc_context
    from matplotlib.figure import Figure
    from matplotlib.ticker import MaxNLocator

    table = read_curves(curves)
    # Labels are users' text, not formulas; a fixed salt and no date keep the bytes the same.
    with rc_context({"text.parse_math": False, "svg.hashsalt": "bnqa"}), replacing(picture) as draft:
        figure = Figure(figsize=(7, 4), layout="constrained")
        axes = figure.subplots()
        for series, points in table.groupby("series", sort=False):
            (line,) = axes.plot(points["x"], points["y"], marker="o" * (len(points) < 30), ms=4, label=series)
            if len(points) > 1:
                axes.fill_between(
                    points["x"], points["low"], points["high"], color=line.get_color(), alpha=0.15, lw=0
                )
            else:
                axes.vlines(points["x"], points["low"], points["high"], color=line.get_color())
        axes.set(title=title, xlabel=x_label, ylabel=y_label)
        axes.xaxis.set_major_locator(
            MaxNLocator("auto", steps=[1, 2, 5, 10], integer=table["x"].dtype.kind == "i")
        )
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(alpha=0.25)
        figure.legend(loc="outside lower center", ncols=3, frameon=False, fontsize="small")
        figure.savefig(draft, dpi=110, metadata={"Date": None})
