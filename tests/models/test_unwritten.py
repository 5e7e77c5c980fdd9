import pytest

from bnqa.models.translators.unwritten import fill_unwritten


@pytest.mark.parametrize(
    ("source", "written", "filled"),
    [
        ("Dvořák met Tōru.", "Dvo⁇ák traf T⁇ru.", "Dvořák traf Tōru."),
        ("Doctors in Austria", "⁇rzte in Nord-⁇sterreich", "Ärzte in Nord-Österreich"),
        ("Tōru or Tāru", "T⁇ru", "T⁇ru"),
        ("Taru", "T⁇ru", "T⁇ru"),
        ("the sign 水", "das Zeichen ⁇", "das Zeichen ⁇"),
        ("The ewer", "Die ⁇bc", "Die ⁇bc"),
    ],
)
def test_only_what_is_certain_is_filled_in(source, written, filled):
    assert fill_unwritten(written, source, "de") == filled
