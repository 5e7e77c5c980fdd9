"""Position metrics as people see them: curves, a table, and a summary short enough to diff."""

from collections.abc import Iterator
from statistics import fmean
from typing import Any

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
    short = {key: metrics[key] for key in ("signature", "metric", "questions", "replies")}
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
    main = metrics["metric"]
    others = [name for name in METRICS if name != main]
    rows = [(_spoken(key), metrics[key]) for key in CONTROLS if key in metrics]
    rows += [(f"{at} of {size}", cell) for size, at, cell in _cells(metrics)]
    lines = [f"{'gold':<12}{'count':>6}{main:>10}  95% interval" + "".join(f"{name:>11}" for name in others)]
    for label, cell in rows:
        interval = f"{cell[f'{main}_low']:.1f} to {cell[f'{main}_high']:.1f}"
        rest = "".join(f"{cell[name]:>11.1f}" for name in others)
        lines.append(f"{label:<12}{cell['count']:>6}{cell[main]:>10.1f}{interval:>14}{rest}")
    sizes = {f"{size} documents": row for size, row in _numbered(metrics, "documents_")}
    tested = {**sizes, "All sizes": metrics} if len(sizes) > 1 else sizes
    lines.append("")
    for label, row in {**tested, "Hard subset": metrics.get("hard", {})}.items():
        if "p" in (verdict := _verdict(row)):
            lines.append(f"{label}: {_spoken(verdict['shape'])} (p = {verdict['p']:g})")
    counts = ", ".join(f"{metrics['replies'][name]:,} {_spoken(name)}" for name in ODDITIES)
    return "\n".join([*lines, f"{metrics['replies']['total']:,} replies, all scored: {counts}."])


def _cells(metrics: Metrics) -> Iterator[tuple[int, int, Metrics]]:
    for size, row in _numbered(metrics, "documents_"):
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
