"""More conversations cost only their own segments. The cache is real, and the models behind it are not."""

from zlib import crc32

import pytest
from helpers.conversations import coqa, save

from bnqa.conversations import parts
from bnqa.formats.plain import read_json
from bnqa.formats.tables import read_parquet
from bnqa.models import cache
from bnqa.models.scorers import labse
from bnqa.models.translators import neural
from bnqa.params.schema import Params
from bnqa.stages import estimate, import_conversations, paths, repair, segment, translate
from bnqa.stages import filter as filter_stage

IN_BANGLA = str.maketrans("abcdefghijklmnopqrstuvwxyz.", "কখগঘচছজঝটঠডঢণতথদধনপফবভমযরল।")


@pytest.fixture
def asked(tmp_path, monkeypatch, empty_cache):
    """Each English text that reaches a model, by what it is asked for."""
    log = {"translation": [], "alternatives": [], "score": []}

    def made_up(signature, item):
        if "translator" not in signature:
            log["score"].append(item[0])
            return 0.9 if "আর " in item[1] or crc32(item[0].encode()) % 2 else 0.1
        log["translation" if signature["count"] == 1 else "alternatives"].append(item)
        text = item.lower().translate(IN_BANGLA)
        return [text, f"আর {text}"][: signature["count"]]

    def cached(signature, inputs, _, label):
        return cache.cached(
            signature, inputs, lambda missing: [{item: made_up(signature, item) for item in missing}], label
        )

    monkeypatch.setattr(neural, "cached", cached)
    monkeypatch.setattr(labse, "cached", cached)
    monkeypatch.setattr(parts, "SEGMENTS_A_PART", 250)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "model").mkdir()
    (tmp_path / "model" / "config.json").write_text("{}")
    return log


def run_all(path):
    params = Params(
        conversations={"sources": {"mine": {"path": str(path)}}},
        translate={"system": {"name": "nllb-600m", "model": "model"}},
        estimate={"scorer": {"name": "labse", "model": "model"}},
    )
    import_conversations.run(params, "mine")
    for stage in (segment, translate, estimate, repair, filter_stage):
        stage.run(params)
    return {line["id"]: line for file in paths.SPLITS.glob("*.jsonl") for line in read_json(file)}


def test_one_percent_more_pays_for_nothing_old_and_moves_nothing(asked, tmp_path):
    old = [coqa(f"c{number}", f"This is story {number}. It ends here.") for number in range(100)]
    before = run_all(save(tmp_path, old))
    assert len(before) == 100
    assert sorted(asked["translation"]) == sorted(set(read_parquet(paths.SEGMENTS)["source"]))
    assert asked["alternatives"]

    for texts in asked.values():
        texts.clear()
    sentences = [f"Mira sold mill {number}." for number in (2, 3, 5, 7, 11, 13)]
    after = run_all(save(tmp_path, [coqa("new", " ".join([*sentences, "It ends here."])), *old]))
    assert sorted(asked["translation"]) == sorted(sentences)
    assert set(asked["score"]) == set(sentences)
    assert set() < set(asked["alternatives"]) < set(sentences)
    assert after.pop("new") and after == before
