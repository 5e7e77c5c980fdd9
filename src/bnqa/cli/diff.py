"""`bnqa diff`"""

from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import IO, Any

import orjson

from bnqa.cli.options import refuse_overwriting
from bnqa.errors import BnqaError, some
from bnqa.files import replacing
from bnqa.release.changes import Change
from bnqa.release.diff import STATUSES, Counts, Files, Item, dataset_of, differences
from bnqa.release.versions import DATASETS, NotInVersion, version_files

_NOUNS = {"splits": "conversations", "benchmark": "instances"}
_MARKS = dict(zip(STATUSES, "+-~", strict=True))
_CHANGES_SHOWN, _CHARACTERS_SHOWN = 5, 60


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "old", help="a Git tag, branch or commit; or a file, or a dataset's or project's folder"
    )
    parser.add_argument("new", nargs="?", default=".", help="the same (default: this project as it is now)")
    parser.add_argument("--dataset", choices=DATASETS, help="default: each that both versions have")
    parser.add_argument(
        "--show",
        type=int,
        default=10,
        metavar="N",
        help="items of each status to list (default: %(default)s)",
    )
    parser.add_argument("--out", type=Path, metavar="FILE", help="every difference in full, as JSON")


def run(options: Namespace) -> None:
    with ExitStack() as stack:
        pairs = _shared(options, stack)
        out = None
        if options.out:
            refuse_overwriting(
                options.out, *(path for pair in pairs.values() for at in pair for path in at.values())
            )
            out = stack.enter_context(stack.enter_context(replacing(options.out)).open("wb"))
            out.write(orjson.dumps({"old": options.old, "new": options.new})[:-1])
        told = [_compared(dataset, *pair, options.show, out) for dataset, pair in pairs.items()]
        if out:
            out.write(b"}\n")
    print("\n\n".join(told))


def _shared(options: Namespace, stack: ExitStack) -> dict[str, tuple[Files, Files]]:
    """The files of each dataset that both versions have."""
    names = [options.dataset] if options.dataset else list(DATASETS)
    # Paths go first, so that a revision is not fetched for a dataset that the other side lacks.
    sides = sorted({options.old, options.new}, key=lambda side: not Path(side).exists())
    pairs, absent = {}, []
    for dataset in names:
        try:
            files = {side: _files(side, dataset, stack) for side in sides}
        except NotInVersion as error:
            absent.append(str(error))
        else:
            old, new = files[options.old], files[options.new]
            pairs[dataset] = _counterpart(old, new), _counterpart(new, old)
    if not pairs:
        raise BnqaError("\n  ".join([f"{options.old} and {options.new} have no dataset in common.", *absent]))
    return pairs


def _files(side: str, dataset: str, stack: ExitStack) -> Files:
    path = Path(side)
    if path.is_file():
        if dataset_of(path) != dataset:
            raise NotInVersion(f"{path} holds no {_NOUNS[dataset]}.")
        return {"": path}
    if not path.is_dir():
        if path.suffix.lower() in (".jsonl", ".json", ".gz"):
            raise BnqaError(f"{path}: no such file. Check the path.")
        return stack.enter_context(version_files(dataset, side))
    inside = {part: path / Path(name).name for part, name in DATASETS[dataset].items()}
    found = {part: file for part, file in inside.items() if file.is_file()}
    return found or stack.enter_context(version_files(dataset, repo=side))


def _counterpart(files: Files, other: Files) -> Files:
    """Against a lone train.jsonl, only the training split counts."""
    if "" in other and (part := other[""].name.partition(".")[0]) in files:
        return {"": files[part]}
    return files


def _compared(dataset: str, old: Files, new: Files, show: int, out: IO[bytes] | None) -> str:
    """The text to print. The JSON is written as the items come, since all of them may not fit in memory."""
    counts, seen = Counts(), Counter[str]()
    lines: dict[str, list[str]] = {status: [] for status in STATUSES}
    if out:
        out.write(b',\n"%s":{"items":[' % dataset.encode())
    for item in differences(dataset, old, new, counts):
        if out:
            out.write((b",\n" if seen else b"\n") + orjson.dumps(item._asdict()))
        seen[item.status] += 1
        if seen[item.status] <= show:
            lines[item.status] += _item_lines(item)
    if out:
        out.write(b'],\n"counts":%s}' % orjson.dumps(counts.summary()))
    for status, count in seen.items():
        if count > show > 0:
            lines[status].append(f"{_MARKS[status]} and {count - show:,} more")
    return "\n".join(
        [*_count_lines(dataset, counts.summary()), *(line for each in lines.values() for line in each)]
    )


def _count_lines(dataset: str, summary: Mapping[str, Any]) -> Iterator[str]:
    def listed(counts: Mapping[str, int]) -> str:
        return ", ".join(f"{count:,} {name.replace('_', ' ')}" for name, count in counts.items())

    totals = {name: summary[name] for name in (*STATUSES, "unchanged")}
    yield f"{dataset}: {summary['old']:,} -> {summary['new']:,} {_NOUNS[dataset]} ({listed(totals)})"
    for name, counts in (*summary["splits"].items(), ("turns", summary["turns"])):
        if counts:
            yield f"  {name}: {listed(counts)}"
    if changes := summary["changes"]:
        yield "  changes: " + ", ".join(f"{kind.replace('_', ' ')} in {n:,}" for kind, n in changes.items())


def _item_lines(item: Item) -> Iterator[str]:
    name = item.id if item.id.isprintable() else repr(item.id)
    yield f"{_MARKS[item.status]} {name}" + (f" ({item.split})" if item.split else "")
    yield from (f"    {_told(change)}" for change in item.changes[:_CHANGES_SHOWN])
    if (more := len(item.changes) - _CHANGES_SHOWN) > 0:
        yield f"    and {more} more"


def _told(change: Change) -> str:
    kind = change["kind"].replace("_", " ")
    match change:
        case {"kind": "moved", "old": old, "new": new}:
            return f"moved: {old} -> {new}"
        case {"kind": "order", "old": old, "new": new}:
            return f"order: the gold's index {old} -> {new}"
        case {"turns": values} | {"fields": values}:
            return f"{kind}: {some(values)}"
        case {"removed": removed, "added": added}:
            return f"{kind}: {len(removed)} removed, {len(added)} added"
    turn = f" {change['turn']}" if "turn" in change else ""
    texts = [
        text if isinstance(text, str) else " | ".join(text or ()) for text in (change["old"], change["new"])
    ]
    # Long texts are shown from the word before their first difference.
    same = next((at for at, pair in enumerate(zip(*texts, strict=False)) if pair[0] != pair[1]), None)
    start = min(texts, key=len)[:same].rstrip(" ").rfind(" ") + 1
    start *= max(map(len, texts)) > _CHARACTERS_SHOWN
    return f"{kind}{turn}: " + " -> ".join(_excerpt(text, start) for text in texts)


def _excerpt(text: str, start: int) -> str:
    """Quoted, which also shows a change in invisible characters."""
    end = start + _CHARACTERS_SHOWN
    return repr(f"{'…' * bool(start)}{text[start:end]}{'…' * (end < len(text))}")
