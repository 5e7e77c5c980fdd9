import pytest
from hypothesis import given
from hypothesis import strategies as st

from bnqa.text.sentences import sentence_spans, sentences, split_long

TEXT = st.text('কিaB3 .।?|,"”)\n্', max_size=40) | st.text(max_size=40)


@pytest.mark.parametrize(
    ("language", "expected"),
    [
        ("bn", ["লে. কর্নেল (অব.) আবু ওসমান চৌধুরী এলেন।", "তিনি ৩.৫ টাকা দেন।"]),
        ("bn", ["ড. এ. কে. এম. রহমান কে?", "মো. করিম জানেন|", "সে বলল, “যাও।”", "শেষ"]),
        ("bn", ["১. কাজটি শেষ হয়.", "Dr. Roy আসেন।"]),
        (
            "en",
            ["Dr. J. K. Smith paid $3.50 at 5 p.m. on Jan. 4.", "He left the U.S.", "The U.S. Army stayed."],
        ),
        ("en", ['"Why?" she asked.', "He said no.", "It was No. 5, e.g. Paris.", "It cost 12.", "Fine!"]),
        ("de", ["Am 3. Oktober kam z. B. Dr. Weber.", "Es war 1990.", "Gut."]),
    ],
)
def test_splitting(language, expected):
    assert sentences(" ".join(expected), language) == expected


def test_a_danda_or_a_newline_needs_no_space():
    assert sentences("এক।দুই\nডা.\nতিন") == ["এক।", "দুই", "ডা.", "তিন"]


@given(TEXT, st.sampled_from(["bn", "en", "de"]))
def test_only_whitespace_is_lost(text, language):
    found = [text[start:end] for start, end in sentence_spans(text, language)]
    assert "".join("".join(found).split()) == "".join(text.split())
    assert all(piece and piece == piece.strip() and "\n" not in piece for piece in found)


def test_split_long_prefers_clauses_then_spaces_then_whole_letters():
    assert split_long("a b, c d e", lambda piece: len(piece) <= 7) == ["a b,", "c d e"]
    assert split_long("aa bb cc", lambda piece: len(piece) <= 5) == ["aa bb", "cc"]
    assert split_long("কিক্ষাকি", lambda piece: len(piece) <= 4) == ["কি", "ক্ষা", "কি"]


@given(TEXT, st.integers(1, 12))
def test_pieces_fit_and_lose_nothing(text, limit):
    pieces = split_long(text, lambda piece: len(piece) <= limit)
    assert all(0 < len(piece) <= limit for piece in pieces)
    assert "".join("".join(pieces).split()) == "".join(text.split())
