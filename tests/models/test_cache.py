import pytest

from bnqa.errors import BnqaError
from bnqa.models.cache import cached
from bnqa.models.hub import converted, revision

pytestmark = pytest.mark.usefixtures("empty_cache")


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


def test_a_damaged_cache_is_named_and_left_alone(empty_cache):
    empty_cache.mkdir()
    (empty_cache / "results.sqlite").write_text("rubbish" * 100)
    with pytest.raises(BnqaError, match=r"results\.sqlite.*move it away"):
        cached({}, ["a"], Shouter(), "")
    assert (empty_cache / "results.sqlite").read_text() == "rubbish" * 100


def test_a_folder_is_known_by_its_content_and_converted_once(tmp_path):
    for name, weights in (("a", "1"), ("b", "1"), ("c", "22")):
        (tmp_path / name).mkdir()
        (tmp_path / name / "model.bin").write_text(weights)
    first, copy, other = (str(tmp_path / name) for name in "abc")
    assert revision(first) == revision(copy) != revision(other)
    folder = converted(first, "int8", lambda target: target.mkdir())
    assert converted(copy, "int8", lambda _: pytest.fail("converted again")) == folder
