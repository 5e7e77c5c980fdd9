import shutil
import subprocess
import sys
import unicodedata

import pytest
import torch
import transformers
from helpers import tiny_translators as tiny
from helpers.tiny_translators import BANGLA, GERMAN, HINDI, UNSEEN
from hypothesis import given
from hypothesis import strategies as st

from bnqa.errors import BnqaError
from bnqa.models import hardware
from bnqa.models.cache import cached, uncached
from bnqa.models.hub import revision
from bnqa.models.networks.seq2seq import Decoding
from bnqa.models.translators import (
    UNFINISHED,
    candidate_translations,
    engines,
    neural,
    system_signature,
    translate_texts,
)
from bnqa.models.translators.assembly import by_sentence
from bnqa.models.translators.families.banglat5 import normalize_input
from bnqa.params.load import checked
from bnqa.params.translator import PRESETS, SystemSpec

MAKERS = {"t5-small": tiny.t5, "banglat5": tiny.banglat5, "nllb-600m": tiny.nllb, "m2m100-418m": tiny.m2m100}


@pytest.fixture
def system(tmp_path_factory):
    def make(name, beams=1, **settings):
        folder = tiny.trained(MAKERS[name], tmp_path_factory)
        return SystemSpec(name=name, model=str(folder), beams=beams, **settings)

    return make


@pytest.fixture
def searches(monkeypatch):
    """The sources of each search that the fast engine is asked for, and its hypotheses."""
    calls, search = [], engines.Fast.search

    def watched(self, sources, *settings):
        hypotheses = search(self, sources, *settings)
        calls.extend(zip(sources, hypotheses, strict=True))
        return hypotheses

    monkeypatch.setattr(engines.Fast, "search", watched)
    return calls


def decomposed(texts):
    return [unicodedata.normalize("NFKC", text) for text in texts]


@pytest.mark.parametrize("beams", [1, 5])
@pytest.mark.parametrize(
    ("name", "tag"),
    [("t5-small", None), ("banglat5", None), ("nllb-600m", "ben_Beng"), ("m2m100-418m", "__bn__")],
)
def test_the_fast_engine_reads_and_writes_the_tokens_that_transformers_does(
    system, searches, name, tag, beams
):
    language, pairs = ("de", GERMAN) if name == "t5-small" else ("bn", BANGLA)
    instruction = "translate English to German: " if language == "de" else ""
    # The two beam searches stop by different rules, which shows only where a model is guessing.
    texts = [*pairs, *(UNSEEN if beams == 1 else [])]
    spec = system(name, precision="float32", beams=beams, beam_margin=None)
    translations = translate_texts(spec, texts, language)
    assert translations[: len(pairs)] == decomposed(pairs.values())

    tokenizer = transformers.AutoTokenizer.from_pretrained(spec.model, use_fast=False)
    model = transformers.AutoModelForSeq2SeqLM.from_pretrained(spec.model)
    forced = {"forced_bos_token_id": tokenizer.convert_tokens_to_ids(tag)} if tag else {}
    written = {tuple(tokenizer.convert_tokens_to_ids(source)): found[0] for source, found in searches}
    unused = {f"<unused_{number}>": number for number in range(model.config.vocab_size)}
    for text in texts:
        inputs = tokenizer(instruction + text, return_tensors="pt")
        tokens = written[tuple(inputs.input_ids[0].tolist())]
        ours = [unused.get(token, tokenizer.convert_tokens_to_ids(token)) for token in tokens]
        theirs = model.generate(**inputs, num_beams=beams, max_new_tokens=len(ours) + len(forced), **forced)
        assert ours == theirs[0, 1 + len(forced) :].tolist()

    assert translate_texts(system(name, engine="transformers", beams=beams), texts, language) == translations


@pytest.mark.parametrize("name", ["nllb-600m", "m2m100-418m"])
def test_the_language_tag_decides_the_language(system, name):
    assert translate_texts(system(name), list(HINDI), "hi") == list(HINDI.values())
    assert translate_texts(system(name), list(HINDI), "bn") == ["তার 123 বই আছে।"]


def test_the_second_sentence_is_not_dropped(system):
    # https://github.com/jhj0517/Whisper-WebUI/issues/636
    (first, one), (second, two), *_ = BANGLA.items()
    texts = [f"{first} {second}", "", f" {first}\n\n* * *\n{second} "]
    assert translate_texts(system("nllb-600m"), texts) == decomposed(
        [f"{one} {two}", "", f"{one}\n\n* * *\n{two}"]
    )


