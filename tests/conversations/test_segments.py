import pytest
from helpers.chat_servers import completion, scripted_server
from helpers.conversations import QUAC, save
from hypothesis import given
from hypothesis import strategies as st

from bnqa.conversations.rewrite import rewrite_spans, why_unsupported
from bnqa.conversations.segments import Story, evidence_texts, fixed_word, join_story, segment
from bnqa.formats.conversations import read_conversations
from bnqa.text.normalize import tidy


@given(
    st.lists(st.sampled_from(["Ann", "went", "Dr.", "3.5", ".", "?", " ", " ", "\n", "\u200b"])).map(" ".join)
)
def test_a_story_survives_being_cut_and_joined(text):
    story = Story.of(text)
    joined, spans = join_story(story.sentences(), story.gaps())
    assert joined.split() == tidy(text, "en").split()
    assert [joined[start:end] for start, end in spans] == story.sentences()


def test_a_span_grows_to_whole_words():
    story = Story.of("Following the war, Ann left")
    assert [story.whole_words(span) for span in ((1, 15), (18, 27))] == ["Following the war", " Ann left"]


def test_a_stray_full_stop_is_no_evidence():
    story = Story.of("Ann left. Bob came. Cy sat.")
    assert [story.evidence(span) for span in ((8, 13), (4, 23), None)] == [(1, 2), (0, 3), (0, 0)]


@pytest.mark.parametrize(
    ("answer", "word"),
    [("Yes.", "হ্যাঁ"), ("NO!", "না"), ("unknown", "অজানা"), ("No one", None), ("Yes, twice", None)],
)
def test_fixed_words(answer, word):
    assert fixed_word(answer, "bn") == word


def test_each_answer_finds_its_own_storys_evidence(sample, tmp_path):
    conversations = read_conversations(sample / "coqa-train.json") + read_conversations(
        save(tmp_path, [QUAC])
    )
    segments = segment(conversations).set_index("id")
    evidence = evidence_texts(segments, "source")
    assert evidence[["mill/a1", "mill/a2", "mill/a3"]].tolist() == [
        "Mira lived in the old mill by the river.",
        "She never sold it.",
        "",
    ]


@pytest.mark.parametrize(
    ("rewrite", "refusal"),
    [
        ("Captain of the Harbour Guard.", ""),
        ("He did not win a medal", ""),
        ("In 1981", "new_words"),
        ("Admiral", "new_words"),
        ("The Harbour Guard", "nothing_from_span"),
        ("Yes", "yes_no_or_unknown"),
        ("A medal", "negation_changed"),
        ("...", "empty"),
    ],
)
def test_a_rewrite_needs_its_spans_support(rewrite, refusal):
    span = "In 1980, he became captain of the Harbour Guard, but he did not win a medal."
    assert why_unsupported(rewrite, span, "What was his role in the Harbour Guard?") == refusal


def test_a_word_of_the_span_does_not_become_a_no_or_an_unknown():
    span = "No one came, for reasons unknown"
    refusals = [why_unsupported(rewrite, span, "Who came?") for rewrite in ("No.", "Unknown", "No one")]
    assert refusals == ["yes_no_or_unknown", "yes_no_or_unknown", ""]


@pytest.mark.parametrize(
    ("second_reply", "refusal"), [("A castle", "new_words"), (completion("old", "length"), "unfinished")]
)
def test_spans_are_rewritten_through_a_server(tmp_path, empty_cache, second_reply, refusal):
    conversations = read_conversations(save(tmp_path, [QUAC]))
    with scripted_server(
        lambda prompt: "**Answer:** In the old mill." if "span: in" in prompt else second_reply
    ) as server:
        table = rewrite_spans(segment(conversations), conversations, server.spec()).set_index("id")
    assert len(server.prompts) == 2  # Labels are not rewritten.
    assert all("Where did Mira live?" in prompt and "never sold" in prompt for prompt in server.prompts)
    assert table.loc["mill/a1", ["source", "form", "span"]].tolist() == [
        "In the old mill.",
        "rewrite",
        "in the old mill by the river",
    ]
    assert table.loc["mill/a1.1", ["source", "form", "refusal"]].tolist() == ["the old mill", "span", refusal]
