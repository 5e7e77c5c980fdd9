import pandas as pd
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bnqa.conversations import parts
from bnqa.errors import BnqaError
from bnqa.files import write_parquet


def table_of(lengths):
    names = [f"c{number}" for number, length in enumerate(lengths) for _ in range(length)]
    return pd.DataFrame({"conversation": names, "row": range(len(names))})


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(st.integers(1, 9), min_size=1, max_size=12), st.integers(1, 12))
def test_parts_are_whole_conversations_of_bounded_size(tmp_path_factory, lengths, size):
    table, path = table_of(lengths), tmp_path_factory.mktemp("parts") / "table.parquet"
    write_parquet(path, table)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(parts, "SEGMENTS_A_PART", size)
        patch.setattr(parts.gc, "collect", int)  # Slow, for hundreds of tiny parts.
        found = list(parts.read_parts(path, "Reading"))
        backwards = parts.read_rows(path, table.index[::-2])
    assert pd.concat(found).equals(table)
    assert sum(part["conversation"].nunique() for part in found) == len(lengths)
    assert max(map(len, found)) <= size + max(lengths)
    assert backwards.equals(table[::-2])
    assert parts.joined(list(map(parts.compact, found))).astype({"conversation": object}).equals(table)


def test_a_first_part_without_flags_or_rows_does_not_fix_their_type(tmp_path):
    flagged = pd.DataFrame({"text": ["a", "b"], "flags": [[], ["loop"]]})
    with parts.writing_parts(tmp_path / "flags.parquet") as write:
        write(flagged[:1])
        write(flagged[1:])
    with parts.writing_parts(tmp_path / "texts.parquet") as write:
        write(flagged[["text"]][:0])
        write(flagged[["text"]])
    assert pq.read_table(tmp_path / "flags.parquet").to_pydict() == flagged.to_dict("list")
    assert pq.read_table(tmp_path / "texts.parquet").to_pydict() == {"text": ["a", "b"]}


def test_a_cut_file_is_named(tmp_path):
    path = tmp_path / "table.parquet"
    write_parquet(path, table_of([3]))
    path.write_bytes(path.read_bytes()[:-20])
    with pytest.raises(BnqaError, match=r"table\.parquet: not a whole Parquet file"):
        list(parts.read_parts(path, "Reading"))
