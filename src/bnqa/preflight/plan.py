"""What `dvc repro` would do, as DVC itself sees it."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from bnqa.errors import BnqaError


class Plan(NamedTuple):
    wanted: set[str]  # The targets and all upstream, as `read@keyword` and also as `read`.
    due: set[str]  # Those of them that have changed, or follow one that has.
    outputs: list[Path]  # What any stage writes, the user's own stages too.


def dvc_plan(targets: Sequence[str]) -> Plan | None:
    """None where DVC cannot tell, as outside a repository: then every stage counts."""
    from dvc.exceptions import DvcException
    from dvc.repo import Repo
    from networkx import ancestors

    logging.getLogger("dvc").setLevel(logging.ERROR)
    try:
        with Repo() as repo:
            graph = repo.index.graph  # Its edges point upstream.
            collected = (repo.stage.collect(target, with_deps=True) for target in targets)
            wanted = {stage for stages in collected for stage in stages} or set(graph)
            changed = _changed(repo, wanted)
            due = changed.union(*(ancestors(graph, stage) for stage in changed)) & wanted
            outputs = [Path(out.fs_path) for stage in graph if stage.cmd for out in stage.outs]
            return Plan(_names(wanted), _names(due), outputs)
    except DvcException as error:
        if targets:
            raise BnqaError(
                f"DVC cannot find what {', '.join(targets)} needs ({error}). See `dvc stage list`."
            ) from error
        return None


def _changed(repo: Any, stages: set[Any]) -> set[Any]:
    from dvc.lock import LockError

    try:
        with repo.lock:
            return {stage for stage in stages if stage.changed()}
    except LockError:  # A run is under way.
        return stages


def _names(stages: set[Any]) -> set[str]:
    return {name for stage in stages for name in (stage.addressing, stage.addressing.partition("@")[0])}
