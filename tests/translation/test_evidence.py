from hypothesis import given, settings
from hypothesis import strategies as st

from bnqa.text.answers import find_answer
from bnqa.text.normalize import tidy
from bnqa.translation.evidence import occurs

PIECES = ["the", "U", "S", "mill", "নদী", "র", "টি", "১১০", "5", "000", " ", " ", " ", *".,:-'’(?।/"]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=6).map("".join)


@settings(max_examples=500)
@given(TEXTS, TEXTS, TEXTS, st.sampled_from(["en", "bn", "de"]))
def test_the_short_cut_for_copies_agrees_with_the_full_search(before, answer, after, language):
    answer = tidy(answer, language)
    evidence = tidy(f"{before} {answer}{after}", language)
    assert occurs(answer, evidence, language) == (find_answer(evidence, answer, language) is not None)
