import json
import os
import shutil
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest
import torch
from helpers import tiny_indictrans as tiny
from helpers.tiny_translators import padded, trained
from hypothesis import given
from hypothesis import strategies as st

from bnqa.models.networks import Search
from bnqa.models.translators import candidate_translations, translate_texts
from bnqa.models.translators.engines import ENGINES
from bnqa.models.translators.families.indictrans import FAMILY, load
from bnqa.models.translators.families.indictrans_text import with_placeholders, without_placeholders
from bnqa.models.translators.pieces import Pieces
from bnqa.params.translator import SystemSpec
from bnqa.text.languages import language

BANGLA = language("bn")
SEEN = [source.split(" ", 1)[1] for source in tiny.PAIRS]
UNSEEN = ["He has books ?", "It is $ 12 in cost .", "Who rose"]


@pytest.fixture(params=[False, True], ids=["1b", "200m"])
def folder(request, tmp_path_factory):
    return trained(tiny.indictrans, tmp_path_factory, request.param)


@pytest.fixture
def spec(folder):
    return SystemSpec(name="indictrans2-200m", model=str(folder))


def source_tokens(folder, texts):
    pieces = Pieces(folder, "model.SRC", "tiny")
    return [["eng_Latn", "ben_Beng", *pieces.split(text), "</s>"] for text in texts]


def best(engine, folder, sources, beams):
    found = ENGINES[engine](FAMILY, str(folder), "float32").search(
        sources, [], [30] * len(sources), Search(beams)
    )
    return [hypotheses[0] for hypotheses in found]


def test_the_stock_architecture_computes_what_indictrans_does(folder):
    config = json.loads((folder / "config.json").read_text())
    ours = load(folder).model
    sizes = config["encoder_vocab_size"], config["decoder_vocab_size"]
    theirs = tiny.IndicTrans(*sizes, config["layernorm_embedding"])
    assert not theirs.load_state_dict(ours.state_dict(), strict=False).missing_keys
    source, target = padded([[4, 5, 9, 20, 2], [4, 6, 2]], 1), torch.tensor([[2, 7, 30], [2, 11, 8]])
    logits = ours(source, source != 1, decoder_input_ids=target).logits
    torch.testing.assert_close(logits, theirs(source, target), atol=1e-4, rtol=0)


@pytest.mark.parametrize(("beams", "texts"), [(1, SEEN + UNSEEN), (5, SEEN)])
def test_both_engines_give_the_same_tokens(folder, beams, texts):
    sources = source_tokens(folder, texts)
    assert best("fast", folder, sources, beams) == best("transformers", folder, sources, beams)


@pytest.mark.parametrize(("beams", "texts"), [(1, SEEN + UNSEEN), (5, SEEN)])
def test_ai4bharats_own_code_gives_the_same_tokens(folder, tmp_path, monkeypatch, beams, texts):
    if "BNQA_INDICTRANS_CODE" not in os.environ:
        pytest.skip("needs BNQA_INDICTRANS_CODE, the folder huggingface_interface of AI4Bharat/IndicTrans2")
    from transformers import GenerationMixin

    code = Path(os.environ["BNQA_INDICTRANS_CODE"]).resolve()
    monkeypatch.syspath_prepend(code.parent)
    real = import_module(f"{code.name}.modeling_indictrans")

    class Generating(real.IndicTransForConditionalGeneration, GenerationMixin):
        pass

    settings = json.loads((folder / "config.json").read_text())
    model = Generating(real.IndicTransConfig(**settings, vocab_size=settings["decoder_vocab_size"])).eval()
    checkpoint = load(folder)
    weights = checkpoint.model.state_dict()
    model.load_state_dict({name: weights[name] for name in model.state_dict()})
    # From here on we read what their code wrote, so its names and its configuration are under test too.
    model.save_pretrained(tmp_path / "saved", safe_serialization=False)
    for path in (*folder.glob("*.SRC*"), *folder.glob("*.TGT*")):
        shutil.copy(path, tmp_path / "saved")

    sources = source_tokens(folder, texts)
    ids = json.loads((folder / "dict.SRC.json").read_text())
    expected = []
    for tokens in sources:
        source = torch.tensor([[ids.get(token, 3) for token in tokens]])
        output = model.generate(source, num_beams=beams, max_new_tokens=30, use_cache=False)
        expected.append([checkpoint.target_tokens[number] for number in output[0, 1:]])
    for engine in ENGINES:
        assert best(engine, tmp_path / "saved", sources, beams) == expected


