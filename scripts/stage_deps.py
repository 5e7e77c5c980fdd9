"""Rewrites each stage's code dependencies in dvc.yaml from its imports, which DVC does not follow."""

import re
import textwrap
from pathlib import Path

import grimp

ROOT = Path(__file__).parents[1]
# Named as folders, which keeps dvc.yaml short and covers what is imported by name or shipped as data.
WHOLE_FOLDERS = ("params", "text", "validation", "models.chat", "models.scorers", "models.translators")
# A stage's name in its command, all up to its `deps`, and the code that ends that list.
STAGE = re.compile(
    r"(cmd: scripts/stage (\w+)(?:(?!cmd:).)*?^( +)deps: \[)(.*?)(\])", re.DOTALL | re.MULTILINE
)


def code_of(stage: str, graph: grimp.ImportGraph) -> list[str]:
    modules: set[str] = set()
    waiting = {f"bnqa.stages.{stage}", "bnqa.stages.__main__"}
    while waiting:
        module = waiting.pop()
        modules.add(module)
        folder = _folder_of(module)
        near = graph.find_descendants(folder) if folder else set()
        parent = {module.rpartition(".")[0]} - {""}
        waiting |= (graph.find_modules_directly_imported_by(module) | near | parent) - modules
    paths = {ROOT / "src" / (_folder_of(module) or module).replace(".", "/") for module in modules}
    return sorted(path.relative_to(ROOT).as_posix() for path in map(_source, paths) if path.stat().st_size)


def _folder_of(module: str) -> str | None:
    return next((f"bnqa.{name}" for name in WHOLE_FOLDERS if f"{module}.".startswith(f"bnqa.{name}.")), None)


def _source(path: Path) -> Path:
    if not path.is_dir():
        return path.with_suffix(".py")
    return path if _folder_of(".".join(path.relative_to(ROOT / "src").parts)) else path / "__init__.py"


def with_code_deps(pipeline: str) -> str:
    graph = grimp.build_graph("bnqa", cache_dir=None)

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
