import shutil

import numpy as np
import pytest

from bnqa.formats.passages import read_passages
from bnqa.formats.questions import read_questions
from bnqa.long_context.audit import audit
from bnqa.long_context.build import build
from bnqa.long_context.curate import curate
from bnqa.models import embeddings
from bnqa.params.benchmark import Build, Dense
from bnqa.params.passages import Curate

TEXTS = ["নীলখারি একটি নদী।", "শালমুড়া জেলার হাট বসে শনিবারে।"]


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    """A tiny BERT that reads Bangla letter by letter."""
    import torch
    from transformers import BertConfig, BertModel, BertTokenizerFast

    folder = tmp_path_factory.mktemp("encoder")
    letters = [chr(code) for code in range(0x980, 0xA00)]
    vocabulary = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters, *(f"##{each}" for each in letters)]
    (folder / "vocab.txt").write_text("\n".join(vocabulary), encoding="utf-8")
    BertTokenizerFast(str(folder / "vocab.txt"), do_lower_case=False).save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2}
    BertModel(BertConfig(len(vocabulary), initializer_range=0.3, **sizes)).save_pretrained(folder)
    return str(folder)


@pytest.mark.parametrize("precision", ["float32", "bfloat16"])
def test_vectors_match_the_library_and_come_from_the_cache_next_time(model, precision, monkeypatch):
    from sentence_transformers import SentenceTransformer

    settings = Dense(model=model, precision=precision)
    vectors = embeddings.embed(settings, TEXTS, "document")
    assert vectors == pytest.approx(
        SentenceTransformer(model).encode(TEXTS, normalize_embeddings=True), abs=0.03
    )
    monkeypatch.delattr(embeddings, "_load")
    assert np.array_equal(embeddings.embed(settings, TEXTS[::-1], "document"), vectors[::-1])


def test_a_folder_whose_weights_changed_is_loaded_afresh(model, tmp_path):
    from safetensors.numpy import load_file, save_file

    weights = shutil.copytree(model, tmp_path / "model") / "model.safetensors"
    settings = Dense(model=str(weights.parent))
    before = embeddings.embed(settings, TEXTS, "document")
    shuffled = {name: np.roll(each, 1) for name, each in load_file(weights).items()}
    save_file(shuffled, tmp_path / "new", {"format": "pt"})
    (tmp_path / "new").replace(weights)
    assert not np.allclose(embeddings.embed(settings, TEXTS, "document"), before)


def test_a_build_embeds_only_its_shortlist_and_chooses_other_distractors(model, sample, monkeypatch):
    passages, _ = curate(read_passages(sample / "passages.jsonl"), Curate(), "bn")
    questions = read_questions(sample / "questions.jsonl")[:1]
    embedded = []

    def counting(settings, texts, role):
        embedded.extend(texts)
        return embeddings.embed(settings, texts, role)

    monkeypatch.setattr("bnqa.long_context.build.embed", counting)
    dense = Dense(enabled=True, model=model, shortlist=40)
    lexical, mixed = (
        build(passages, questions, Build(documents=10, dense=each), Curate(), "bn", 1).instances
        for each in (Dense(), dense)
    )
    assert len(embedded) == 40 + 2  # And the gold and the question.
    lexical_titles, titles = ({each["title"] for each in built[0]["documents"]} for built in (lexical, mixed))
    assert 5 <= len(lexical_titles & titles) < 10
    assert audit(mixed, dense, 1)["dense"]["instances"] == 1
