import json
import random

import pytest
from helpers.fuzzing import SEEDS, parse
from hypothesis import given, settings
from hypothesis import strategies as st

MARKS = [*"\"'[]{}<>|=&,;:\t\r\n\0 -.e9৯্\u200d\ufeff", "null", "[[", "{{", "9" * 400, "\\ud800"]
ODD_VALUES = [None, True, -1, 1.5, 1e300, 2**63, "", " ", "৭", [], [[]], [None], ["a"], {}, {"text": 1}, [{}]]
EDITS = st.tuples(
    st.floats(0, 1), st.integers(0, 12), st.sampled_from(MARKS).map(str.encode) | st.binary(max_size=3)
)


@pytest.mark.parametrize("name", SEEDS)
@settings(max_examples=25)
@given(edits=st.lists(EDITS, max_size=4))
def test_mutated_bytes_give_a_result_or_a_message(tmp_path_factory, name, edits):
    content = SEEDS[name]
    for share, removed, inserted in edits:
        at = int(share * len(content))
        content = content[:at] + inserted + content[at + removed :]
    parse(name, content, tmp_path_factory.getbasetemp())


def with_one_part_changed(value, odd):
    yield odd
    if isinstance(value, dict):
        for key in value:
            yield {other: value[other] for other in value if other != key}
            yield from (value | {key: part} for part in with_one_part_changed(value[key], odd))
    elif isinstance(value, list):
        yield from ([part, *value[1:]] for part in with_one_part_changed(value[0], odd))


@pytest.mark.parametrize("name", [name for name in SEEDS if ".json" in name])
def test_any_field_of_any_type_gives_a_result_or_a_message(tmp_path, name):
    records = map(json.loads, SEEDS[name].splitlines())
    changed = [
        each for record in records for odd in ODD_VALUES for each in with_one_part_changed(record, odd)
    ]
    for record in random.Random(1).sample(changed, min(len(changed), 120)):
        parse(name, json.dumps(record).encode(), tmp_path)