def test_output_is_in_the_script_asked_for_and_digits_stay(spec):
    # https://github.com/AI4Bharat/IndicTrans2/issues/83
    assert translate_texts(spec, ["She has 123 books. Who is he?"]) == ["তার 123 বই আছে। সে কে?"]
    assert translate_texts(spec, ["She has 123 books."], "hi") == ["उसके पास 123 किताबें हैं।"]


def test_placeholders_come_back_in_any_order_and_spelling(spec):
    assert translate_texts(spec, ["It rose 12.5% in 1914–1918."]) == ["1914-1918 সালে 12.5% বাড\u09bcে।"]


def test_a_sentence_that_loses_a_placeholder_is_translated_again_without(spec):
    # https://github.com/AI4Bharat/IndicTrans2/issues/24
    (translation,) = translate_texts(spec, ["It cost $1.153 billion."])
    assert translation == "দাম 1.153 বিলিয\u09bcন।"


def test_every_candidate_has_its_own_values(spec):
    # https://github.com/VarunGumma/IndicTransToolkit/issues/18
    texts = ["It rose 12.5% in 1914-1918.", "Who is he?", "It rose 99.9% in 2001-2002."]
    first, second, third = candidate_translations(spec, texts, "bn", 4)
    assert all("12.5%" in each for each in first) and all("99.9%" in each for each in third)
    assert len(second) > 1


def test_a_run_of_hyphens_does_not_hang(spec):
    # https://github.com/AI4Bharat/IndicTrans2/issues/23
    assert all(translate_texts(spec, ["He plays jazz." + "-" * 40 + " Â\u00ad" + "-" * 40]))


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("In 1971, 1,200 left at 3.5 or 9:30.", "In 1971 , 1,200 left at 3.5 or 9 : 30 ."),
        ("At 10:30, 1,200,000 (12.5%) left by 10:30.", "At < ID1 > , < ID2 > ( < ID3 > ) left by < ID1 > ."),
        ("Ask a@b.org, @bob or https://x.io/a?b=1.", "Ask < ID1 > , < ID2 > or < ID3 > ."),
        ("He left.She didn’t & ১২ stayed.", "He left.She didn 't & 12 stayed ."),
        ("Type <ID2> now.", "Type < ID1 > now ."),
    ],
)
def test_what_the_model_reads(sentence, expected):
    assert with_placeholders(sentence).text == expected


@pytest.mark.parametrize(
    "spelling",
    ["<ID1>", "< ID 1 >", "[ ID1 ]", "< ID1", "ID1 ]", "< आई . डी . 1 >", "<आइडि १>", "< परिचय 1 >"],
)
def test_any_spelling_of_a_placeholder_is_restored(spelling):
    assert with_placeholders("At 10:30.").restore(f"समय {spelling} ।", BANGLA) == "সময 10:30।"


@pytest.mark.parametrize("output", ["समय ।", "समय 1 ।", "< ID2 >", "< ID1 > < ID2 >", "< ID1 > < ID >"])
def test_a_lost_or_leaked_placeholder_is_not_accepted(output):
    assert with_placeholders("At 10:30.").restore(output, BANGLA) is None


@pytest.mark.parametrize(
    ("code", "output", "expected"),
    [
        ("bn", 'से बलल , " वन ( 1 , 200 ) - ए " < ID1 > ।', 'সে বলল, "বন (1,200)-এ"।'),
        ("ta", "भारत ऩ", "பாரத ன"),
        ("gu", "भारत .", "ભારત."),
        ("te", "भारत", "భారత"),
    ],
)
def test_output_is_made_readable(code, output, expected):
    assert without_placeholders("Any.").restore(output, language(code)) == expected


@given(
    st.lists(st.sampled_from(["12.5%", "a@b.org", "www.x.org/a_b", "#tag", "1-2-3", "<ID1>", "so", "[3]"]))
)
def test_a_model_that_copies_returns_every_value(words):
    prepared = with_placeholders(" ".join(words))
    assert prepared.restore(prepared.text, BANGLA) == " ".join(words)


def test_numbering_does_not_depend_on_the_hash_seed():
    script = """
from bnqa.models.translators.families.indictrans_text import with_placeholders
print(with_placeholders("10:30 11:45 12:15 13:55").text)
"""
    for seed in "12":
        environment = {**os.environ, "PYTHONHASHSEED": seed}
        output = subprocess.check_output([sys.executable, "-c", script], env=environment, text=True)
        assert output == "< ID1 > < ID2 > < ID3 > < ID4 >\n"


@pytest.mark.parametrize(
    ("output", "expected"),
    [("6 , 2021", "6, 2021"), ("1 , 2", "1, 2"), ("1 , 200", "1,200"), ("1 , 20 , 000", "1,20,000")],
)
def test_only_the_groups_of_one_number_are_joined(output, expected):
    assert without_placeholders("").restore(output, BANGLA) == expected
