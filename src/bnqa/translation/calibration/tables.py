"""A calibration report as tables for people."""

from typing import Any

from bnqa.formats.ratings import GOOD_RATING
from bnqa.formats.typeset import Cell, Figure, Table
from bnqa.translation.calibration.agreement import CORRELATIONS
from bnqa.translation.calibration.report import Report
from bnqa.translation.calibration.verdict import basis

_STATISTICS = ("mean", "std", "min", "q25", "median", "q75", "max")


def main_tables(report: Report) -> list[Table]:
    """Thresholds, and correlations with the ratings (the BCoQA paper's Table 5)."""
    if "targets" not in report:
        return []
    thresholds = Table(
        "Thresholds",
        f"Fitted on {basis(report)}, of which {report['flagged']} are flagged and never kept. "
        f"Precision is the percentage of kept segments rated above {GOOD_RATING}.",
        ["Target", "Threshold", "Kept (%)", "Precision", "Held-out precision", "Note"],
        [_threshold_row(target, fit) for target, fit in report["targets"].items()],
    )
    return [thresholds, _correlations("Scorers against ratings", report["correlations"])]


def calibration_tables(report: Report) -> list[Table]:
    """Those, agreement between raters, and the distributions (the paper's Tables 13 and 14)."""
    tables = main_tables(report)
    if tables:
        tables += [_raters(report["raters"]), *_distributions("rated segments", report["distributions"])]
    if corpus := report.get("corpus"):
        tables += _distributions("all segments", corpus["distributions"])
        tables.append(_correlations("The second scorer against the first", corpus["correlations"]))
    return tables


def _figure(row: dict[str, Any], name: str) -> Cell:
    return "" if row.get(name) is None else Figure(row[name], row[f"{name}_low"], row[f"{name}_high"])


def _threshold_row(target: str, fit: dict[str, Any]) -> list[Cell]:
    shares = [f"{fit[name]:.1f}" if name in fit else "" for name in ("kept", "precision")]
    remark = fit.get("reason") or fit.get("warning", "")
    return [f"{target}%", _figure(fit, "threshold"), *shares, _figure(fit, "held_out_precision"), remark]


def _correlations(title: str, groups: Report) -> Table:
    def cells(row: dict[str, Any], name: str) -> list[Cell]:
        p = row.get(f"{name}_p")
        return [_figure(row, name), "" if p is None else "under 0.001" if p < 0.001 else f"{p:.3f}"]

    rows = [
        [group, scorer, str(row["count"]), *(cell for name in CORRELATIONS for cell in cells(row, name))]
        for group, scorers in groups.items()
        for scorer, row in scorers.items()
    ]
    header = ["Segments", "Scorer", "Count", "Pearson", "p", "Spearman", "p", "Kendall", "p"]
    return Table(title, "With 95% intervals. Empty where there are too few segments.", header, rows)


def _raters(groups: Report) -> Table:
    names = ("count", "alpha", "same_verdict")
    return Table(
        "Agreement between raters",
        f"Krippendorff's alpha, and how often two raters put a segment on the same side of {GOOD_RATING}.",
        ["Segments", "Rated twice or more", "Alpha", "Same side (%)"],
        [[group, *(str(row.get(name, "")) for name in names)] for group, row in groups.items()],
    )


def _distributions(subject: str, groups: Report) -> list[Table]:
    rows = [(group, name, row) for group, scorers in groups.items() for name, row in scorers.items()]
    statistics = Table(
        f"Scores of {subject}",
        "q25 and q75 are the quartiles.",
        ["Segments", "Scorer", "Count", *_STATISTICS],
        [
            [group, name, str(row["count"]), *(f"{row[key]:.3f}" for key in _STATISTICS)]
            for group, name, row in rows
        ],
    )
    bins = Table(
        f"Percentage of {subject} by score",
        "Each tenth includes its upper end. Ratings are divided by 100.",
        ["Segments", "Scorer", *rows[0][2]["percent"]],
        [[group, name, *(f"{share:.1f}" for share in row["percent"].values())] for group, name, row in rows],
    )
    return [statistics, bins]
