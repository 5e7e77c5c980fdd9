import csv
import json
import os
import random
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from helpers.metric_models import SEGMENTS, make_comet
from helpers.tiny_labse import WINDOW, make_labse
from hypothesis import example, given
from hypothesis import strategies as st

from bnqa.errors import BnqaError
from bnqa.formats.parallel import read_parallel
from bnqa.models.metrics import kiwi_int8
from bnqa.models.metrics.comet import comet_scores
from bnqa.models.scorers import ScorerSpec, default_threshold, score_pairs, scorer_signature
from bnqa.models.scorers.encoder import LABSE, Encoder, load_encoder
from bnqa.models.scorers.features import NAMES, features
from bnqa.models.scorers.head import SHIPPED, read_head
from bnqa.models.scorers.training import rated_pairs
from bnqa.params.conversations import Estimate
from bnqa.translation.quality import assess
from bnqa.translation.repair import judge

PAIRS = [
    ("May found a wet kitten.", "মে একটি ভেজা বিড়ালছানা পেল।"),
    ("Where?", "কোথায়?"),
    ("three", "তিন"),
    ("Her uncle gave it milk.", "ট্রেন সকালে ছাড়ে।"),
    ("in 1971", "১৯৭১ সালে"),
]


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    return make_labse(tmp_path_factory.mktemp("models") / "tiny-labse")


@pytest.fixture(scope="module")
def careful(sample):
    folder = sample / "translations"
    return list(zip(*read_parallel(folder / "segments.en", folder / "careful.bn"), strict=True))


def reference_cosines(model, pairs):
    from sentence_transformers import SentenceTransformer

    name, _, revision = model.partition("@")
    reference = SentenceTransformer(name, revision=revision or None, device="cpu")
    sources, translations = (reference.encode(list(side)) for side in zip(*pairs, strict=True))
    return (sources * translations).sum(1)


def test_labse_in_full_precision_equals_sentence_transformers(tiny):
    expected = reference_cosines(tiny, PAIRS)
    assert expected.std() > 0.01
    scores = score_pairs(ScorerSpec(name="labse", model=tiny, precision="float32"), PAIRS)
    assert scores == pytest.approx(expected, abs=2e-4)


def test_a_text_is_encoded_alike_to_the_bit_whatever_shares_its_batch(tiny, careful):
    encoder = load_encoder(tiny, "int8")
    texts = [text for pair in careful for text in pair]
    together = encoder.encode(texts)
    for text in texts[::20]:
        assert np.array_equal(encoder.encode([text])[text].states, together[text].states)


def test_text_past_the_window_is_read_to_its_end(tiny):
    start = "many words " * WINDOW
    encoded = load_encoder(tiny, "auto").encode([start + "cat", start + "dog"])
    assert len(encoded[start + "cat"].states) == len((start + "cat").replace(" ", ""))
    assert not np.allclose(encoded[start + "cat"].sentence, encoded[start + "dog"].sentence)


@example("$5", "৳৫")  # The sign is dropped, which leaves a word's second piece first.
@given(st.text(max_size=120), st.text("ab ?#[]SEPকাি\u200d", max_size=120))
def test_any_text_has_finite_features(tiny, source, translation):
    encoded = load_encoder(tiny, "auto").encode([source, translation])
    values = features(encoded[source], encoded[translation])
    assert values.shape == (len(NAMES),)
    assert np.isfinite(values).all()


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("config.json", '"bert"', '"distilbert"', "of type distilbert"),
        ("config.json", '"num_hidden_layers": 2', '"num_hidden_layers": 3', "lacks weights"),
        ("1_Pooling/config.json", '"cls"', '"mean"', "from its first token"),
    ],
)
def test_an_encoder_that_would_give_wrong_vectors_is_refused(tiny, tmp_path, file, old, new, message):
    copy = shutil.copytree(tiny, tmp_path / "model")
    (copy / file).write_text((copy / file).read_text().replace(old, new))
    with pytest.raises(BnqaError, match=message):
        score_pairs(ScorerSpec(name="labse", model=str(copy)), PAIRS)


def test_an_empty_side_scores_zero(tiny):
    assert score_pairs(ScorerSpec(model=tiny), [("Why?", ""), ("", "কেন?")]) == [0, 0]


def test_each_distinct_text_reaches_the_model_once(tiny, empty_cache, monkeypatch):
    seen, forward = [], Encoder._forward
    monkeypatch.setattr(
        Encoder, "_forward", lambda self, batch, **how: seen.extend(batch) or forward(self, batch, **how)
    )
    pairs = [("Why?", "কেন?"), ("Why?", "কে?"), ("Why?", "কেন?")]
    assert score_pairs(ScorerSpec(model=tiny), pairs) == score_pairs(ScorerSpec(model=tiny), pairs)
    assert len(seen) == 3


def test_cached_scores_import_no_inference_library(tiny):
    scores = score_pairs(ScorerSpec(model=tiny), PAIRS)
    script = f"""
import sys
from bnqa.models.scorers import ScorerSpec, score_pairs
assert score_pairs(ScorerSpec(model={tiny!r}), {PAIRS!r}) == {scores!r}
assert not {{"onnxruntime", "torch", "transformers", "tokenizers", "sklearn"}} & sys.modules.keys()
"""
    subprocess.run([sys.executable, "-c", script], check=True, env=os.environ)


