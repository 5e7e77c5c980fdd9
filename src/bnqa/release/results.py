"""What the pipeline has produced, as DVC knows it."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bnqa.formats.plain import read_json

REPORT = Path("reports/report.html")


@dataclass(frozen=True)
class Plot:
    path: Path
    title: str
    x_label: str
    y_label: str


@dataclass(frozen=True)
class Results:
    """Only the outputs of stages that the parameters call for, so an earlier profile's files play no part."""

    metrics: dict[str, Any]  # By path under metrics/, less the suffix.
    plots: list[Plot]
    datasets: dict[str, str]  # The hash under which DVC stores each.
    params: frozenset[str]  # The keys that these stages read.
    outputs: frozenset[Path]

    def has(self, path: Path) -> bool:
        """Whether the file is an output, or lies in one."""
        return not self.outputs.isdisjoint([path, *path.parents])


def current_results() -> Results:
    from dvc.repo import Repo

    with Repo(".") as repo:
        stages = [
            stage for stage in repo.index.stages if getattr(stage, "name", "") not in ("report", "track")
        ]
        outs = [(Path(out.fs_path).relative_to(repo.root_dir), out) for stage in stages for out in stage.outs]
    outs = sorted((pair for pair in outs if pair[0].exists()), key=lambda pair: pair[0])
    return Results(
        metrics={
            path.with_suffix("").as_posix().removeprefix("metrics/"): read_json(path)
            for path, out in outs
            if out.metric
        },
        plots=[
            Plot(path, *(out.plot.get(label, "") for label in ("title", "x_label", "y_label")))
            for path, out in outs
            if isinstance(out.plot, dict)
        ],
        datasets={
            path.as_posix(): out.hash_info.value for path, out in outs if out.use_cache and out.hash_info
        },
        params=frozenset(key for stage in stages for source in stage.params for key in source.params),
        outputs=frozenset(path for path, _ in outs),
    )
