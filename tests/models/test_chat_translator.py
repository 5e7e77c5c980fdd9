import pytest
from helpers.chat_servers import completion, llama_server, scripted_server

from bnqa.models.translators import (
    UNFINISHED,
    candidate_translations,
    chat,
    system_signature,
    translate_texts,
)
from bnqa.params.chat import ChatSpec
from bnqa.params.translator import SystemSpec
from bnqa.text.languages import LANGUAGES

pytestmark = pytest.mark.usefixtures("empty_cache")


@pytest.mark.parametrize("style", chat.PROMPTS)
def test_each_sentence_is_asked_once_and_chatter_is_stripped(style):
    def script(prompt):
        return 'Sure! Here is the translation:\n\n"সে এল।"' if "He came" in prompt else "Bangla: কেন?"

    with scripted_server(script) as server:
        spec = SystemSpec(name="chat", chat=server.spec(), prompt=style)
        assert translate_texts(spec, ["He came {home}. Why?", "", "Why?"]) == ["সে এল। কেন?", "", "কেন?"]
        translate_texts(spec, ["Why?"])
    assert len(server.prompts) == 2 and any("He came {home}." in prompt for prompt in server.prompts)
    assert system_signature(spec).endswith(f"prompt:{style}")


@pytest.mark.parametrize("finish", ["length", "content_filter"])
def test_a_reply_that_was_cut_is_marked(finish):
    with scripted_server(lambda prompt: completion("সে এল", finish)) as server:
        spec = SystemSpec(name="chat", chat=server.spec())
        assert translate_texts(spec, ["He came home."]) == [f"সে এল {UNFINISHED}"]


def test_candidates_come_from_the_other_styles():
    with scripted_server(lambda prompt: "এক" if "for a living" in prompt else "দুই") as server:
        spec = SystemSpec(name="chat", chat=server.spec(), prompt="persona")
        assert candidate_translations(spec, ["One"], "bn", 5) == [["এক", "দুই"]]
    assert len(set(server.prompts)) == 3


def test_every_language_has_an_example():
    assert chat._EXAMPLES.keys() == LANGUAGES.keys()


def test_which_model_is_asked():
    assert SystemSpec(name="gemma3-12b").chat_model.model == "google/gemma-3-12b-it"
    assert SystemSpec(name="gemma3-12b", model="gemma3:12b").chat_model.model == "gemma3:12b"
    assert (
        SystemSpec(name="chat", chat=ChatSpec(preset="gpt-4.1-nano")).chat_model.resolved().model
        == "gpt-4.1-nano"
    )


@pytest.mark.slow
def test_the_command_translates_through_llama_cpp(bnqa, tmp_path):
    (tmp_path / "in.txt").write_text("He came home.\n\nWhy?\n")
    outputs = set()
    with llama_server(tmp_path) as server:
        for style in chat.PROMPTS:
            options = ["--system", "gemma3-12b", "--base-url", server.url, "--prompt", style]
            assert bnqa("translate", "in.txt", *options, "--out", "out.txt")[0] == 0
            outputs.add(text := (tmp_path / "out.txt").read_text())
            assert [bool(line) for line in text.split("\n")] == [True, False, True, False]
    assert len(outputs) > 1
