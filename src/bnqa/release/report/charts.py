"""The report's charts, as data. charts.html draws them, so that the browser sets their text and colours."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Self

from bnqa.formats.typeset import Figure

_MOST_POINTS = 200  # A panel is not much wider in pixels.


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    ticks: Mapping[float, str]
    logarithmic: bool = False

    @classmethod
    def spanning(cls, low: float, high: float) -> Self:
        """From the round number at or under `low` to the one at or over `high`, in about five steps."""
        rough = (high - low) / 5 or 1
        unit = 10 ** math.floor(math.log10(rough))
        step = next(unit * times for times in (1, 2, 5, 10) if unit * times >= rough)
        first = math.floor(low / step)
        ticks = [round(step * at, 10) for at in range(first, max(math.ceil(high / step), first + 1) + 1)]
        return cls(ticks[0], ticks[-1], {tick: f"{tick:,.10g}" for tick in ticks})

    @classmethod
    def counts(cls, most: int) -> Self:
        """Powers of ten, from low enough that a count of 1 shows."""
        powers = range(len(str(most)) + 1)
        labels = {10.0**power: f"{10 ** (power % 3)}{['', 'k', 'M', 'G'][power // 3]}" for power in powers}
        return cls(0.5, max(labels), labels, logarithmic=True)

    def place(self, value: float) -> float:
        """The percentage of the axis that lies before the value."""
        ends = [min(max(value, self.low), self.high), self.low, self.high]
        value, low, high = map(math.log, ends) if self.logarithmic else ends
        return round(100 * (value - low) / (high - low), 2)


@dataclass(frozen=True)
class Point:
    x: float
    y: float
    low: float
    high: float


@dataclass(frozen=True)
class Series:
    name: str
    points: Sequence[Point]
    colour: int | Literal["grey", "paper"]
    # Bars and steps take the points as the left edges of equal bins that fill the axis.
    style: Literal["line", "dashed", "bars", "steps"] = "line"
    marked: bool = False

    @classmethod
    def of(cls, name: str, rows: Sequence[Mapping[str, Any]], colour: int, dashed: bool = False) -> Self:
        """From rows as `write_curves` takes them. A long curve is thinned, and keeps both its ends."""
        finite = [row for row in rows if math.isfinite(row["y"])]
        shown = [*finite[: -1 : len(finite) // _MOST_POINTS + 1], *finite[-1:]]
        points = [Point(row["x"], row["y"], row["low"], row["high"]) for row in shown]
        return cls(name, points, colour, "dashed" if dashed else "line", marked=len(points) < 10)


@dataclass(frozen=True)
class Panel:
    title: str
    x: Axis
    series: Sequence[Series]
    note: str = ""
    threshold: float | None = None


@dataclass(frozen=True)
class Charts:
    """Panels side by side, with one vertical axis and one legend."""

    title: str
    caption: str
    x_label: str
    y_label: str
    y: Axis
    panels: Sequence[Panel]

    @property
    def legend(self) -> list[Series]:
        return list({series.name: series for panel in self.panels for series in panel.series}.values())


@dataclass(frozen=True)
class Dots:
    """A row for each figure: its name, a dot on its interval, and the numbers."""

    title: str
    caption: str
    x: Axis
    rows: Mapping[str, Figure]
    reference: float | None = None
    digits: int = 1


PERCENT = Axis(0, 100, {tick: str(tick) for tick in range(0, 101, 25)})
SCORE = Axis.spanning(0, 1)
