"""Position metrics as people see them: curves, a table, and a summary short enough to diff."""

from collections.abc import Iterator
from statistics import fmean
from typing import Any

from bnqa.formats.typeset import Figure, Table
from bnqa.long_context.positions import CONTROLS, METRICS, ODDITIES, Metrics

X_LABEL = "Position of the gold document"
Y_LABELS = {
    "em": "Exact match (%)",
    "f1": "F1 (%)",
    "inflected": "Match, case endings aside (%)",
    "contains": "Reply holds the answer (%)",
}


def curves(metrics: Metrics) -> list[dict[str, Any]]:
    """A curve of the main metric for each context size, and a level line for each control."""
    name = metrics["metric"]
    points = [(f"{size} documents", at, cell) for size, at, cell in _cells(metrics)]
    ends = sorted({1, max((at for _, at, _ in points), default=1)})
    points += [(_spoken(key), at, metrics[key]) for key in CONTROLS if key in metrics for at in ends]
    return [
        {"series": series, "x": x, "y": cell[name], "low": cell[f"{name}_low"], "high": cell[f"{name}_high"]}
        for series, x, cell in points
    ]


def summary(metrics: Metrics) -> Metrics:
    """EM, F1 and the main metric in each cell, with the widest half of an interval as each size's margin."""
    main = metrics["metric"]
    names = list(dict.fromkeys(["em", "f1", main]))
    short = {key: metrics[key] for key in ("metric", "questions", "replies")}
    short |= {key: {name: metrics[key][name] for name in names} for key in CONTROLS if key in metrics}
    for size, at, cell in _cells(metrics):
        row = short.setdefault(f"documents_{size}", {"margin": 0.0, **_verdict(metrics[f"documents_{size}"])})
        row[f"position_{at}"] = {name: cell[name] for name in names}
        margin = max(cell[f"{main}_high"] - cell[main], cell[main] - cell[f"{main}_low"])
        row["margin"] = max(row["margin"], round(margin, 2))
    if hard := [cell for _, _, cell in _cells(metrics.get("hard", {}))]:
        means = {name: round(fmean(cell[name] for cell in hard), 2) for name in names}
        short["hard"] = {"questions": metrics["hard"]["questions"], **means, **_verdict(metrics["hard"])}
    return short | _verdict(metrics)


def table(metrics: Metrics) -> str:
    """For the terminal."""
    main = metrics["metric"]
    others = [name for name in METRICS if name != main]
    lines = [f"{'gold':<12}{'count':>6}{main:>10}  95% interval" + "".join(f"{name:>11}" for name in others)]
    for label, cell in _rows(metrics):
        interval = f"{cell[f'{main}_low']:.1f} to {cell[f'{main}_high']:.1f}"
        rest = "".join(f"{cell[name]:>11.1f}" for name in others)
        lines.append(f"{label:<12}{cell['count']:>6}{cell[main]:>10.1f}{interval:>14}{rest}")
    verdicts = [f"{label}: {_spoken(test['shape'])} (p = {test['p']:g})" for label, test in _tests(metrics)]
    return "\n".join([*lines, "", *verdicts, reply_counts(metrics)])


def tables(metrics: Metrics) -> list[Table]:
    """For a page: the same with every interval, and the hard subset's scores."""
    subsets = {"All questions": metrics, "Hard subset": metrics.get("hard", {})}
    scores = [
        Table(
            title,
            "Intervals treat the questions on one passage as a cluster.",
            ["Gold", "Replies", *Y_LABELS.values()],
            [
                [label, f"{cell['count']:,}", *(Figure.of(cell, name) for name in Y_LABELS)]
                for label, cell in _rows(subset)
            ],
        )
        for title, subset in subsets.items()
    ]
    gaps = list(dict.fromkeys(key for _, test in _tests(metrics) for key in test if "_minus_" in key))
    tests = Table(
        "Differences between positions",
        f"In points of {metrics['metric']}. p is the least of the paired tests', after Holm's correction.",
        ["", "Shape", "p", *(_spoken(gap).capitalize() for gap in gaps)],
        [
            [
                label,
                _spoken(test["shape"]),
                f"{test['p']:g}",
                *(Figure.of(test[gap], "difference") if gap in test else "" for gap in gaps),
            ]
            for label, test in _tests(metrics)
        ],
    )
    return [each for each in (*scores, tests) if each.rows]


def reply_counts(metrics: Metrics) -> str:
    counts = ", ".join(f"{metrics['replies'][name]:,} {_spoken(name)}" for name in ODDITIES)
    return f"{metrics['replies']['total']:,} replies, all scored: {counts}."


def sizes(metrics: Metrics) -> list[tuple[int, Metrics]]:
    return _numbered(metrics, "documents_")


def _rows(metrics: Metrics) -> list[tuple[str, Metrics]]:
    controls = [(_spoken(key), metrics[key]) for key in CONTROLS if key in metrics]
    return controls + [(f"{at} of {size}", cell) for size, at, cell in _cells(metrics)]


def _tests(metrics: Metrics) -> list[tuple[str, Metrics]]:
    rows = {f"{size} documents": row for size, row in sizes(metrics)}
    if len(rows) > 1:
        rows["All sizes"] = metrics
    rows["Hard subset"] = metrics.get("hard", {})
    return [(label, row["effect"]) for label, row in rows.items() if "p" in _verdict(row)]


def _cells(metrics: Metrics) -> Iterator[tuple[int, int, Metrics]]:
    for size, row in sizes(metrics):
        for at, cell in _numbered(row, "position_"):
            yield size, at, cell


def _numbered(metrics: Metrics, prefix: str) -> list[tuple[int, Metrics]]:
    return [
        (int(key.removeprefix(prefix)), value) for key, value in metrics.items() if key.startswith(prefix)
    ]


def _verdict(metrics: Metrics) -> Metrics:
    return {key: value for key, value in metrics.get("effect", {}).items() if key in ("shape", "p")}


def _spoken(key: str) -> str:
    return key.replace("_", " ")
