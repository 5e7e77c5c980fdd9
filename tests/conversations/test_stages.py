"""The sample through every stage, with the real checks and gates. Text length stands in for the scorer."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pyarrow.parquet as pq
import pytest
from helpers.conversations import recorded, sample_recording
from helpers.tiny_labse import make_labse
from ruamel.yaml import YAML

from bnqa.conversations import method, parts, sources
from bnqa.conversations.splits import SPLITS
from bnqa.errors import BnqaError
from bnqa.files import write_json, write_parquet
from bnqa.formats.conversations import read_conversations
from bnqa.formats.plain import read_json
from bnqa.formats.tables import read_parquet
from bnqa.params.sample import in_effect
from bnqa.params.schema import Params
from bnqa.stages import estimate, import_conversations, paths, repair, segment, translate
from bnqa.stages import filter as filter_stage
from bnqa.translation import quality


def sample_params(sample, folder, **changes):
    hasty, careful = (
        recorded(folder / f"{name}.parquet", sample_recording(sample, name)) for name in ("hasty", "careful")
    )
    sources = {
        f"{layout}-{role}": {"path": str(sample / f"{layout}-{role}.json"), "role": role, "dataset": "quac"}
        for layout in ("coqa", "quac")
        for role in ("train", "dev")
    }
    values = {
        "conversations": {"sources": sources},
        "translate": {"system": hasty},
        "repair": {"systems": {"careful": careful}},
    }
    return Params(**values | changes)


def run_all(params):
    for key in params.conversations.sources:
        import_conversations.run(params, key)
    for stage in (segment, translate, estimate, repair, filter_stage):
        stage.run(params)


def lines(name):
    return read_json(paths.SPLITS / f"{name}.jsonl")


def length_scores(patch):
    def score_pairs(_, pairs):
        return [min(len(source), len(text)) / max(len(source), len(text)) / 2 + 0.5 for source, text in pairs]

    patch.setattr(quality, "score_pairs", score_pairs)
    patch.setattr(method, "scorer_signature", lambda _: "lengths")


@pytest.fixture(scope="module")
def finished(sample, tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        length_scores(patch)
        params = sample_params(sample, folder)
        run_all(params)
    return folder, params


@pytest.fixture
def params(finished, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(finished[0], tmp_path / "project"))
    return finished[1]


def at(params, threshold):
    return params.model_copy(update={"filter": params.filter.model_copy(update={"threshold": threshold})})


def test_every_line_can_be_traced(params):
    english = {
        each.id: each
        for source in params.conversations.sources.values()
        for each in read_conversations(Path(source.path))
    }
    for line in (line for name in SPLITS for line in lines(name)):
        original = english[line["id"]]
        assert " ".join(each["english"] for each in line["sentences"]).split() == original.story.split()
        for question, answer, turn in zip(line["questions"], line["answers"], original.turns, strict=False):
            assert (question["english"], answer["english"]) == (turn.question, turn.answer)
            assert answer["evidence"] == line["story"][answer["evidence_start"] : answer["evidence_end"]]
            assert bool(answer["evidence"]) == bool(turn.answers[0].evidence)
            assert (answer["origin"] == "table") == (answer["type"] in ("yes_no", "unknown"))
    assert (
        max(
            len(turn.references)
            for each in read_conversations(paths.SPLITS / "test.jsonl")
            for turn in each.turns
        )
        == 4
    )


def test_repair_clears_flags_and_brings_answers_back_to_their_evidence(params):
    found = read_json(paths.METRICS / "repair.json")
    assert found["after"]["flagged"] < found["before"]["flagged"] / 5
    assert found["after"]["evidence_match"] > found["before"]["evidence_match"] + 10
    assert len(read_json(paths.CONVERSATIONS / "unfiltered_train.jsonl")) == 20


def test_a_new_threshold_keeps_the_test_split_and_accounts_for_everything(params):
    test, train = lines("test"), lines("train")
    filter_stage.run(at(params, 0.8))
    assert lines("test") == test and lines("train") != train
    parts = [
        part for line in lines("train") for key in ("sentences", "questions", "answers") for part in line[key]
    ]
    assert min(part["score"] for part in parts) >= 0.8
    metrics = read_json(paths.METRICS / "filter.json")
    assert metrics["turns"]["kept"] == sum(len(line["answers"]) for name in SPLITS for line in lines(name))
    assert metrics["turns"]["rejected"] == sum(metrics["turns_lost_by_reason"].values())
    assert metrics["segments"]["rejected"] == len(read_parquet(paths.CONVERSATIONS / "rejects.parquet"))
    for counts in metrics["splits"].values():
        assert counts["turns_kept"] == sum(counts[name] for name in ("yes_no", "unknown", "short", "long"))
    assert "threshold 0.8" in (paths.SPLITS / "README.md").read_text()


def test_no_setting_for_the_training_data_moves_the_test_split(params, monkeypatch):
    length_scores(monkeypatch)

    def rerun(repairing, filtering):
        changes = {"repair": repairing, "filter": filtering}
        changed = params.model_copy(
            update={key: getattr(params, key).model_copy(update=value) for key, value in changes.items()}
        )
        repair.run(changed)
        filter_stage.run(changed)

    test, train = lines("test"), lines("train")
    rerun({"below": 0.95}, {"threshold": 0.6, "require_evidence_match": True})
    assert lines("test") == test and lines("train") != train
    assert "under 0.95 (0.5 in the test split)" in (paths.SPLITS / "README.md").read_text()
    rerun({"test_below": 0.95}, {})
    assert lines("test") != test and lines("train") == train


def test_a_calibrated_threshold_comes_with_its_basis(params, capsys):
    fit = {"threshold": 0.61, "threshold_low": 0.4, "threshold_high": 1, "warning": "too few ratings"}
    write_json(paths.CALIBRATION, fit | {"target": 85, "count": 70, "language": "hi"})
    filter_stage.run(at(params, "calibrated"))
    metrics = read_json(paths.METRICS / "filter.json")
    assert (metrics["threshold"], metrics["test_threshold"]) == (0.61, 0.5)
    for text in (capsys.readouterr().err, (paths.SPLITS / "README.md").read_text()):
        assert "fitted on 70 rated Hindi segments. Take care: too few ratings." in text


def test_an_empty_split_is_refused_and_nothing_is_overwritten(params):
    before = lines("train")
    with pytest.raises(BnqaError, match=r"train split.*`filter\.threshold` 1, mostly for low_score"):
        filter_stage.run(at(params, 1.0))
    assert lines("train") == before


def test_a_lower_threshold_is_not_advised_for_a_flag(params):
    table = read_parquet(paths.REPAIRED)
    write_parquet(paths.REPAIRED, table.assign(flags=[["loop"]] * len(table)))
    with pytest.raises(BnqaError, match=r"mostly for loop\. That fails at any threshold\. Add conv"):
        filter_stage.run(params)


def test_the_card_describes_the_files(params):
    def described(value, features):
        assert list(value) == [feature["name"] for feature in features]
        for feature in features:
            if isinstance(feature.get("list"), list):
                for item in value[feature["name"]]:
                    described(item, feature["list"])

    _, matter, text = (paths.SPLITS / "README.md").read_text().split("---\n", 2)
    for line in lines("test"):
        described(line, YAML().load(matter)["dataset_info"]["features"])
    assert "Share alike" in text and "Choi" in text and "kept as spans" in text


def test_without_checks_and_repair_only_scores_count(sample, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    length_scores(monkeypatch)
    run_all(sample_params(sample, tmp_path, estimate={"checks": False}, repair={"enabled": False}))
    segments = read_parquet(paths.REPAIRED)
    assert not segments["repaired"].any() and not segments["flags"].map(len).any()
    assert segments["matches_evidence"].isna().all()


@pytest.mark.slow
def test_the_filter_loads_no_model_and_gives_the_same_bytes(params):
    def written():
        return {
            path: path.read_bytes() for folder in (paths.DATA, paths.METRICS) for path in folder.rglob("*.*")
        }

    filter_stage.run(in_effect(params).params)
    before = written()
    YAML().dump(params.model_dump(mode="json", exclude_defaults=True), Path("params.yaml"))
    code = "import sys; from bnqa.stages.__main__ import run_stage; run_stage('filter'); print(*sys.modules)"
    environment = os.environ | {"PYTHONHASHSEED": "7"}
    done = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True, env=environment
    )
    assert not {"torch", "onnxruntime", "transformers"} & set(done.stdout.split())
    assert written() == before


def in_small_parts(patch):
    patch.setattr(parts, "SEGMENTS_A_PART", 200)
    patch.setattr(sources, "CONVERSATIONS_A_PART", 4)


def outputs():
    return {
        path: pq.read_table(path).to_pydict() if path.suffix == ".parquet" else path.read_bytes()
        for folder in (paths.DATA, paths.METRICS)
        for path in folder.rglob("*.*")
    }


def test_the_size_of_the_parts_changes_no_output(params, monkeypatch):
    length_scores(monkeypatch)
    in_small_parts(monkeypatch)
    before = outputs()
    run_all(params)
    assert pq.ParquetFile(paths.REPAIRED).num_row_groups > 2
    assert outputs() == before


def test_a_part_may_keep_nothing(params, monkeypatch):
    table = read_parquet(paths.REPAIRED)
    lost = table["conversation"].isin(table["conversation"].unique()[[0, 1, -1]])
    write_parquet(paths.REPAIRED, table.assign(score=table["score"].mask(lost, 0)))
    filter_stage.run(params)
    before = outputs()
    monkeypatch.setattr(parts, "SEGMENTS_A_PART", 30)
    filter_stage.run(params)
    assert outputs() == before


def test_a_fault_in_the_last_part_names_its_row_and_leaves_the_old_output(params, monkeypatch):
    length_scores(monkeypatch)
    in_small_parts(monkeypatch)
    table = read_parquet(paths.TRANSLATIONS)
    table.loc[len(table) - 1, "id"] = table.loc[0, "id"]
    write_parquet(paths.TRANSLATIONS, table)
    before = outputs()
    with pytest.raises(BnqaError, match=rf"No id is repeated. Not so in rows 1 \(.*\), {len(table)} \("):
        estimate.run(params)
    assert outputs() == before


def test_new_splits_never_stand_beside_the_old_card(params, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(filter_stage, "copy_as_parquet", interrupt)
    with pytest.raises(KeyboardInterrupt):
        filter_stage.run(at(params, 0.8))
    assert {path.suffix for path in paths.SPLITS.iterdir()} == {".jsonl"}
    assert not (paths.METRICS / "filter.json").exists()


def test_one_command_writes_what_the_stages_do(params, bnqa, monkeypatch, tmp_path):
    length_scores(monkeypatch)
    monkeypatch.chdir(tmp_path / "project")
    filter_stage.run(in_effect(params).params)
    before = outputs()
    for folder in (paths.DATA, paths.METRICS):
        shutil.rmtree(folder)
    YAML().dump(params.model_dump(mode="json", exclude_defaults=True), Path("params.yaml"))
    status, printed, _ = bnqa("splits")
    assert status == 0 and f"kept {read_json(paths.METRICS / 'filter.json')['turns']['kept']} of" in printed
    assert outputs() == before


@pytest.mark.slow
def test_one_command_also_fetches_replays_and_calibrates(bnqa, sample, monkeypatch):
    monkeypatch.setenv("BNQA_MIRROR", str(sample))
    scorer = {"name": "labse", "model": make_labse(Path("labse").absolute())}
    written = {
        "downloads": {name: {"name": f"{name}.json", "url": "unused"} for name in ("coqa-train", "unwanted")},
        "recordings": {
            "careful": {
                "source": str(sample / "translations/segments.en"),
                "translation": str(sample / "translations/careful.bn"),
            }
        },
        "conversations": {"sources": {"coqa": {"path": "data/downloads/coqa-train.json"}}},
        "translate": {"system": {"name": "recorded", "model": "data/recordings/careful.parquet"}},
        "estimate": {"scorer": scorer},
        "calibrate": {"ratings": {"sample": {"path": str(sample / "ratings.csv")}}, "target": 0.3},
        "filter": {"threshold": "calibrated", "test_threshold": 0},
    }
    write_json(Path("params.yaml"), written)
    status, _, errors = bnqa("splits")
    assert status == 0, errors
    assert read_json(paths.METRICS / "filter.json")["threshold"] == read_json(paths.CALIBRATION)["threshold"]


@pytest.mark.parametrize(
    ("written", "message"), [(None, "no params.yaml here"), ("{}", "`conversations.sources` is empty")]
)
def test_one_command_says_what_it_lacks(bnqa, written, message):
    if written:
        Path("params.yaml").write_text(written)
    status, _, errors = bnqa("splits")
    assert status == 1 and message in errors


def test_a_repair_on_other_hardware_keeps_the_signature_of_the_stored_scores(params, monkeypatch):
    length_scores(monkeypatch)
    monkeypatch.setattr(method, "scorer_signature", lambda _: "laptop")
    repair.run(params)
    signatures = {each["role"]: each["signature"] for each in read_json(paths.METHOD)["models"]}
    assert (signatures["Quality scores"], signatures["Quality scores in repair"]) == ("lengths", "laptop")
