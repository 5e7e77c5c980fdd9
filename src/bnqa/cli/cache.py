"""`bnqa cache`"""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from bnqa.models.cache_file import cache_path, rebuild
from bnqa.models.cache_transfer import contents, export, merge


def add_arguments(parser: ArgumentParser) -> None:
    parser.set_defaults(action=_show)
    actions = parser.add_subparsers(metavar="ACTION")
    actions.add_parser("show", help="count the results of each model and setting (the default)")
    exporting = actions.add_parser("export", help="copy the cache to one file, also while it is in use")
    exporting.add_argument("file", type=Path)
    exporting.set_defaults(action=_export)
    merging = actions.add_parser("merge", help="add the results of exported caches")
    merging.add_argument("files", type=Path, nargs="+", metavar="file")
    merging.set_defaults(action=_merge)
    repairing = actions.add_parser("repair", help="rebuild the cache from every result that can be read")
    repairing.set_defaults(action=lambda _: rebuild())


def run(options: Namespace) -> None:
    options.action(options)


def _show(_: Namespace) -> None:
    if not cache_path().exists():
        print(f"{cache_path()}: nothing is cached yet.")
        return
    counts, undescribed, revisions = contents()
    names = {commit[:8]: model.partition("@")[0] for model, commit in revisions.items()}
    print(f"{cache_path()}: {_size(cache_path())}")
    for signature, count in sorted(counts, key=lambda entry: -entry[1]):
        model = names.get(str(signature.get("revision"))[:8]) if "model" not in signature else None
        print(f"{count:>12,}  {_described({'model': model, **signature})}")
    if undescribed:
        print(f"{undescribed:>12,}  with no record of their settings")
    for model, commit in revisions.items():
        print(f"{model} is at {commit}")


def _export(options: Namespace) -> None:
    export(options.file)
    print(f"{options.file}: {_size(options.file)}. On the other machine, run `bnqa cache merge` on it.")


def _merge(options: Namespace) -> None:
    for file in options.files:
        added, present, garbled = merge(file)
        left_out = f" {garbled:,} were garbled and are left out." if garbled else ""
        print(f"{file}: {added:,} entries added, {present:,} were here already.{left_out}")


def _described(settings: dict[str, Any]) -> str:
    def shown(name: str, value: Any) -> str:
        if isinstance(value, dict):
            return _described(value)
        text = ",".join(map(str, value)) if isinstance(value, list) else str(value)
        return f"{name}:{text[: 8 if name == 'revision' else 60]}"

    return " ".join(shown(name, value) for name, value in settings.items() if value not in (None, {}))


def _size(path: Path) -> str:
    return f"{path.stat().st_size / 1e6:,.1f} MB"
