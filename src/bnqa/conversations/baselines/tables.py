"""The baselines as Tables 7 and 12 of the BCoQA paper in one, and the verdict on filtering."""

from collections.abc import Mapping
from statistics import stdev
from typing import Any

from bnqa.formats.typeset import Cell, Figure, Table

_BY_TYPE = {
    "yes_no": ("Yes/no EM", "em"),
    "unknown": ("Unknown EM", "em"),
    "short": ("Short F1", "f1"),
    "long": ("Long F1", "f1"),
}
_LOSSES = {
    "inputs_cut": "lost old turns or passage text from {:,} test inputs",
    "answers_cut": "ran into its length limit in {:,} answers",
    "answers_refused": "refused {:,} questions",
}
_FEW_TURNS = 1000


def baseline_tables(results: Mapping[str, Any]) -> list[Table]:
    tables = [_scores_table(results)]
    return [*tables, _filtering_table(results["filtering"])] if results["filtering"] else tables


def _scores_table(results: Mapping[str, Any]) -> Table:
    rows: list[list[Cell]] = []
    remarks = []
    test = results["rows"]["majority"]
    for name, row in results["rows"].items():
        runs = list(row["runs"].values())
        trained_on = runs[0].get("train", {}).get("inputs")
        seeds = f"{len(runs)} (SD of F1 {stdev(run['f1'] for run in runs):.2f})" if len(runs) > 1 else "1"
        by_type = (
            Figure.of(row["by_type"][kind], measure) if kind in row["by_type"] else "none"
            for kind, (_, measure) in _BY_TYPE.items()
        )
        training = [f"{trained_on:,}", seeds] if trained_on else ["", ""]
        rows.append([name, *training, Figure.of(row, "em"), Figure.of(row, "f1"), *by_type])
        if trained_on and trained_on < _FEW_TURNS:
            remarks.append(
                f"{name} had so few turns to learn from that its score shows only that the path works."
            )
        if row["turns"] < test["turns"]:
            remarks.append(f"{name} is scored on only {row['turns']:,} of those turns.")
        if row["missing"]:
            remarks.append(f"{name} has no answer to {row['missing']} turns.")
        counts = runs[0].get("test", {})
        remarks += [f"{name} {text.format(counts[key])}." for key, text in _LOSSES.items() if counts.get(key)]
    caption = (
        f"On {test['turns']:,} test turns in {test['conversations']:,} conversations, with 95% intervals "
        f"({results['signature']})."
    )
    header = ["Baseline", "Training turns", "Seeds", "EM", "F1", *(title for title, _ in _BY_TYPE.values())]
    return Table("Conversational QA baselines", " ".join([caption, *remarks]), header, rows)


def _filtering_table(filtering: Mapping[str, Any]) -> Table:
    def verdict(gain: Mapping[str, Any]) -> str:
        if gain["p"] >= 0.05:
            return "no difference shown"
        return ("helped" if gain["f1"] > 0 else "hurt") + (", but on one seed" if gain["seeds"] == 1 else "")

    caption = (
        "The filtered arm's F1 minus the other arm's. The random arm has as many turns as the filtered "
        "one, so size plays no part there. Intervals cover the choice of test conversations and, with "
        "several seeds, the seeds."
    )
    rows = [
        [name, Figure.of(gain, "f1"), f"{gain['p']:.3f}", verdict(gain)] for name, gain in filtering.items()
    ]
    return Table("Did filtering help?", caption, ["Against", "F1 gained", "p", "Verdict"], rows)  # type: ignore[arg-type]
