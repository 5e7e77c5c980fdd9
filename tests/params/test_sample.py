import shutil
from pathlib import Path

import pytest
from helpers.projects import Project

from bnqa.params.sample import read_params


@pytest.fixture
def edit(bnqa, sample):
    """Changes keys of the sample's params.yaml, and gives what the stages then see."""
    shutil.copytree(sample, "data/sample")
    Path("dvc.yaml").touch()
    Path("mine.json").write_text("[]")
    bnqa("use", "sample")

    def change(values):
        for key, value in values.items():
            Project(Path()).set(key, value)
        params, notes = read_params()
        return params, {stage: " ".join(text for at, text in notes if at == stage) for stage, _ in notes}

    return change


def test_the_sample_itself_runs_as_written_and_is_credited(edit):
    params, notes = edit({})
    assert (notes, params.translate.system.name, list(params.repair.systems)) == ({}, "recorded", ["careful"])
    sources = [*params.conversations.sources.values(), *params.collect.passages.values()]
    assert {(each.credit, each.licence) for each in sources} == {
        ("bnqa's model-written sample", "Apache-2.0")
    }


@pytest.mark.parametrize("key", ["coqa-train", "quac-dev"])
def test_one_changed_path_is_enough_for_conversations(edit, key):
    params, notes = edit({f"conversations.sources.{key}.path": "mine.json"})
    (source,) = params.conversations.sources.values()
    assert (source.path, source.role, source.credit, source.licence) == ("mine.json", "mixed", "", "")
    assert (params.translate.system.name, params.translate.system.model) == ("nllb-600m", None)
    assert (params.repair.systems, params.calibrate.ratings) == ({}, {})
    assert set(notes) == {"segment", "translate", "repair", "calibrate"}
    assert "facebook/nllb-200-distilled-600M translates" in notes["translate"]


def test_a_training_file_and_a_dev_file_keep_their_roles(edit):
    params, _ = edit({f"conversations.sources.coqa-{role}.path": "mine.json" for role in ("train", "dev")})
    assert [source.role for source in params.conversations.sources.values()] == ["train", "dev"]


def test_the_sample_is_known_by_its_content(edit):
    shutil.copy("data/sample/coqa-train.json", "copy.json")
    assert edit({"conversations.sources.coqa-train.path": "copy.json"})[1] == {}
    shutil.copy("mine.json", "data/sample/quac-dev.json")
    assert list(edit({})[0].conversations.sources) == ["quac-dev"]


def test_naming_a_translator_leaves_the_recording_behind(edit):
    params, _ = edit({"translate.system.name": "banglat5"})
    assert params.translate.system.weights == "csebuetnlp/banglat5_nmt_en_bn"


def test_a_recording_of_ones_own_is_never_replaced(edit):
    own = {"conversations.sources.coqa-train.path": "mine.json", "recordings.hasty.translation": "mine.json"}
    params, notes = edit(own)
    assert (params.translate.system.name, "translate" in notes) == ("recorded", False)


def test_passages_without_questions_get_the_remedy(edit):
    params, notes = edit({"collect.passages.sample.path": "mine.json"})
    assert params.collect.passages["sample"].licence == ""
    assert "set `questions.sources.sample.path`" in notes["build"]
    params, _ = edit({"questions.generators": {"written": {"chat": {"preset": "gpt-4.1-nano"}}}})
    assert params.questions.sources == {}


def test_a_wiki_replaces_the_sample_only_once_it_is_enabled(edit):
    assert edit({"collect.wikis": {"local": {"api": "http://127.0.0.1/api.php"}}})[0].collect.passages
    assert not edit({"collect.wikis.local.enabled": True})[0].collect.passages