@pytest.mark.parametrize("engine", ["fast", "transformers"])
def test_a_loop_is_stopped_early_and_marked_whatever_its_batch(system, engine, capsys, empty_cache):
    # https://github.com/facebookresearch/fairseq/issues/4639
    alone = translate_texts(system("nllb-600m", engine=engine), ["Help."])[0]
    assert alone.endswith(UNFINISHED) and 10 < alone.count("দুঃখিত") < 30
    assert "did not finish 1 of 1" in capsys.readouterr().err
    shutil.rmtree(empty_cache)
    assert translate_texts(system("nllb-600m", engine=engine), [*BANGLA, "Help."])[-1] == alone


@pytest.mark.parametrize(("beams", "expected"), [(1, "⁇বই"), (2, "তার")])
def test_an_unknown_token_is_avoided_or_shown(system, monkeypatch, empty_cache, beams, expected):
    hypotheses = [["▁", "<unk>", "ব", "ই", "</s>"], ["▁", "ত", "া", "র", "</s>"]]
    monkeypatch.setattr(engines.Fast, "search", lambda *_: [hypotheses[:beams]])
    assert translate_texts(system("nllb-600m", beams=beams), ["Books."]) == [expected]


def test_nllb_reads_plain_quotes(system, searches, empty_cache):
    translate_texts(system("nllb-600m"), ["He said “go”."])
    assert "".join(searches[0][0]) == 'eng_Latn▁He▁said▁"go".</s>'


def test_an_over_long_sentence_is_split_and_all_of_it_is_read(system, searches):
    clauses = [f"she has {number:b} books" for number in range(1, 60)]
    translate_texts(system("nllb-600m"), [", ".join(clauses)])
    read = " ".join("".join(source[1:-1]).replace("▁", " ") for source, _ in searches)
    assert len(searches) > 2 and max(len(source) for source, _ in searches) <= 162
    assert all(read.count(clause) == 1 for clause in clauses)


def test_candidates_differ_and_start_with_the_best(system):
    text = " ".join(list(BANGLA)[:2])
    spec = system("nllb-600m", beams=5)
    (found,) = candidate_translations(spec, [text], "bn", 3)
    assert len(set(found)) == 3 and found[:1] == translate_texts(spec, [text])


def test_a_sentence_is_translated_once_for_each_setting(system, searches, empty_cache):
    first, second, *_ = BANGLA
    translate_texts(system("nllb-600m"), [first, f"{first} {first}"])
    translate_texts(system("nllb-600m"), [f"{second} {first}"])
    assert len(searches) == 2
    translate_texts(system("nllb-600m", beams=2), [first])
    assert len(searches) == 3


