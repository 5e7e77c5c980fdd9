"""A calibration's result in words, for the terminal, the report and the dataset card."""

from collections.abc import Mapping
from typing import Any

from bnqa.formats.ratings import GOOD_RATING
from bnqa.text.languages import LANGUAGES


def verdict(report: Mapping[str, Any]) -> str:
    """The result in a sentence or two."""
    if report["threshold"] is None:
        return f"No threshold: {report['reason']}."
    warning = f" Take care: {report['warning']}." if "warning" in report else ""
    return (
        "Threshold {threshold:g} (95% interval {threshold_low:g} to {threshold_high:g}) for {target:g}% "
    ).format_map(report) + f"rated above {GOOD_RATING}, fitted on {basis(report)}.{warning}"


def basis(report: Mapping[str, Any]) -> str:
    names = " and ".join(LANGUAGES[code].name for code in report["language"].split("+"))
    return f"{report['count']} rated {names} segments"