def test_cometkiwi_is_comet_without_a_reference(tmp_path):
    model = make_comet(tmp_path / "kiwi", "cometkiwi")
    spec = ScorerSpec(name="cometkiwi", model=model, precision="float32")
    assert score_pairs(spec, PAIRS) == comet_scores(model, *zip(*PAIRS, strict=True))
    assert scorer_signature(spec).startswith("scorer:cometkiwi|model:kiwi|")


@pytest.mark.parametrize(
    "settings", [{}, {"layer_norm": True}, {"sent_layer": 1}, {"final_activation": "Sigmoid"}], ids=str
)
def test_cometkiwi_in_int8_follows_the_library(tmp_path, monkeypatch, empty_cache, settings):
    monkeypatch.setattr(kiwi_int8, "_MOST_DRIFT", 1)  # A tiny random network is far noisier than a real one.
    model = make_comet(tmp_path / "kiwi", "cometkiwi", **settings)
    spec, pairs = ScorerSpec(name="cometkiwi", model=model), [row[:2] for row in SEGMENTS] + PAIRS
    expected = np.array(comet_scores(model, *zip(*pairs, strict=True)))
    assert scorer_signature(spec).endswith("precision:int8")
    assert 0 < np.abs(score_pairs(spec, pairs) - expected).mean() < 0.2 * expected.std()


@pytest.mark.parametrize(("kind", "reason"), [("cometkiwi", "changes its scores"), ("cometkiwi_xl", "only")])
def test_a_cometkiwi_that_int8_would_harm_runs_in_float32(tmp_path, monkeypatch, empty_cache, kind, reason):
    monkeypatch.setattr(kiwi_int8, "_MOST_DRIFT", 1e-6)
    model = make_comet(tmp_path / "kiwi", kind)
    spec = ScorerSpec(name="cometkiwi", model=model)
    assert score_pairs(spec, PAIRS) == comet_scores(model, *zip(*PAIRS, strict=True))
    assert scorer_signature(spec).endswith("precision:float32")
    with pytest.raises(BnqaError, match=f"not reliable in int8: .*{reason}"):
        score_pairs(ScorerSpec(name="cometkiwi", model=model, precision="int8"), PAIRS)


def test_a_model_of_another_layout_is_refused(tiny):
    with pytest.raises(BnqaError, match="laid out as LaBSE"):
        score_pairs(ScorerSpec(name="labse", model=f"{tiny}-bert"), PAIRS)


@pytest.mark.parametrize("change", [{"version": "0"}, {"rating": {}}, {"match": 3}])
def test_unfit_weights_are_refused(tmp_path, change):
    path = tmp_path / "weights.json"
    path.write_text(json.dumps(json.loads(SHIPPED.read_text()) | change))
    with pytest.raises(BnqaError, match=r"weights\.json: not weights.*train-scorer"):
        read_head(path)


def test_spelling_moves_no_score(tiny):
    composed, decomposed = assess(["time"] * 2, ["সম\u09df", " সময\u09bc "], ScorerSpec(model=tiny))
    assert composed == decomposed


def test_a_short_answer_in_number_words_scores_as_its_digits(tiny):
    translations = ["বাহান্ন বছর", "৫২ বছর", "তিপ্পান্ন বছর"]
    in_words, in_digits, another = assess(["fifty-two years"] * 3, translations, ScorerSpec(model=tiny))
    assert in_words == in_digits
    assert another.flags == ["changed_number"]
    plain = assess(["fifty-two years"] * 3, translations, ScorerSpec(name="labse", model=tiny))
    assert plain[0].score != plain[1].score


def test_turning_the_checks_off_moves_no_score(tiny):
    pair = (["fifty-two years"], ["বাহান্ন বছর <unk>"])
    on, off = (
        judge(*pair, Estimate(scorer={"model": tiny}, checks=checks), "bn")[0] for checks in (True, False)
    )
    assert (on.score, on.flags, off.flags) == (off.score, ["placeholder"], [])


def test_training_reads_number_words_as_scoring_does(tmp_path):
    write_ratings(tmp_path / "r.csv", [("fifty-two years", "বাহান্ন বছর"), PAIRS[1]], lambda pair: len(pair[0]))
    assert "52 বছর" in rated_pairs([tmp_path / "r.csv"], "bn")["translation"].tolist()


def test_weights_for_another_encoder_are_pointed_out(tmp_path, capsys):
    score_pairs(ScorerSpec(model=make_labse(tmp_path / "another")), PAIRS)
    assert "trained on LaBSE. Unless another is a copy" in capsys.readouterr().err


