import gzip
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bnqa.errors import BnqaError
from bnqa.formats.plain import read_lines, read_objects

RECORDS = [{"id": 1, "text": "ক, ]"}, {"id": 2, "text": 'খ",}'}]
LINES = "\n".join(map(json.dumps, RECORDS))


@pytest.mark.parametrize(
    "text",
    [
        LINES,
        "\ufeff" + LINES.replace("\n", "\r\n\r\n") + "\r\n",
        json.dumps(RECORDS, indent=2),
        json.dumps(RECORDS, indent=2).removesuffix("\n]") + ",\n]",
        json.dumps({"version": 1, "data": RECORDS}),
    ],
)
@pytest.mark.parametrize("name", ["a.json", "a.JSON.gz"])
def test_every_way_to_save_records_gives_the_same_ones(text, name, tmp_path):
    (tmp_path / name).write_bytes(gzip.compress(text.encode()) if name.endswith("gz") else text.encode())
    assert read_objects(tmp_path / name) == RECORDS


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.jsonl", b'{"id": 1}\n\n{"id" 2}', "line 3, column 7: not valid JSON"),
        ("a.jsonl", b'{"id": 1}\n7', "record 2: not a JSON object"),
        ("a.json", "[]".encode("utf-16"), "line 1: not UTF-8"),
        ("a.json.gz", gzip.compress(b"[]")[:-6], "damaged or cut short"),
    ],
)
def test_a_bad_file_is_named_with_its_place(name, content, message, tmp_path):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(BnqaError, match=f"{name}.*{message}"):
        read_objects(tmp_path / name)


@given(st.lists(st.text("কa \u2028\x0b\x85")), st.sampled_from(["\n", "\r\n"]))
def test_only_a_newline_ends_a_line(tmp_path_factory, lines, end):
    path = tmp_path_factory.getbasetemp() / "lines.txt"
    path.write_bytes("".join(line + end for line in lines).encode())
    assert read_lines(path) == lines
