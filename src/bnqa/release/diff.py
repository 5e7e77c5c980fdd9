"""Which items two versions of a dataset differ in.

Lines are matched by their hashes first, so only those that differ are parsed, and one pair at a time.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any, NamedTuple

import orjson

from bnqa.errors import BnqaError
from bnqa.formats.benchmark import as_instance, is_instance, read_benchmark
from bnqa.formats.conversations import Conversation, read_conversations
from bnqa.formats.plain import iter_objects
from bnqa.progress import progress
from bnqa.release.changes import Change, Record, conversation_changes, instance_changes, turns_of

Files = Mapping[str, Path]  # By part. A file on its own is the part "".
STATUSES = ("added", "removed", "changed")


class Item(NamedTuple):
    id: str
    status: str
    split: str  # Its latest, and "" in a benchmark.
    changes: list[Change]


@dataclass
class Counts:
    old: int = 0
    new: int = 0
    statuses: Counter[tuple[str, str]] = field(default_factory=Counter)  # By status and split.
    kinds: Counter[str] = field(default_factory=Counter)  # The items that have each kind of change.
    turns: Counter[str] = field(default_factory=Counter)

    def summary(self) -> dict[str, Any]:
        totals = {
            name: sum(n for (status, _), n in self.statuses.items() if status == name) for name in STATUSES
        }
        unchanged = self.new - totals["added"] - totals["changed"]
        summary: dict[str, Any] = {"old": self.old, "new": self.new, **totals, "unchanged": unchanged}
        splits = sorted({split for _, split in self.statuses} - {""})
        summary["splits"] = {
            split: {name: self.statuses[name, split] for name in STATUSES} for split in splits
        }
        summary["turns"] = {name: self.turns[name] for name in ("added", "removed")} if self.turns else {}
        return summary | {"changes": dict(sorted(self.kinds.items()))}


class _Place(NamedTuple):
    file: IO[bytes]
    path: Path
    part: str
    line: int
    offset: int


def dataset_of(path: Path) -> str:
    """Which kind of dataset a file holds."""
    for record in iter_objects(path):
        return "benchmark" if is_instance(record) else "splits"
    raise BnqaError(f"{path}: is empty. Give a split or a benchmark.")


def differences(dataset: str, old: Files, new: Files, counts: Counts) -> Iterator[Item]:
    """Each item that differs, in the new version's order, then the removed. `counts` fills as they come."""
    for item in _items(dataset, old, new, counts):
        counts.statuses[item.status, item.split] += 1
        counts.kinds.update({change["kind"] for change in item.changes})
        yield item


def _items(dataset: str, old: Files, new: Files, counts: Counts) -> Iterator[Item]:
    compare = conversation_changes if dataset == "splits" else instance_changes
    with ExitStack() as stack:
        by_hash: dict[int, list[_Place]] = defaultdict(list)
        for digest, place in _lines(dataset, old, stack):
            by_hash[digest].append(place)
            counts.old += 1
        fresh = []
        for digest, place in _lines(dataset, new, stack):
            counts.new += 1
            if twins := by_hash.get(digest):
                twins.pop()
            else:
                fresh.append(place)
        gone: dict[str, list[_Place]] = defaultdict(list)  # Of an id that is repeated, each meets the next.
        for place in (place for places in by_hash.values() for place in places):
            with _record(dataset, place) as record:
                gone[record["id"]].append(place)
        for place in progress(fresh, "Comparing"):
            with _record(dataset, place) as record:
                if not (earlier := gone.get(record["id"])):
                    yield _whole(record, "added", counts)
                    continue
                with _record(dataset, earlier.pop(0)) as before:
                    changes = compare(before, record)
            for change in changes:
                if "turns" in change:
                    counts.turns["added" if change["kind"] == "turns_added" else "removed"] += len(
                        change["turns"]
                    )
            if changes:
                yield Item(record["id"], "changed", record.get("split", ""), changes)
        for place in (place for places in gone.values() for place in places):
            with _record(dataset, place) as record:
                yield _whole(record, "removed", counts)


def _whole(record: Record, status: str, counts: Counts) -> Item:
    if not is_instance(record):
        counts.turns[status] += len(turns_of(record))
    return Item(record["id"], status, record.get("split", ""), [])


def _lines(dataset: str, files: Files, stack: ExitStack) -> Iterator[tuple[int, _Place]]:
    for part, path in files.items():
        file, offset = stack.enter_context(_as_lines(dataset, path)), 0
        for number, line in enumerate(file, 1):
            if not line.isspace():
                yield hash((part, line)), _Place(file, path, part, number, offset)
            offset += len(line)


@contextmanager
def _as_lines(dataset: str, path: Path) -> Iterator[IO[bytes]]:
    """The file itself if it is as bnqa writes them, and otherwise a copy that is."""
    with path.open("rb", buffering=1 << 16) as file:
        if _is_ours(file.readline(1 << 24)):
            file.seek(0)
            yield file
            return
    records = read_benchmark(path) if dataset == "benchmark" else map(_as_record, read_conversations(path))
    with TemporaryFile() as copy:
        copy.writelines(orjson.dumps(record, option=orjson.OPT_APPEND_NEWLINE) for record in records)
        copy.seek(0)
        yield copy


def _is_ours(first_line: bytes) -> bool:
    with suppress(orjson.JSONDecodeError):
        match orjson.loads(first_line):
            case {"documents": list()} | {"id": str(), "questions": [{"question": str()}, *_]}:
                return True
    return not first_line  # An empty file is an empty split.


def _as_record(conversation: Conversation) -> Record:
    turns = conversation.turns
    return {
        "id": conversation.id,
        "story": conversation.story,
        "questions": [{"turn_id": turn.turn_id, "question": turn.question} for turn in turns],
        "answers": [
            {"turn_id": turn.turn_id, "answer": turn.answer, "references": turn.references} for turn in turns
        ],
    }


@contextmanager
def _record(dataset: str, place: _Place) -> Iterator[Record]:
    """The line's record. A field that the block misses in it is blamed on the line."""
    where = f"{place.path}, line {place.line}"
    place.file.seek(place.offset)
    try:
        record = orjson.loads(place.file.readline())
        if dataset == "benchmark":
            yield as_instance(record, where)
        else:
            yield {**record, "id": str(record["id"]), "split": place.part or record.get("split", "")}
    except orjson.JSONDecodeError as error:
        raise BnqaError(f"{where}: not valid JSON ({error.msg}). Correct the file there.") from error
    except (KeyError, TypeError, AttributeError) as error:
        raise BnqaError(
            f"{where}: a field is missing or of the wrong type ({error}), here or in this item's other "
            "version. `bnqa check` shows what a file lacks."
        ) from error