def test_qe_keeps_what_passes_both_the_threshold_and_the_checks(bnqa, tiny):
    Path("s.en").write_text("Where is the cat?\nWhere is the cat?\nWhy?\n", encoding="utf-8")
    Path("t.bn").write_text("বিড়ালটি কোথায়?\nWhere is the cat?\n\n", encoding="utf-8")
    command = ("qe", "--source", "s.en", "--translation", "t.bn", "--model", tiny, "--out", "q.jsonl")
    for threshold, expected in ((-1, [True, False, False]), (1, [False] * 3)):
        assert bnqa(*command, "--scorer", "labse", "--threshold", threshold)[0] == 0
        rows = [json.loads(line) for line in Path("q.jsonl").read_text().splitlines()]
        assert [row["keep"] for row in rows] == expected
    assert (rows[1]["score"], rows[1]["flags"][0], rows[2]["flags"]) == (1, "untranslated", ["empty"])
    assert "scores end at 1" in bnqa(*command, "--threshold", 70)[2]
    assert "weights are for the aligned" in bnqa(*command, "--scorer", "labse", "--weights", "w")[2]


def write_ratings(path, pairs, rate):
    with Path(path).open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("source", "translation", "rating"), *((*p, rate(p)) for p in pairs)])


def made_up_pairs(count):
    """Half are copies and half are scrambled in part, which even a random encoder can tell apart."""
    chance = random.Random(0)

    def words(count):
        return ["".join(chance.choices("abcdefghijklmnop", k=3)) for _ in range(count)]

    sources = [words(10) for _ in range(count)]
    return [(" ".join(s), " ".join(s if at % 2 else s[:7] + words(3))) for at, s in enumerate(sources)]


def test_training_from_scratch_learns_and_repeats(bnqa, tiny):
    pairs = made_up_pairs(620)
    write_ratings("ratings.csv", pairs[:600], lambda pair: 90 if pair[0] == pair[1] else 50)
    for out in ("first.json", "second.json"):
        assert bnqa("train-scorer", "ratings.csv", "--from-scratch", "--model", tiny, "--out", out)[0] == 0
    assert Path("first.json").read_bytes() == Path("second.json").read_bytes()
    spec = ScorerSpec(model=tiny, weights="first.json")
    unseen = score_pairs(spec, pairs[600:])
    assert min(unseen[1::2]) > default_threshold(spec) > max(unseen[::2])
    assert scorer_signature(spec) != scorer_signature(ScorerSpec(model=tiny))


def test_ratings_that_teach_nothing_leave_the_weights_as_they_were(bnqa, tiny, careful):
    chance = random.Random(0)
    write_ratings("ratings.csv", careful[:80], lambda _: chance.randint(20, 100))
    status, out, _ = bnqa("train-scorer", "ratings.csv", "--model", tiny, "--out", "w.json")
    assert (status, "no clear gain" in out) == (0, True)
    assert json.loads(Path("w.json").read_bytes())["rating"] == json.loads(SHIPPED.read_bytes())["rating"]


def test_weights_in_use_are_not_overwritten(bnqa):
    Path("w.json").write_text("{}")
    assert "also an input" in bnqa("train-scorer", "r.csv", "--weights", "w.json", "--out", "w.json")[2]
    Path("params.yaml").write_text("estimate: {scorer: {weights: w.json}}")
    assert "params.yaml names these weights" in bnqa("train-scorer", "r.csv", "--out", "w.json")[2]


def test_too_few_ratings_are_refused(bnqa):
    write_ratings("ratings.csv", PAIRS, lambda pair: len(pair[0]))
    status, _, errors = bnqa("train-scorer", "ratings.csv", "--out", "w.json")
    assert (status, Path("w.json").exists()) == (1, False)
    assert "5 source texts, and this needs 50" in errors


@pytest.mark.slow
class TestWithLabse:
    def test_int8_is_close_to_sentence_transformers(self, careful):
        pairs = careful[:400:10]
        change = np.abs(score_pairs(ScorerSpec(name="labse"), pairs) - reference_cosines(LABSE, pairs))
        assert change.mean() < 0.01
        assert change.max() < 0.04

    @pytest.mark.parametrize("language", ["bn", "de"])
    def test_correct_short_answers_pass(self, language):
        with (Path(__file__).parents[2] / "benchmarks/short_pairs.tsv").open(encoding="utf-8") as file:
            pairs = [(row["en"], row[language]) for row in csv.DictReader(file, delimiter="\t")]
        scores = np.array(score_pairs(ScorerSpec(), pairs))
        assert (scores >= default_threshold(ScorerSpec())).mean() >= 0.95

    def test_the_next_sentence_of_a_story_fails(self, careful):
        pairs = [(careful[at][0], careful[at + 1][1]) for at in range(20)]
        assert np.mean(np.array(score_pairs(ScorerSpec(), pairs)) < default_threshold(ScorerSpec())) >= 0.9

    def test_a_few_ratings_teach_a_taste_of_their_own(self, bnqa, careful):
        write_ratings("ratings.csv", careful[:150], lambda pair: min(100, 40 + len(pair[0])))
        assert bnqa("train-scorer", "ratings.csv", "--out", "w.json")[0] == 0
        agreement = read_head(Path("w.json")).provenance["held_out_spearman"]
        assert agreement["trained"] > agreement["before"] + 0.2
        assert read_head(Path("w.json")).provenance["improved"]
