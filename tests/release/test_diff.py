import copy
import gzip
import json

import pytest
from helpers.conversations import coqa, save
from helpers.projects import new_project
from hypothesis import given
from hypothesis import strategies as st

from bnqa.files import write_jsonl
from bnqa.release.diff import Counts, differences
from bnqa.release.versions import DATASETS


def conversation(name, turns=3):
    numbers = range(1, turns + 1)
    return {
        "id": name,
        "story": "নদীর ধারে একটি বাড়ি। " * 9 + "শেষ।",
        "questions": [{"turn_id": turn, "question": f"প্রশ্ন {turn}?", "score": 0.9} for turn in numbers],
        "answers": [{"turn_id": turn, "answer": f"উত্তর {turn}", "score": 0.9} for turn in numbers],
    }


def instance(name, texts="abc", gold=0):
    documents = [{"title": text.upper(), "content": text} for text in texts]
    return {
        "id": name,
        "question": "?",
        "answer": "a",
        "documents": documents,
        "relevant_document_index": gold,
    }


def splits(folder, **parts):
    for name in ("train", "validation", "test"):
        write_jsonl(folder / f"{name}.jsonl", parts.get(name, []))
    return folder


def kinds(report):
    return {
        item["id"]: [each["kind"] for each in item["changes"]] or item["status"] for item in report["items"]
    }


def test_splits_show_what_happened_to_each_conversation(bnqa, tmp_path):
    old = {name: conversation(name) for name in ("same", "gone", "cut", "moved", "worded", "scored")}
    new = copy.deepcopy(old) | {"cut": conversation("cut", 1), "fresh": conversation("fresh", 4)}
    new["worded"]["story"] = new["worded"]["story"].replace("শেষ", "সমাপ্ত")
    new["worded"]["answers"][1]["answer"] += "\u200c"
    new["scored"]["questions"][0]["score"] = 0.8
    del new["gone"]
    splits(tmp_path / "old", train=old.values())
    splits(tmp_path / "new", test=[new.pop("moved")], train=reversed(new.values()))
    status, text, _ = bnqa("diff", "old", "new", "--out", "diff.json")
    report = json.loads((tmp_path / "diff.json").read_bytes())["splits"]
    assert status == 0
    assert kinds(report) == {
        "fresh": "added",
        "gone": "removed",
        "cut": ["turns_dropped"],
        "moved": ["moved"],
        "worded": ["story", "answer"],
        "scored": ["other_fields"],
    }
    assert report["counts"]["turns"] == {"added": 4, "removed": 5}
    for line in (
        "splits: 6 -> 6 conversations (1 added, 1 removed, 4 changed, 1 unchanged)",
        "turns dropped: 2, 3",
        "moved: train -> test",
        "story: '…বাড়ি। শেষ।' -> '…বাড়ি। সমাপ্ত।'",
        r"answer 2: 'উত্তর 2' -> 'উত্তর 2\u200c'",
        "other fields: questions.score",
    ):
        assert line in text
    assert "~ and 3 more" in bnqa("diff", "old", "new", "--show", 1)[1]
    assert "2 removed" in bnqa("diff", "old", "new/train.jsonl")[1]


def test_a_benchmark_tells_gold_from_distractors_and_order(bnqa, tmp_path):
    write_jsonl(tmp_path / "old.jsonl", map(instance, ["same", "gold", "others", "order", "answer"]))
    new = [instance("gold", "xbc"), instance("others", "abx"), instance("order", "bac", 1)]
    write_jsonl(tmp_path / "new.jsonl", [instance("same"), *new, instance("answer") | {"answer": "b"}])
    _, text, _ = bnqa("diff", "old.jsonl", "new.jsonl", "--out", "diff.json")
    report = json.loads((tmp_path / "diff.json").read_bytes())["benchmark"]
    assert kinds(report) == {
        "gold": ["gold"],
        "others": ["distractors"],
        "order": ["order"],
        "answer": ["answers"],
    }
    assert report["items"][1]["changes"][0]["removed"][0]["title"] == "C"
    assert "distractors: 1 removed, 1 added" in text


