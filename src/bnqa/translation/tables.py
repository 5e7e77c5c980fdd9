"""A comparison as tables: scores, who beats whom, and the segments where systems differ most."""

from collections.abc import Iterator, Mapping
from itertools import groupby, permutations
from math import comb
from operator import itemgetter
from pathlib import Path

from bnqa.files import write_text
from bnqa.formats.typeset import Cell, Figure, Table, latex, markdown, spreadsheet
from bnqa.translation.comparison import Comparison, Record
from bnqa.translation.metrics import METRICS

_TESTS = {"bootstrap": "paired bootstrap", "t-test": "paired t-test on segment scores"}


def write_tables(stem: Path, comparisons: Mapping[str, Comparison]) -> None:
    """Write STEM.md, STEM.tex, and STEM.NAME.csv for scores, pairs, differences and segments."""
    reports = {name: comparison.report for name, comparison in comparisons.items()}
    results, examples = [score_table(reports), *significance_tables(reports)], example_tables(reports)
    pages = {
        "md": "\n".join(["# Translation systems compared\n", *map(markdown, results + examples)]),
        "tex": "\n".join(map(latex, results)),
    }
    sheets: dict[str, list[Record]] = {"scores": [], "pairs": [], "differences": [], "segments": []}
    for name, report in reports.items():
        scores = [{"system": system} | scores for system, scores in report["systems"].items()]
        rows = report | {"scores": scores, "segments": comparisons[name].segments}
        for sheet, records in sheets.items():
            records += [{"test_set": name} | row for row in rows[sheet]]
    pages |= {f"{sheet}.csv": spreadsheet(records) for sheet, records in sheets.items()}
    for suffix, text in pages.items():
        write_text(stem.with_name(f"{stem.name}.{suffix}"), text)


def score_table(reports: Mapping[str, Record]) -> Table:
    """Every system on every test set and metric, as in Table 3 of the BCoQA paper."""
    signatures = next(iter(reports.values()))["signatures"]
    rows: list[list[Cell]] = []
    for name, report in reports.items():
        best = {metric: max(scores[metric] for scores in report["systems"].values()) for metric in signatures}
        for system, scores in report["systems"].items():
            figures = [Figure.of(scores, metric, scores[metric] == best[metric]) for metric in signatures]
            rows.append([name, system, *figures, f"{scores['bleu_as_given']:.2f}"])
    sizes = ", ".join(f"{name} {report['segments']}" for name, report in reports.items())
    methods = "; ".join(f"{METRICS[metric].label} {signature}" for metric, signature in signatures.items())
    return Table(
        "Scores",
        f"On normalized text, with 95% bootstrap intervals and the highest in bold. Segments: {sizes}. "
        f"Signatures: {methods}.",
        ["Test set", "System", *(METRICS[metric].label for metric in signatures), "BLEU as given"],
        rows,
    )


def significance_tables(reports: Mapping[str, Record]) -> list[Table]:
    wins = [table for name, report in reports.items() for table in _win_tables(name, report)]
    return wins + [_pair_table(name, report) for name, report in reports.items() if report["pairs"]]


def example_tables(reports: Mapping[str, Record]) -> list[Table]:
    return [table for name, report in reports.items() for table in _difference_tables(name, report)]


def winners(report: Record) -> dict[str, dict[str, dict[str, bool]]]:
    """By metric, system and other system: whether the first is significantly better."""
    beats: dict[str, dict[str, dict[str, bool]]] = {}
    for pair in report["pairs"]:
        for one, other in permutations((pair["first"], pair["second"])):
            beats.setdefault(pair["metric"], {}).setdefault(one, {})[other] = pair["better"] == one
    return beats


def _win_tables(name: str, report: Record) -> Iterator[Table]:
    """For each metric, a square like the paper's Table 4."""
    systems, method = list(report["systems"]), report["significance"]
    for metric, beats in winners(report).items():
        rows = [[row, *(str(beats[row].get(other, "-")) for other in systems)] for row in systems]
        yield Table(
            f"Significant wins on {name}, by {METRICS[metric].label}",
            f"True where the row's system beats the column's: {_TESTS[method['test']]}, "
            f"p < {method['alpha']} after Holm's correction for the number of pairs "
            f"({comb(len(systems), 2)}).",
            ["System", *systems],
            rows,
        )


def _pair_table(name: str, report: Record) -> Table:
    rows: list[list[Cell]] = [
        [
            METRICS[pair["metric"]].label,
            pair["first"],
            pair["second"],
            Figure.of(pair, "difference"),
            *(f"{pair[key]:.2g} ({pair[f'{key}_corrected']:.2g})" for key in ("bootstrap_p", "t_test_p")),
        ]
        for pair in report["pairs"]
    ]
    return Table(
        f"Differences on {name}",
        f"First minus second, with its 95% interval from {report['significance']['resamples']} resamples. "
        "Each p-value is followed by its corrected value, which is two-sided.",
        ["Metric", "First", "Second", "Difference", "Bootstrap p", "t-test p"],
        rows,
    )


def _difference_tables(name: str, report: Record) -> Iterator[Table]:
    for (metric, *systems), rows in groupby(report["differences"], itemgetter("metric", "first", "second")):
        cells = [
            [
                str(row["line"]),
                row["source"],
                row["reference"],
                *(
                    f"({row[f'{side}_score']:.1f}) {row[f'{side}_translation']}"
                    for side in ("first", "second")
                ),
            ]
            for row in rows
        ]
        yield Table(
            f"Where {' and '.join(systems)} differ most on {name}",
            f"Each translation follows its {METRICS[metric].label} score.",
            ["Line", "Source", "Reference", *systems],
            cells,
        )