def test_a_converted_model_needs_no_transformers_and_a_cached_text_no_engine(system, empty_cache):
    spec = system("nllb-600m")
    neural._load.cache_clear()
    translate_texts(spec, ["She has 123 books."])
    script = f"""
import sys
from bnqa.models.translators import translate_texts
from bnqa.params.translator import SystemSpec
for text in ("She has 123 books.", "A new text."):
    translate_texts(SystemSpec(model={spec.model!r}, beams=1), [text])
    print([name for name in ("onnxruntime", "torch", "transformers") if name in sys.modules])
"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert result.stdout == "[]\n['onnxruntime', 'torch']\n"


@pytest.mark.parametrize("room", [1, 0])
def test_the_batch_is_halved_when_memory_runs_out(system, monkeypatch, empty_cache, room):
    search = engines.Fast.search

    def cramped(self, sources, *settings):
        if len(sources) > room:
            raise RuntimeError("CUDA failed with error out of memory")
        return search(self, sources, *settings)

    monkeypatch.setattr(engines.Fast, "search", cramped)
    if room:
        assert translate_texts(system("nllb-600m"), list(BANGLA)) == decomposed(BANGLA.values())
    else:
        with pytest.raises(BnqaError, match="Too little GPU memory"):
            translate_texts(system("nllb-600m"), list(BANGLA))


@pytest.mark.parametrize(
    ("generation", "nllb", "t5"),
    [(8, "float16", "bfloat16"), (7, "float16", "float32"), (6, "float32", "float32")],
)
def test_cuda_gets_a_precision_that_the_gpu_has_and_the_family_survives(
    system, monkeypatch, generation, nllb, t5
):
    monkeypatch.setattr(hardware, "has_cuda", lambda: True)
    monkeypatch.setattr(hardware, "_cuda_generation", lambda: generation)
    assert f"precision:{nllb}" in system_signature(system("nllb-600m"))
    assert f"precision:{t5}" in system_signature(system("banglat5"))


@pytest.mark.parametrize(("name", "precision"), [("nllb-600m", "float16"), ("banglat5", "bfloat16")])
def test_half_precision_translates(system, name, precision):
    assert translate_texts(system(name, precision=precision), list(BANGLA)) == decomposed(BANGLA.values())


def test_the_margin_spares_beams_and_keeps_sure_translations(system, monkeypatch):
    rows, step = [], Decoding.step
    monkeypatch.setattr(Decoding, "step", lambda self, tokens: rows.append(len(tokens)) or step(self, tokens))
    with uncached():
        pruned = translate_texts(system("nllb-600m", beams=5), list(BANGLA))
        few = sum(rows)
        assert translate_texts(system("nllb-600m", beams=5, beam_margin=None), list(BANGLA)) == pruned
    assert 3 * few < sum(rows) - few


def test_translations_cached_by_version_0_1_are_reused(system, searches, empty_cache):
    spec = system("nllb-600m", beams=5)
    key = {"translator": ["nllb", 1], "revision": revision(spec.model), "engine": "ctranslate2"}
    key |= {"precision": "int8", "language": "bn", "beams": 5, "count": 1}
    cached(key, ["Help."], lambda _: [{"Help.": ["বাঁচাও।"]}], "")
    assert (translate_texts(spec, ["Help."]), searches) == (["বাঁচাও।"], [])
    with uncached():  # A trial must reach the model.
        assert translate_texts(spec, ["Help."]) != ["বাঁচাও।"]


def test_the_precision_reaches_a_local_chat_model():
    assert SystemSpec(name="gemma3-12b", precision="bfloat16").chat_model.precision == "bfloat16"


def test_the_signature_has_no_path(system):
    assert "/" not in system_signature(system("nllb-600m"))


def test_a_folder_with_only_the_fast_tokenizer_works(system, tmp_path):
    folder = shutil.copytree(system("nllb-600m").model, tmp_path / "model")
    (folder / "sentencepiece.bpe.model").unlink()
    assert translate_texts(SystemSpec(model=str(folder), beams=1), list(BANGLA)) == decomposed(
        BANGLA.values()
    )


@pytest.mark.parametrize(
    ("name", "language"), [("t5-small", "bn"), ("banglat5", "de"), ("m2m100-418m", "te")]
)
def test_a_language_that_the_model_cannot_write_is_refused(name, language):
    with pytest.raises(BnqaError, match=f"{name} cannot write"):
        translate_texts(SystemSpec(name=name), ["Hello."], language)


@pytest.mark.parametrize(("other", "message"), [("banglat5", "of type t5"), ("m2m100-418m", "tag eng_Latn")])
def test_a_model_of_another_family_is_refused(system, other, message):
    with pytest.raises(BnqaError, match=message):
        translate_texts(SystemSpec(name="nllb-600m", model=system(other).model), ["Hello."])


def test_damaged_weights_get_a_message(system, tmp_path):
    folder = shutil.copytree(system("nllb-600m").model, tmp_path / "model")
    (folder / "pytorch_model.bin").write_bytes(b"cut")
    with pytest.raises(BnqaError, match="could not be loaded"):
        translate_texts(SystemSpec(model=str(folder)), ["Hello."])


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"name": "nlb"}, "Use one of banglat5"),
        ({"name": "recorded"}, "needs the file"),
        ({"name": "chat"}, "needs a `model`"),
        ({"chat": {"base_url": "http://127.0.0.1:1/v1"}}, "uses no endpoint"),
        ({"engine": "transformers", "precision": "int8"}, "int8 needs"),
        ({"name": "gemma3-12b", "precision": "int8"}, "cannot run in int8"),
    ],
)
def test_settings_that_cannot_work_are_named(values, message):
    with pytest.raises(BnqaError, match=message):
        checked(SystemSpec, values, "params.yaml")


def test_every_preset_has_a_family_and_a_row_in_the_docs(pytestconfig):
    table = (pytestconfig.rootpath / "docs" / "models.md").read_text()
    for name, preset in PRESETS.items():
        assert f"`{name}`" in table and preset.model in table
        assert preset.family in ("chat", "recorded") or neural._family(SystemSpec(name=name)).languages


def test_banglat5_reads_normalized_input(system):
    assert translate_texts(system("banglat5"), ["He said “go” at the café."]) == ["সে দোকানে যেতে বলল।"]
    assert normalize_input("Itâ€™s Łódź—10 m²… `ﬁne`\u00ad 1–2") == "It's Lodz - 10 m2... 'fine' 1-2"


@given(st.lists(st.text('aB1 .?\n"—', max_size=30), max_size=4))
def test_taking_texts_apart_loses_nothing(texts):
    found = by_sentence(texts, lambda sentences: [[sentence] for sentence in sentences])
    assert [each[0].split() for each in found] == [text.split() for text in texts]


def test_translating_leaves_torch_its_threads(system, empty_cache):
    spec, threads = system("banglat5"), torch.get_num_threads()
    torch.set_num_threads(2)
    translate_texts(spec, ["Help."])
    left = torch.get_num_threads()
    torch.set_num_threads(threads)
    assert left == 2
