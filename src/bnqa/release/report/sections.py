"""What a section of the report consists of, and the wording that sections share."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from bnqa.formats.typeset import Table
from bnqa.release.report.charts import Charts, Dots
from bnqa.release.report.run import Record, Run


@dataclass(frozen=True)
class Rejection:
    id: str
    score: float
    source: str
    translation: str


@dataclass(frozen=True)
class Rejections:
    reason: str
    caption: str
    examples: Sequence[Rejection]


@dataclass(frozen=True)
class Folded:
    """Detail that opens on a click, and is printed only if open."""

    title: str
    blocks: Sequence[Table | Charts]


Block = Table | Charts | Dots | Rejections | Folded


@dataclass(frozen=True)
class Section:
    title: str
    finding: str
    blocks: Sequence[Block]
    signatures: Mapping[str, str] = field(default_factory=dict)


def origins(run: Run) -> Section | None:
    if not run.datasets:
        return None
    hashes = Table(
        "DVC's hashes",
        "As in dvc.lock, and in the MLflow run's datasets.",
        ["Output", "MD5"],
        list(run.datasets.items()),
    )
    finding = f"These figures belong to {counted(len(run.datasets), 'versioned output')}."
    return Section("Versions", finding, [Folded("Every output's hash", [hashes])])


def with_interval(record: Record, key: str, unit: str = "", digits: int = 1) -> str:
    value, low, high = (f"{record[name]:.{digits}f}" for name in (key, f"{key}_low", f"{key}_high"))
    return f"{value}{unit} ({low} to {high})"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def spoken(key: str) -> str:
    return key.replace("_", " ")


def tally(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{count:,} {spoken(name)}" for name, count in counts.items() if count)
