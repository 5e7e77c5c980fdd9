"""The report's sections on the benchmark: position curves, and the shortcut audit."""

from dataclasses import replace

from bnqa.formats.typeset import Figure, Table
from bnqa.long_context import position_views as views
from bnqa.release.report.charts import PERCENT, Axis, Charts, Dots, Panel, Point, Series
from bnqa.release.report.published import published_curve
from bnqa.release.report.run import Record, Run
from bnqa.release.report.sections import Block, Folded, Section, counted, spoken, tally, with_interval

_SHAPES = {
    "lost_in_the_middle": "is lost in the middle, and does better at both ends",
    "best_in_the_middle": "does best with the gold in the middle",
    "primacy": "does better with the gold early",
    "recency": "does better with the gold late",
    "mixed": "depends on the gold's position, in no one direction",
    "flat": "shows no effect of the gold's position",
    "untested": "has too few positions or passages for a test",
}
_BLIND_SHORTCUTS = {
    "longest": "Longest",
    "shortest": "Shortest",
    "middle_length": "Nearest the median length",
    "most_words": "Most words",
    "missing_title": "Missing title",
    "unrepeated_title": "Unrepeated title",
    "telltale_source": "Telltale source",
    "opens_with_title": "Opens with its title",
    "open_ending": "No final stop",
}
_SEARCHES = {
    "title_overlap": "Title overlaps the question",
    "bm25": "BM25",
    "bm25_unstemmed": "BM25, unstemmed",
}


def positions(run: Run) -> Section | None:
    readers = run.figures.get("positions")
    if not readers:
        return None
    blocks: list[Block] = []
    for name, metrics in readers.items():
        blocks += [
            _curves(run, name, metrics),
            Folded(f"Every score and test of {name}", views.tables(metrics)),
        ]
    finding = " ".join(
        f"The reader “{name}”{_task(run, name)} {_SHAPES[_effect(metrics)['shape']]}{_p(_effect(metrics))}."
        for name, metrics in readers.items()
    )
    signatures = {name: metrics["signature"] for name, metrics in readers.items()}
    return Section("Score by gold position", finding, blocks, signatures)


def audit(run: Run) -> Section | None:
    found = run.figures.get("audit")
    if not found:
        return None
    rates = found["shortcuts"]
    best = max(_BLIND_SHORTCUTS, key=lambda name: rates[name]["found"])
    finding = (
        f"Without reading the question, the best shortcut finds the gold in "
        f"{with_interval(rates[best], 'found', '%')} of {counted(found['instances'], 'instance')}, "
        f"where chance is {found['chance']:.1f}%. "
        f"Keyword search finds it in {with_interval(rates['bm25'], 'found', '%')}."
    )
    labels = _BLIND_SHORTCUTS | _SEARCHES
    rows = {labels.get(name, spoken(name)): Figure.of(rate, "found") for name, rate in rates.items()}
    signatures = {}
    if dense := found.get("dense"):
        rows[f"Dense retrieval, on {dense['instances']:,}"] = Figure.of(dense, "found")
        signatures["Dense retrieval"] = dense["signature"]
    fifths = ", ".join(f"{share:.1f}" for share in found["length_rank"].values())
    caption = (
        f"The dashed line is chance. Intervals are clustered by gold passage. From the shortest fifth of its "
        f"documents to the longest, the gold falls in {fifths}% of instances."
    )
    dots = Dots("How often each rule picks the gold (%)", caption, PERCENT, rows, found["chance"])
    return Section("Shortcut audit", finding, [dots, *_by_source(found), _intake(run)], signatures)


def _curves(run: Run, reader: str, metrics: Record) -> Charts:
    lines: dict[str, list[Record]] = {}
    for point in views.curves(metrics):
        lines.setdefault(point["series"], []).append(point)
    sizes = dict(views.sizes(metrics))
    curves = {
        size: Series.of("This run, with its interval", lines.pop(f"{size} documents"), 0) for size in sizes
    }
    panels = []
    for size, curve in curves.items():
        margin = max(size - 1, 1) / 15
        x = Axis(1 - margin, size + margin, {point.x: str(point.x) for point in _ticks(curve)})
        controls = [
            Series(
                "{name}: {y:.1f} ({low:.1f} to {high:.1f})".format(name=name.capitalize(), **level),
                [Point(end, *[level["y"]] * 3) for end in (x.low, x.high)],
                "grey" if name == "closed book" else 2,
                "dashed",
            )
            for name, (level, *_) in lines.items()
        ]
        paper = published_curve(run, reader, size, metrics["metric"])
        effect = _effect(sizes[size])
        note = f"{spoken(effect['shape']).capitalize()}{_p(effect)}"
        panels.append(Panel(f"{size} documents", x, [replace(curve, marked=True), *controls, *paper], note))
    caption = f"{counted(metrics['questions'], 'question')}. {views.reply_counts(metrics)}"
    return Charts(
        reader + _task(run, reader).rstrip(","),
        caption,
        views.X_LABEL,
        views.Y_LABELS[metrics["metric"]],
        PERCENT,
        panels,
    )


def _task(run: Run, reader: str) -> str:
    return ", on key-value pairs," if run.params.read.readers[reader].key_value else ""


def _ticks(curve: Series) -> list[Point]:
    return list(curve.points[:: len(curve.points) // 8 + 1])


def _effect(metrics: Record) -> Record:
    return metrics.get("effect", {"shape": "untested"})


def _p(effect: Record) -> str:
    if "p" not in effect:
        return ""
    return " (p < 0.001)" if effect["p"] < 0.001 else f" (p = {effect['p']:.2g})"


def _by_source(found: Record) -> list[Table]:
    rows = [
        [source, f"{rates['instances']:,}", *(Figure.of(rates[name], "found") for name in _SEARCHES)]
        for source, rates in found.get("by_source", {}).items()
    ]
    caption = "How often a search finds the gold (%) depends on how the questions were written."
    header = ["Questions", "Instances", *_SEARCHES.values()]
    return [Table("By source", caption, header, rows)] if rows else []


def _intake(run: Run) -> Table:
    built = run.figures["build"]
    rows = [
        [noun.capitalize(), f"{counts[noun]:,}", f"{counts['kept']:,}", tally(counts["rejected"]) or "none"]
        for noun, counts in (("passages", run.figures["curate"]), ("questions", built))
    ]
    caption = (
        f"The hard subset, where BM25 does not single out the gold, has {counted(built['hard'], 'instance')}."
    )
    return Table("What went into the benchmark", caption, ["", "In", "Kept", "Rejected"], rows)
