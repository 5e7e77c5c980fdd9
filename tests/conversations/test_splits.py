import pytest
from helpers.conversations import QUAC, coqa, save

from bnqa.conversations.sources import admit, read_english, read_imported, write_imported
from bnqa.conversations.splits import source_role
from bnqa.errors import BnqaError
from bnqa.params.conversations import Conversations, Source


@pytest.fixture
def roster(tmp_path):
    def of(**sources):
        """Each source is its records and its settings."""
        paths = {key: save(tmp_path, records, f"{key}.json") for key, (records, _) in sources.items()}
        settings = Conversations(
            sources={key: {"path": str(paths[key]), **more} for key, (_, more) in sources.items()}
        )
        return admit(lambda key: read_english(paths[key]), settings).set_index("id")

    return of


def many(count, prefix="c"):
    return [coqa(f"{prefix}{number}") for number in range(count)]


def test_adding_conversations_moves_none(roster):
    before, after = (
        roster(mine=(many(100), {})),
        roster(other=(many(50, "x"), {}), mine=(many(400)[::-1], {})),
    )
    assert (after.loc[before.index, "split"] == before["split"]).all()
    assert after["split"].value_counts(normalize=True).to_dict() == pytest.approx(
        {"train": 0.8, "validation": 0.1, "test": 0.1}, abs=0.05
    )


@pytest.mark.parametrize("prefix", "abcdefghij")
@pytest.mark.parametrize("count", [3, 5])
def test_a_tiny_unlabelled_file_fills_all_three_splits(roster, count, prefix):
    assert set(roster(mine=(many(count, prefix), {}))["split"]) == {"train", "validation", "test"}


def test_a_dev_story_never_trains_even_respaced_or_beyond_the_limit(roster):
    twins = [coqa("twin", "this is STORY d0.  It ends here"), coqa("late", "This is story d9. It ends here!")]
    table = roster(train=([*many(5), *twins], {"role": "train"}), my_dev=(many(10, "d"), {"limit": 8}))
    assert table.loc[["twin", "late", "d9"], "rejected"].tolist() == [
        *["story_is_held_out"] * 2,
        "beyond_limit",
    ]
    assert set(table.loc[table["source"] == "my_dev", "split"]) == {"validation", "test"}


@pytest.mark.parametrize(
    ("key", "path", "role"),
    [
        *(("a", name, "dev") for name in ("val_v0.2.json", "CoqaDev.json", "DEVSET.json", "dev/coqa.json")),
        ("coqa-dev", "part2.json", "dev"),
        *(("a", name, "mixed") for name in ("latest.json", "festival.json", "/home/dev/data/device.json")),
    ],
)
def test_a_dev_set_is_known_by_its_key_file_or_folder(key, path, role):
    assert source_role(key, Source(path=path)) == role


def test_a_section_that_holds_a_dev_story_never_trains(roster):
    def story(numbers):
        return " ".join(
            f"In its year {n} the band toured the coast, and then made a record." for n in numbers
        )

    training = [coqa("whole", story(range(20))), coqa("quotes", story([4, *range(30, 36)])), *many(3)]
    table = roster(
        train=(training, {"role": "train"}), dev=([coqa("part", story(range(2, 6))), *many(5, "d")], {})
    )
    assert table.loc[["whole", "quotes", "part"], "rejected"].tolist() == ["story_is_held_out", "", ""]


def test_duplicates_and_empty_conversations_are_accounted_for(roster):
    odd = [coqa("c0"), coqa("c1", "Another story under a used id."), coqa("e", " "), coqa("t", turns=0)]
    table = roster(mine=([*many(20), *odd], {}))
    assert table.index.is_unique
    assert table["rejected"].tolist()[20:] == ["duplicate", "", "no_story", "no_turns"]


@pytest.mark.parametrize(("role", "missing"), [("train", "validation or test"), ("dev", "train")])
def test_a_split_without_a_source_is_explained(roster, role, missing):
    with pytest.raises(BnqaError, match=f"no story for the {missing} split"):
        roster(mine=(many(9), {"role": role}))


def test_imported_conversations_come_back_whole(tmp_path):
    conversations = list(read_english(save(tmp_path, [QUAC, coqa("a"), coqa("b", turns=0)])))
    write_imported(tmp_path / "imported.parquet", conversations)
    assert list(read_imported(tmp_path / "imported.parquet", "Reading")) == conversations


def test_a_translated_file_is_not_translated_again(tmp_path):
    with pytest.raises(BnqaError, match="not in English"):
        read_english(save(tmp_path, [coqa("a", "এটি একটি গল্প।")]))
