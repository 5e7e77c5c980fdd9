import json
import shutil

import pandas as pd
import pytest

from bnqa.errors import BnqaError
from bnqa.formats.test_sets import read_test_set
from bnqa.params.comparison import ParallelSet
from bnqa.params.load import checked

ENGLISH = ['"Come in," she said.', "One line\u2028still.", "NA"]
BANGLA = ['"ভেতরে এসো," সে বলল।', "একটাই\u2028লাইন।", "নেই"]
OTHER = ["Other text."]


def flores(texts):
    return [{"id": number, "iso_639_3": "und", "text": text} for number, text in enumerate(texts)]


def table(**columns):
    return pd.DataFrame(columns).to_dict("records")


def write(folder, files):
    for name, rows in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.suffix == ".parquet":
            pd.DataFrame(rows).to_parquet(path)
        else:
            lines = (json.dumps(row, ensure_ascii=False) if path.suffix == ".jsonl" else row for row in rows)
            path.write_bytes("".join(f"{line}\r\n" for line in lines).encode())
    return folder


def read(path, language="bn", **settings):
    return read_test_set(ParallelSet(path=str(path), **settings), language)


IN22 = {
    "IN22/IN22-Gen/test.eng_Latn": ENGLISH,
    "IN22/IN22-Gen/test.ben_Beng": BANGLA,
    "IN22/IN22-Conv/test.eng_Latn": OTHER,
    "IN22/IN22-Conv/test.ben_Beng": OTHER,
}
RELEASES = [
    ("banglanmt", {"data/RisingNews.test.en": ENGLISH, "data/RisingNews.test.bn": BANGLA}),
    ("banglanmt", {"BanglaNMT/test.jsonl": table(bn=BANGLA, en=ENGLISH), "BanglaNMT/train.jsonl": []}),
    (
        "flores",
        {
            "dev/eng_Latn.jsonl": flores(ENGLISH),
            "dev/ben_Beng.jsonl": flores(BANGLA)[::-1],
            "devtest/eng_Latn.jsonl": flores(OTHER),
        },
    ),
    ("flores", {"dev/eng_Latn.parquet": flores(ENGLISH), "dev/ben_Beng.parquet": flores(BANGLA)}),
    ("flores", {"floresp/dev/dev.eng_Latn": ENGLISH, "floresp/dev/dev.ben_Beng": BANGLA}),
    ("flores", {"flores200/dev/eng_Latn.dev": ENGLISH, "flores200/dev/ben_Beng.dev": BANGLA}),
    ("in22-gen", IN22),
    ("in22-gen", {"IN22-Gen/data/test-00000.parquet": table(eng_Latn=ENGLISH, ben_Beng=BANGLA)}),
    ("in22-conv", {"IN22-Conv/conv.parquet": table(sentence_eng_Latn=ENGLISH, sentence_ben_Beng=BANGLA)}),
    (
        "ntrex",
        {
            "NTREX-128/newstest2019-src.eng.txt": ENGLISH,
            "NTREX-128/newstest2019-ref.ben.txt": BANGLA,
            "NTREX-128/newstest2019-ref.deu.txt": OTHER,
        },
    ),
]


@pytest.mark.parametrize("archive", [None, "zip", "bztar"])
@pytest.mark.parametrize(("layout", "files"), RELEASES)
def test_every_release_gives_the_same_text(tmp_path, layout, files, archive):
    path = write(tmp_path / "set", files)
    if archive:
        path = shutil.make_archive(tmp_path / "download", archive, path)
    assert read(path, layout=layout) == (ENGLISH, BANGLA)


def test_the_layout_split_and_language_choose_the_files(tmp_path):
    write(
        tmp_path, IN22 | {"devtest/eng_Latn.jsonl": flores(ENGLISH), "devtest/deu_Latn.jsonl": flores("abc")}
    )
    assert read(tmp_path, layout="in22-conv") == (OTHER, OTHER)
    assert read(tmp_path, "de", layout="flores", split="devtest") == (ENGLISH, ["a", "b", "c"])


def test_a_table_may_be_named_directly(tmp_path):
    write(tmp_path, {"mine.parquet": table(eng_Latn=ENGLISH, ben_Beng=BANGLA)})
    assert read(tmp_path / "mine.parquet", layout="in22-gen") == (ENGLISH, BANGLA)


def test_any_two_files_with_skip_and_limit(tmp_path):
    write(tmp_path, {"a": ENGLISH, "b": BANGLA})
    assert read(tmp_path, source="a", reference="b", skip=1, limit=1) == (ENGLISH[1:2], BANGLA[1:2])
    with pytest.raises(BnqaError, match="3 segments, so none is left"):
        read(tmp_path, source="a", reference="b", skip=3)


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"dev.eng_Latn": ENGLISH, "dev.ben_Beng": OTHER}, r"set\.zip/dev.eng_Latn has 3 lines .* has 1"),
        ({"dev/eng_Latn.jsonl": flores(ENGLISH), "dev/ben_Beng.jsonl": flores(OTHER)}, "has 3 .* has 1"),
        ({"dev/eng_Latn.jsonl": flores(OTHER), "dev/ben_Beng.jsonl": flores(BANGLA)[2:]}, "do not pair up"),
        ({"v1/dev.eng_Latn": OTHER, "v2/dev.eng_Latn": OTHER}, "each could be the test set"),
        ({"README.md": OTHER}, "accept its terms at https://huggingface.co/datasets/openlanguagedata"),
    ],
)
def test_faults_are_explained(tmp_path, files, message):
    archive = shutil.make_archive(tmp_path / "set", "zip", write(tmp_path / "set", files))
    with pytest.raises(BnqaError, match=message):
        read(archive, layout="flores")


@pytest.mark.parametrize("name", ["set.zip", "set.tar.gz"])
def test_a_damaged_archive_is_explained(tmp_path, name):
    with pytest.raises(BnqaError, match="damaged"):
        read(write(tmp_path, {name: OTHER}) / name, layout="ntrex")


@pytest.mark.parametrize(
    "values", [{}, {"source": "a"}, {"layout": "ntrex", "source": "a", "reference": "b"}]
)
def test_a_set_needs_a_layout_or_two_files(values):
    with pytest.raises(BnqaError, match="either a layout"):
        checked(ParallelSet, {"path": "x", **values}, "params.yaml")


def test_banglanmt_is_read_from_the_archive_in_its_downloaded_folder(tmp_path):
    unpacked = write(tmp_path / "unpacked", {"BanglaNMT/test.jsonl": table(bn=BANGLA, en=ENGLISH)})
    shutil.make_archive(tmp_path / "download" / "data" / "BanglaNMT", "bztar", unpacked)
    assert read(tmp_path / "download", layout="banglanmt") == (ENGLISH, BANGLA)


def test_empty_last_lines_are_named_as_the_cause(tmp_path):
    write(tmp_path, {"a": ENGLISH, "b": [*BANGLA, ""]})
    with pytest.raises(BnqaError, match=r"has 3 lines .* has 4\. Remove the empty lines"):
        read(tmp_path, source="a", reference="b")


def test_bijoy_is_refused_in_a_table_too(tmp_path):
    write(tmp_path, {"test.jsonl": table(en=OTHER, bn=["Avgvi †mvbvi evsjv"])})
    with pytest.raises(BnqaError, match=r"reference 1.*Bijoy"):
        read(tmp_path, layout="banglanmt")
