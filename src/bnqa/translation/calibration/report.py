"""Everything that calibration finds, as JSON."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd

from bnqa.formats.ratings import GOOD_RATING
from bnqa.params.calibration import Calibrate
from bnqa.params.conversations import Estimate
from bnqa.translation.calibration.agreement import CORRELATIONS, correlations, distribution, rater_agreement
from bnqa.translation.calibration.rated import rated_segments
from bnqa.translation.calibration.sample import Sample
from bnqa.translation.calibration.threshold import RESAMPLES, fit_threshold

TARGETS = (0.8, 0.85, 0.9)
Report = dict[str, Any]


def calibrate(
    files: Mapping[str, pd.DataFrame], settings: Calibrate, estimate: Estimate, language: str, seed: int
) -> Report:
    """Fit to the tables from `load_ratings`. Other languages count only when `language` has no ratings."""
    if not files:
        return {"threshold": None, "reason": "`calibrate.ratings` names no ratings"}
    used = {name: table for name, table in files.items() if table["language"].iloc[0] == language} or files
    rated, scores, signature = rated_segments(used, estimate, settings.second_scorer)
    fits = {target: fit_threshold(rated, target, seed) for target in sorted({*TARGETS, settings.target})}
    report: Report = {
        **fits[settings.target],
        "target": round(100 * settings.target, 2),
        "language": "+".join(sorted(set(rated["language"]))),
        "count": len(rated),
        "flagged": int(rated["flagged"].sum()),
        "signature": f"{signature}|checks:{'yes' if estimate.checks else 'no'}|good:>{GOOD_RATING}"
        f"|resamples:{RESAMPLES}|seed:{seed}",
        "files": {
            name: {
                "language": table["language"].iloc[0],
                "ratings": len(table),
                "raters": table["rater"].nunique(),
                "used": name in used,
            }
            for name, table in files.items()
        },
        "targets": {f"{100 * target:g}": fit for target, fit in fits.items()},
        "correlations": {},
        "distributions": {},
        "raters": {},
    }
    for group, rows in _groups(rated):
        weights = rows["weight"]
        report["correlations"][group] = {
            name: correlations(values[rows.index], rows["rating"], weights) for name, values in scores.items()
        }
        report["distributions"][group] = {
            **{name: distribution(values[rows.index], weights) for name, values in scores.items()},
            "rating": distribution(rows["rating"], weights, top=100),
        }
        report["raters"][group] = rater_agreement(rows["ratings"], weights)
    return report


def describe_corpus(segments: pd.DataFrame, sample: Sample, scorer: str) -> Report:
    """The first scorer's scores of all segments, the second's of the pool, and how the two agree."""
    second, name = sample.second, str(sample.second.name)
    distributions = {
        group: {scorer: distribution(rows["score"], np.ones(len(rows)))} for group, rows in _groups(segments)
    }
    agreement = {}
    for group, rows in _groups(sample.pool):
        distributions[group][name] = distribution(second[rows.index], np.ones(len(rows)))
        agreement[group] = {name: correlations(second[rows.index], rows["score"], np.ones(len(rows)))}
    return {"distributions": distributions, "correlations": agreement, "strata": sample.strata}


def headline(report: Report) -> Report:
    """What is worth comparing between runs."""
    short = {
        key: value for key, value in report.items() if not isinstance(value, dict) and key != "signature"
    }
    if "targets" in report:
        short["thresholds"] = {target: fit["threshold"] for target, fit in report["targets"].items()}
        first = next(iter(report["correlations"]["all"].values()))
        short |= {name: first[name] for name in CORRELATIONS if name in first}
    return short


def _groups(table: pd.DataFrame) -> Iterator[tuple[str, pd.DataFrame]]:
    yield "all", table
    kinds = {kind: table["kind"] == kind for kind in ("story", "question", "answer")}
    for name, rows in {**kinds, "repaired": table["repaired"]}.items():
        if rows.any():
            yield name, table[rows]