def test_the_way_a_file_is_saved_is_no_change(bnqa, tmp_path):
    records = [instance("a"), instance("b")]
    write_jsonl(tmp_path / "plain.jsonl", records)
    lines = "".join(json.dumps(record, sort_keys=True) + "\r\n\r\n" for record in records)
    (tmp_path / "windows.jsonl").write_text(lines, encoding="utf-8-sig")
    (tmp_path / "list.json.gz").write_bytes(gzip.compress(json.dumps(records, indent=1).encode()))
    for name in ("windows.jsonl", "list.json.gz"):
        assert "0 changed, 2 unchanged" in bnqa("diff", "plain.jsonl", name)[1]


def test_published_layouts_compare_too(bnqa, tmp_path):
    old, new = (save(tmp_path, [coqa("a", turns=turns)], f"{turns}.json") for turns in (1, 2))
    assert "turns added: 2" in bnqa("diff", old, new)[1]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["a.jsonl", "b.jsonl"], "no dataset in common"),
        (["a.jsonl", "c.jsonl"], "c.jsonl: no such file"),
        (["a.jsonl", "cut.jsonl", "--out", "out.json"], "cut.jsonl, line 2"),
        (["a.jsonl", "a.jsonl", "--out", "a.jsonl"], "would be overwritten"),
    ],
)
def test_bad_input_is_explained(arguments, message, bnqa, tmp_path):
    write_jsonl(tmp_path / "a.jsonl", [conversation("a")])
    write_jsonl(tmp_path / "b.jsonl", [instance("b")])
    (tmp_path / "cut.jsonl").write_bytes((tmp_path / "a.jsonl").read_bytes() + b'{"id": "b", "sto')
    status, _, error = bnqa("diff", *arguments)
    assert status == 1 and message in error and not (tmp_path / "out.json").exists()


_VERSION = st.lists(st.tuples(st.sampled_from("abcd"), st.integers(1, 3)), max_size=6)


@given(_VERSION, _VERSION)
def test_every_item_is_accounted_for_even_with_repeated_ids(tmp_path_factory, old, new):
    folder, counts = tmp_path_factory.getbasetemp(), Counts()
    for name, version in (("old", old), ("new", new)):
        (folder / name).write_text(
            "".join(json.dumps(conversation(*each)) + "\n" for each in [("z", 1), *version])
        )
    list(differences("splits", {"": folder / "old"}, {"": folder / "new"}, counts))
    summary, turns = counts.summary(), counts.turns
    assert summary["added"] - summary["removed"] == len(new) - len(old)
    assert turns["added"] - turns["removed"] == sum(n for _, n in new) - sum(n for _, n in old)
    assert (summary["unchanged"] == counts.old == counts.new) == (sorted(old) == sorted(new))


@pytest.mark.slow
def test_revisions_come_from_the_cache_or_the_remote(tmp_path):
    project = new_project(tmp_path / "project")
    outs = list(DATASETS["splits"].values())
    stage = {"cmd": "mkdir -p data/splits && cp source/* data/splits", "deps": ["source"], "outs": outs}
    (project.root / "dvc.yaml").write_text(json.dumps({"stages": {"filter": stage}}))
    project.run("dvc", "remote", "add", "-d", "shared", tmp_path / "remote")
    project.commit("unrun")
    for tag, turns in (("v1", 3), ("v2", 2)):
        splits(project.root / "source", train=[conversation("a", turns)])
        project.run("dvc", "repro")
        project.commit(tag)
    assert "turns dropped: 3" in project.run("bnqa", "diff", "v1")
    assert "needs dvc.lock committed" in project.attempt("bnqa", "diff", "unrun").stderr

    colleague = project.clone(tmp_path / "colleague")
    assert "dvc push" in colleague.attempt("bnqa", "diff", "v1", "v2").stderr
    project.run("dvc", "push", "--all-tags")
    assert "turns dropped: 3" in colleague.run("bnqa", "diff", "v1", "v2")
    assert "dvc pull" in colleague.attempt("bnqa", "diff", "v1").stderr
    assert "v3 of this project cannot be opened" in colleague.attempt("bnqa", "diff", "v3", "v1").stderr


def test_a_parquet_copy_points_to_its_json_lines(bnqa, tmp_path):
    (tmp_path / "train.parquet").write_bytes(b"PAR1\xff")
    assert "give the .jsonl beside it" in bnqa("diff", "train.parquet", "train.parquet")[2]
