"""What changed between two versions of one conversation, or of one benchmark instance."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from bnqa.formats.benchmark import Instance, content_id

Record = dict[str, Any]
Change = dict[str, Any]  # Its `kind`, and then `old` and `new`, or a list.


def conversation_changes(old: Record, new: Record) -> list[Change]:
    changes = list(_changed("moved", old["split"], new["split"])) if old["split"] and new["split"] else []
    changes += _changed("story", old["story"], new["story"])
    before, after = turns_of(old), turns_of(new)
    for kind, turns in (("turns_dropped", before.keys() - after), ("turns_added", after.keys() - before)):
        changes += [{"kind": kind, "turns": sorted(turns)}] if turns else []
    others = _other_fields(old, new, ("split", "story", "questions", "answers", "sentences"))
    if old["story"] == new["story"] and old.get("sentences") != new.get("sentences"):
        others.add("sentences")
    for turn, was in before.items():
        if (now := after.get(turn, was)) == was:
            continue
        for name, earlier, later in zip(("question", "answer"), was, now, strict=True):
            if earlier[name] != later[name]:
                changes.append({"kind": name, "turn": turn, "old": earlier[name], "new": later[name]})
            elif (references := [each.get("references") for each in (earlier, later)])[0] != references[1]:
                changes.append(
                    {"kind": "references", "turn": turn, "old": references[0], "new": references[1]}
                )
            else:
                others |= {f"{name}s.{field}" for field in _other_fields(earlier, later, ())}
    if old["story"] != new["story"]:  # The evidence is a part of the story, and moves with it.
        others = {field for field in others if not field.startswith("answers.evidence")}
    return changes + _details(others)


def turns_of(conversation: Record) -> dict[int, tuple[Record, Record]]:
    answers = {answer["turn_id"]: answer for answer in conversation["answers"]}
    return {each["turn_id"]: (each, answers[each["turn_id"]]) for each in conversation["questions"]}


def instance_changes(old: Instance, new: Instance) -> list[Change]:
    (gold_before, before), (gold_after, after) = _documents(old), _documents(new)
    changes = [
        *_changed("question", old["question"], new["question"]),
        *_changed("answers", old["answers"], new["answers"]),
        *_changed("gold", gold_before["content"], gold_after["content"]),
    ]
    others = _other_fields(old, new, ("question", "answer", "answers", "documents", "metadata"))
    others -= {"relevant_document_index", "context_length"}  # These follow from the documents.
    metadata = _other_fields(old["metadata"], new["metadata"], ("passage_id",))
    if before.keys() != after.keys():
        removed = [_label(document) for text, document in before.items() if text not in after]
        added = [_label(document) for text, document in after.items() if text not in before]
        changes.append({"kind": "distractors", "removed": removed, "added": added})
    elif list(before) != list(after) or old["relevant_document_index"] != new["relevant_document_index"]:
        places = {"old": old["relevant_document_index"], "new": new["relevant_document_index"]}
        changes.append({"kind": "order", **places})
    if [each["content"] for each in old["documents"]] != [each["content"] for each in new["documents"]]:
        metadata.discard("credits")
    kept = [(document, after[text]) for text, document in before.items() if text in after]
    kept += [(gold_before, gold_after)] if gold_before["content"] == gold_after["content"] else []
    others |= {f"documents.{field}" for pair in kept for field in _other_fields(*pair, ())}
    return changes + _details(others | {f"metadata.{field}" for field in metadata})


def _documents(instance: Instance) -> tuple[Record, dict[str, Record]]:
    """The gold, and the distractors by their text."""
    documents = list(instance["documents"])
    gold = documents.pop(instance["relevant_document_index"])
    return gold, {document["content"]: document for document in documents}


def _label(document: Record) -> dict[str, str]:
    return {"title": document["title"], "passage_id": content_id(document["content"])}


def _changed(kind: str, old: Any, new: Any) -> Iterator[Change]:
    if old != new:
        yield {"kind": kind, "old": old, "new": new}


def _other_fields(old: Mapping[str, Any], new: Mapping[str, Any], told: Iterable[str]) -> set[str]:
    return {name for name in (old.keys() | new.keys()) - set(told) if old.get(name) != new.get(name)}


def _details(fields: set[str]) -> list[Change]:
    return [{"kind": "other_fields", "fields": sorted(fields)}] if fields else []
