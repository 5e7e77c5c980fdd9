import os
import random
from pathlib import Path

import pytest
from helpers.caches import write_first_release_cache
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from bnqa.models.cache import cached, forget, remembered, stored, uncached
from bnqa.models.cache_file import cache_path, rebuild
from bnqa.models.hub import converted, revision

pytestmark = pytest.mark.usefixtures("empty_cache")

MODEL = {"model": "any"}


class Shouter:
    def __init__(self, fails_at=None):
        self.seen, self.fails_at = [], fails_at

    def __call__(self, texts):
        for text in texts:
            if text == self.fails_at:
                raise ConnectionError
            self.seen.append(text)
            yield {text: text.upper()}


def test_each_distinct_input_is_paid_for_once():
    model = Shouter()
    assert cached({"model": 1}, ["a", "b", "a"], model, "") == ["A", "B", "A"]
    assert cached({"model": 1}, ["c", "b"], model, "") == ["C", "B"]
    assert model.seen == ["a", "b", "c"]


def test_another_setting_is_another_result():
    model = Shouter()
    for beams in (1, 5):
        cached({"beams": beams}, ["a"], model, "")
    assert model.seen == ["a", "a"]


def test_batches_before_a_failure_are_kept():
    with pytest.raises(ConnectionError):
        cached({}, ["a", "b", "c"], Shouter(fails_at="b"), "")
    model = Shouter()
    assert cached({}, ["a", "b", "c"], model, "") == ["A", "B", "C"]
    assert model.seen == ["b", "c"]


def replies(count):
    """Some are long enough to span several pages."""
    return {f"prompt {n}": f"reply {n} " * (1 if n % 50 else n) for n in range(count)}


def fill(results, signature=MODEL):
    cached(signature, list(results), lambda _: [results], "")


def overwrite(path, at, data):
    with path.open("r+b") as file:
        file.seek(at)
        file.write(data)


@pytest.mark.parametrize(
    ("damage", "least_saved"),
    [
        (lambda path: overwrite(path, 0, bytes(100)), 3000),
        (lambda path: overwrite(path, 0, random.Random(0).randbytes(2 * 4096)), 2900),
        (lambda path: overwrite(path, 4096 * 20, random.Random(0).randbytes(3 * 4096)), 2700),
        (lambda path: os.truncate(path, path.stat().st_size * 3 // 4), 2000),
    ],
    ids=["header", "root page", "middle pages", "cut short"],
)
def test_a_damaged_cache_keeps_what_can_be_read(damage, least_saved, capsys):
    paid, asked = replies(3000), []
    fill(paid)
    damage(cache_path())
    damaged = cache_path().read_bytes()

    def ask(prompts):
        asked.extend(prompts)
        yield {prompt: paid[prompt] for prompt in prompts}

    assert cached(MODEL, list(paid), ask, "") == list(paid.values())
    assert len(asked) <= 3000 - least_saved
    assert "the result cache is damaged" in capsys.readouterr().err
    assert [old.read_bytes() for old in cache_path().parent.glob("damaged-*.sqlite")] == [damaged]


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.floats(0, 1), st.binary(min_size=1, max_size=300))
def test_no_damage_gives_a_wrong_result(place, rubbish):
    paid = replies(300)
    cache_path().unlink(missing_ok=True)
    fill(paid)
    overwrite(cache_path(), int(place * cache_path().stat().st_size), rubbish)
    again = cached(MODEL, list(paid), lambda prompts: [{prompt: paid[prompt] for prompt in prompts}], "")
    assert again == list(paid.values())


def test_a_garbled_value_is_computed_again_even_if_it_is_still_json(capsys):
    fill({"a": "APPLE", "b": "B"})
    overwrite(cache_path(), cache_path().read_bytes().index(b"APPLE"), b"AMPLE")
    model = Shouter()
    for _ in range(2):
        assert cached(MODEL, ["a", "b"], model, "") == ["A", "B"]
    assert model.seen == ["a"]
    assert "1 results are garbled" in capsys.readouterr().err


def test_a_rebuild_brings_back_nothing_that_was_forgotten():
    paid = replies(2000)
    fill(paid)
    forget(MODEL, list(paid)[5:])
    rebuild()
    assert set(stored(MODEL, paid)) == set(list(paid)[:5])


def test_a_cache_of_the_first_release_opens_whole():
    write_first_release_cache(cache_path(), MODEL, {"a": "old", ("b", "c"): [0.5]})
    rebuild()
    assert cached(MODEL, ["a", ("b", "c"), "d"], Shouter(), "") == ["old", [0.5], "D"]
    forget(MODEL, ["a"])
    assert stored(MODEL, ["a"]) == {}


def test_of_two_runs_that_compute_one_result_both_keep_the_first():
    def slower(_):
        fill({"a": "first"})
        yield {"a": "second", "b": "second"}

    assert cached(MODEL, ["a", "b"], slower, "") == ["first", "second"]


def test_a_trial_neither_reads_nor_stores_results():
    fill({"a": "old"})
    with uncached():
        assert cached(MODEL, ["a", "b"], Shouter(), "") == ["A", "B"]
        remembered({"hub": "x"}, lambda: 1)
    assert stored(MODEL, ["a", "b"]) == {"a": "old"}
    assert remembered({"hub": "x"}, lambda: 2) == 1


def test_another_precision_is_pointed_out_but_never_used(capsys):
    fill({"a": "from the GPU"}, {"precision": "float16"})
    assert cached({"precision": "int8"}, ["a"], Shouter(), "") == ["A"]
    assert "set the precision to float16" in capsys.readouterr().err


@pytest.mark.parametrize(
    "damage", [Path.unlink, lambda path: path.write_text("weigh"), lambda path: path.write_text("WEIGHTS")]
)
def test_a_damaged_converted_model_is_converted_again(damage, tmp_path, capsys):
    def convert(folder):
        folder.mkdir()
        (folder / "model.bin").write_text("weights")
        os.utime(folder / "model.bin", (1, 1))

    (tmp_path / "model").mkdir()
    weights = converted(str(tmp_path / "model"), "int8", convert) / "model.bin"
    weights.touch()
    converted(str(tmp_path / "model"), "int8", lambda _: pytest.fail("converted a sound copy again"))
    damage(weights)
    converted(str(tmp_path / "model"), "int8", convert)
    assert weights.read_text() == "weights"
    assert "model.bin is damaged or missing" in capsys.readouterr().err


def test_a_folder_is_known_by_its_content_and_converted_once(tmp_path):
    for name, weights in (("a", "1"), ("b", "1"), ("c", "22")):
        (tmp_path / name).mkdir()
        (tmp_path / name / "model.bin").write_text(weights)
    first, copy, other = (str(tmp_path / name) for name in "abc")
    assert revision(first) == revision(copy) != revision(other)
    folder = converted(first, "int8", lambda target: target.mkdir())
    assert converted(copy, "int8", lambda _: pytest.fail("converted again")) == folder
