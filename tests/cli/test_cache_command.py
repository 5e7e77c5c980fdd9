import os
import sqlite3
import threading
from contextlib import closing, contextmanager
from pathlib import Path

import pytest
from helpers.caches import write_first_release_cache

from bnqa.models.cache import cached, remembered, stored
from bnqa.models.cache_file import cache_path

pytestmark = pytest.mark.usefixtures("empty_cache")

HALF = {"translator": ["nllb", 1], "revision": "b" * 40, "precision": "float16"}
HUB = {"hub": "maker/model"}


def fill(signature, results):
    cached(signature, list(results), lambda _: [results], "")


def listing(letter):
    return {"commit": letter * 40, "files": ["config.json"]}


@pytest.fixture
def rented(bnqa, tmp_path):
    """Within the block the cache is another machine's, which then exports it as gpu.sqlite."""

    @contextmanager
    def machine():
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("BNQA_CACHE", str(tmp_path / "rented"))
            yield
            assert bnqa("cache", "export", "gpu.sqlite")[0] == 0

    return machine


def test_show_counts_each_setting(bnqa):
    assert "nothing is cached yet" in bnqa("cache")[1]
    write_first_release_cache(cache_path(), {}, {"a": 1})
    remembered(HUB, lambda: listing("b"))
    fill(HALF, {"a": 1, "b": 2})
    assert [line.strip() for line in bnqa("cache", "show")[1].splitlines()[1:]] == [
        "2  model:maker/model precision:float16 revision:bbbbbbbb translator:nllb,1",
        "1  with no record of their settings",
        f"maker/model is at {'b' * 40}",
    ]


def test_a_merge_adds_what_is_new_and_changes_nothing_else(bnqa, rented):
    with rented():
        write_first_release_cache(cache_path(), HALF, {"a": "theirs", "b": "theirs"})
        fill(HALF, {"c": "theirs", "d": "theirs", "e": "theirs"})
    write_first_release_cache(cache_path(), HALF, {"c": "ours"})
    fill(HALF, {"b": "ours", "e": "ours", "f": "ours"})
    exported = Path("gpu.sqlite").read_bytes()
    assert "3 entries added, 2 were here already" in bnqa("cache", "merge", "gpu.sqlite")[1]
    assert "0 entries added, 5 were here already" in bnqa("cache", "merge", "gpu.sqlite")[1]
    assert stored(HALF, "abcdef") == dict.fromkeys("ad", "theirs") | dict.fromkeys("bcef", "ours")
    assert [file.read_bytes() for file in Path().glob("gpu.sqlite*")] == [exported]


def test_a_model_that_is_new_here_takes_the_revision_of_its_results(bnqa, rented):
    with rented():
        remembered(HUB, lambda: listing("b"))
    assert bnqa("cache", "merge", "gpu.sqlite")[2] == ""
    assert remembered(HUB, pytest.fail) == listing("b")


@pytest.mark.parametrize("ours_is_old", [False, True])
@pytest.mark.parametrize("theirs_is_old", [False, True])
def test_a_model_at_another_revision_stays_and_is_reported(bnqa, rented, ours_is_old, theirs_is_old):
    def pin(letter, is_old):
        if is_old:
            write_first_release_cache(cache_path(), HUB, {"": listing(letter)})
        remembered(HUB, lambda: listing(letter))

    with rented():
        pin("b", theirs_is_old)
    pin("a", ours_is_old)
    assert "stays at aaaaaaaa here, but is at bbbbbbbb" in bnqa("cache", "merge", "gpu.sqlite")[2]
    assert remembered(HUB, pytest.fail) == listing("a")
    if not theirs_is_old:
        assert remembered({"hub": f"maker/model@{'b' * 40}"}, pytest.fail) == listing("b")


def other_database(table):
    def make(path):
        with closing(sqlite3.connect(path)) as database:
            database.execute(f"CREATE TABLE {table}")

    return make


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda path: None, "no such file"),
        (Path.touch, "not a result cache"),
        (lambda path: path.write_text("id,text\n" * 100), "not a result cache"),
        (other_database("runs (id)"), "not a result cache"),
        (other_database("results (run, key, value)"), "not a result cache"),
        (lambda path: path.symlink_to(cache_path()), "the cache in use"),
    ],
)
def test_what_is_not_a_cache_is_refused(bnqa, make, message):
    fill(HALF, {"a": 1})
    before = cache_path().read_bytes()
    make(Path("other.sqlite"))
    status, _, errors = bnqa("cache", "merge", "other.sqlite")
    assert status == 1 and "other.sqlite" in errors and message in errors
    assert cache_path().read_bytes() == before


def test_a_file_that_suffered_on_the_way_is_not_taken_as_whole(bnqa, rented):
    with rented():
        fill(HALF, {str(n): f"text {n}." for n in range(2000)})
    file = Path("gpu.sqlite")
    file.write_bytes(file.read_bytes().replace(b"text 777.", b"test 777."))
    assert "1 were garbled" in bnqa("cache", "merge", file)[1]
    assert stored(HALF, ["777", "778"]) == {"778": "text 778."}
    os.truncate(file, file.stat().st_size // 2)
    status, _, errors = bnqa("cache", "merge", file)
    assert status == 1 and "cut short" in errors


def test_an_export_during_a_run_holds_whole_batches(bnqa):
    started, exported = threading.Event(), threading.Event()

    def batches(texts):
        for start in range(0, len(texts), 100):
            yield dict.fromkeys(texts[start : start + 100], 1)
            started.set()
            exported.wait(0.01 if start < len(texts) - 200 else 60)

    run = threading.Thread(target=cached, args=(HALF, list(map(str, range(3000))), batches, ""))
    run.start()
    assert started.wait(60)
    status = bnqa("cache", "export", "copy.sqlite")[0]
    exported.set()
    run.join()
    with closing(sqlite3.connect("copy.sqlite")) as copy:
        (count,) = copy.execute("SELECT count(*) - 1 FROM results").fetchone()
    assert status == 0 and 0 < count < 3000 and count % 100 == 0
