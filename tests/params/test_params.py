import shutil
from pathlib import Path

import pytest

from bnqa.errors import BnqaError
from bnqa.files import project_file
from bnqa.params.load import checked, read_yaml
from bnqa.params.profiles import profile_params
from bnqa.params.schema import Params

PARAMS = Path("params.yaml")


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"filter": {"treshold": 0.8}}, "`filter.treshold` is not a parameter. Did you mean `threshold`?"),
        ({"downloads": {"a": {"name": "a", "url": "b", "sha": "c"}}}, "`downloads.a.sha`.*`sha256`"),
        ({"downloads": {"a": {"name": "../a", "url": "b"}}}, "`downloads.a.name` is '../a'"),
        ({"downloads": {"a": {"name": "a"}}}, "`downloads.a.url` is missing"),
        ({"filter": {"threshold": 80}}, "`filter.threshold` is 80"),
        ({"filter": {"threshold": "high"}}, "`filter.threshold` is 'high'"),
    ],
)
def test_a_bad_parameter_is_named(values, message):
    with pytest.raises(BnqaError, match=f"params.yaml: {message}"):
        checked(Params, values, "params.yaml")


def test_an_empty_file_is_named(bnqa):
    PARAMS.touch()
    assert "params.yaml: holds no keys and values" in bnqa("preflight")[2]


@pytest.fixture
def use(bnqa):
    Path("dvc.yaml").touch()
    return lambda *arguments: bnqa("use", *arguments)


@pytest.mark.parametrize("profile", sorted(path.stem for path in project_file("profiles").glob("*.yaml")))
def test_the_written_file_reads_back_as_the_profile(profile, use):
    assert use(profile)[0] == 0
    assert checked(Params, read_yaml(PARAMS), PARAMS) == profile_params(profile)


@pytest.mark.parametrize(("edit", "named"), [("seed: 7", "seed"), ("seed: 1 # Mita's choice", "comments")])
def test_edits_are_never_discarded_unasked(edit, named, use):
    use("sample")
    edited = PARAMS.read_text().replace("\nseed: 1", f"\n{edit}")
    PARAMS.write_text(edited)
    status, _, errors = use("german")
    assert (status, named in errors) == (1, True)
    assert (use("sample")[0], PARAMS.read_text()) == (0, edited)
    assert (use("german", "--force")[0], read_yaml(PARAMS)["language"]) == (0, "de")


def test_a_file_from_before_a_parameter_existed_has_no_edits(use, sample):
    shutil.copytree(sample, "data/sample")
    use("sample")
    older = PARAMS.read_text().replace("cluster: null\n", "")
    PARAMS.write_text(older.replace("passages.jsonl}", "passages.jsonl, licence: Apache-2.0}"))
    assert use("german")[0] == 0


def test_own_files_become_a_profile_that_is_not_overwritten_unasked(use):
    for name in ("first.json", "second.json"):
        Path(name).touch()
    assert use("--conversations", "first.json", "--language", "de")[0] == 0
    params = checked(Params, read_yaml(PARAMS), PARAMS)
    assert (params.profile, params.branches.conversations, params.branches.long_context) == (
        "own",
        ["main"],
        [],
    )
    assert "profiles/own.yaml holds another set-up" in use("--conversations", "second.json")[2]
    assert (use("sample")[0], use("own")[0]) == (0, 0)
    assert checked(Params, read_yaml(PARAMS), PARAMS) == params


def test_new_files_are_not_passed_over_for_the_old_ones_once_their_profile_is_renamed(use):
    for name in ("first.json", "second.json"):
        Path(name).touch()
    use("--conversations", "first.json")
    Path("profiles/own.yaml").rename("profiles/first.yaml")
    status, _, errors = use("--conversations", "second.json")
    assert (status, "--force" in errors, Path("profiles/own.yaml").exists()) == (1, True, False)
    assert use("--conversations", "second.json", "--force")[0] == 0
    assert list(read_yaml(PARAMS)["conversations"]["sources"]) == ["second"]


def test_an_unknown_profile_lists_the_known_ones(use):
    assert "german, open, paper, sample" in use("opne")[2]
