"""Rewrites each stage's code dependencies in dvc.yaml from its imports, which DVC does not follow."""

import re
import textwrap
from pathlib import Path

import grimp

ROOT = Path(__file__).parents[1]
# DVC pays for each entry on every run, so these packages, and all subpackages, are named as folders.
# That also covers what they import by name or ship as data.
SHARED = ("formats", "params", "text", "validation")
# A stage's name in its command, all up to its `deps`, and the code that ends that list.
STAGE = re.compile(
    r"(cmd: scripts/stage (\w+)(?:(?!cmd:).)*?^( +)deps: \[)(.*?)(\])", re.DOTALL | re.MULTILINE
)


def code_of(stage: str, graph: grimp.ImportGraph) -> list[str]:
    modules: set[str] = set()
    waiting = {"bnqa", f"bnqa.stages.{stage}", "bnqa.stages.__main__"}
    while waiting:
        module = waiting.pop()
        modules.add(module)
        waiting |= graph.find_modules_directly_imported_by(module)
        if _entry(module).is_dir():
            folder = ".".join(_entry(module).relative_to(ROOT / "src").parts)
            waiting |= {folder, *graph.find_descendants(folder)}
        waiting -= modules
    return sorted(
        path.relative_to(ROOT).as_posix() for path in set(map(_entry, modules)) if path.stat().st_size
    )


def _entry(module: str) -> Path:
    """The file or folder that stands for a module."""
    parts = module.split(".")
    depth = 2 if set(parts[1:2]) & set(SHARED) else 3
    path = ROOT.joinpath("src", *parts[:depth])
    if not path.is_dir():
        return path.with_suffix(".py")
    return path if len(parts) >= depth else path / "__init__.py"


def with_code_deps(pipeline: str) -> str:
    graph = grimp.build_graph("bnqa", cache_dir=None, exclude_type_checking_imports=True)

    def rewrite(found: re.Match[str]) -> str:
        start, stage, indent, listed, end = found.groups()
        data = [name for name in re.findall(r"[^,\s]+", listed) if not name.startswith("src/")]
        lines = [line for group in (data, code_of(stage, graph)) for line in _wrapped(group, indent)]
        return "\n".join([start, *lines, indent + end])

    return STAGE.sub(rewrite, pipeline)


def _wrapped(names: list[str], indent: str) -> list[str]:
    inside = indent + "  "
    text = " ".join(f"{name}," for name in names)
    return textwrap.wrap(text, 120, initial_indent=inside, subsequent_indent=inside, break_on_hyphens=False)


if __name__ == "__main__":
    file = ROOT / "dvc.yaml"
    file.write_text(with_code_deps(file.read_text()))
