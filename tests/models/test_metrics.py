import json
import shutil
import subprocess
import sys
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from threading import Thread

import numpy as np
import pytest
from helpers.metric_models import SEGMENTS, make_bleurt, make_comet
from hypothesis import given
from hypothesis import strategies as st

from bnqa.errors import BnqaError
from bnqa.models.metrics.bleurt import bleurt_scores
from bnqa.models.metrics.comet import comet_scores
from bnqa.models.metrics.running import halves

SOURCES, TRANSLATIONS, REFERENCES = map(list, zip(*SEGMENTS, strict=True))
COMETS = ("comet", "cometkiwi", "cometkiwi_xl")


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    folder = tmp_path_factory.mktemp("metrics")
    return {kind: make_comet(folder / kind, kind) for kind in COMETS} | {
        "bleurt": make_bleurt(folder / "bleurt")
    }


def scores(models, kind, rows=SEGMENTS, precision="float32"):
    sources, translations, references = zip(*rows, strict=True)
    if kind == "bleurt":
        return bleurt_scores(models[kind], translations, references, precision)
    return comet_scores(
        models[kind], sources, translations, references if kind == "comet" else None, precision
    )


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("kind", COMETS)
def test_comet_scores_are_the_librarys(models, kind):
    from comet import load_from_checkpoint

    samples = [dict(zip(("src", "mt", "ref"), row, strict=True)) for row in SEGMENTS]
    network = load_from_checkpoint(f"{models[kind]}/checkpoints/model.ckpt")
    expected = network.predict(samples, gpus=0, progress_bar=False).scores
    assert np.std(expected) > 0.02
    assert scores(models, kind) == pytest.approx(expected, abs=1e-5)


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["comet", "cometkiwi"])
def test_comet_scores_are_those_of_comet_score(models, kind, tmp_path):
    command = [Path(sys.executable).with_name("comet-score"), "--gpus", "0", "--to_json", "scores.json"]
    for option, lines in {"-s": SOURCES, "-t": TRANSLATIONS, "-r": REFERENCES}.items():
        (tmp_path / option[1]).write_text("\n".join(lines) + "\n", encoding="utf-8")
        command += [option, option[1]]
    command += ["--model", f"{models[kind]}/checkpoints/model.ckpt"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    (rows,) = json.loads((tmp_path / "scores.json").read_bytes()).values()
    # The command always rounds the whole network to half precision.
    assert scores(models, kind) == pytest.approx([row["COMET"] for row in rows], abs=0.003)


def test_bleurt_scores_are_the_librarys_with_the_reference_first(models):
    from bleurt_pytorch import BleurtForSequenceClassification, BleurtTokenizer

    network = BleurtForSequenceClassification.from_pretrained(models["bleurt"]).eval()
    tokenizer = BleurtTokenizer.from_pretrained(models["bleurt"])

    def library(first, second):
        return (
            network(**tokenizer(first, second, padding=True, return_tensors="pt")).logits.flatten().tolist()
        )

    assert scores(models, "bleurt") == pytest.approx(library(REFERENCES, TRANSLATIONS), abs=1e-5)
    assert scores(models, "bleurt") != pytest.approx(library(TRANSLATIONS, REFERENCES), abs=0.01)


@pytest.mark.parametrize("precision", ["float16", "bfloat16"])
@pytest.mark.parametrize("kind", ["comet", "cometkiwi", "bleurt"])
def test_reduced_precision_is_close_and_cached_apart(models, kind, precision):
    full, reduced = scores(models, kind), scores(models, kind, precision=precision)
    assert reduced != full
    assert np.corrcoef(full, reduced)[0, 1] > 0.99


def test_a_model_that_also_marks_wrong_words_runs_in_half_precision(tmp_path):
    models = {
        "cometkiwi": make_comet(tmp_path / "words", "cometkiwi", word_level_training=True, word_layer=2)
    }
    full = scores(models, "cometkiwi")
    assert scores(models, "cometkiwi", precision="float16") == pytest.approx(full, abs=0.01)


@pytest.mark.parametrize("kind", ["comet", "cometkiwi", "bleurt"])
def test_text_past_the_window_still_counts(models, kind, capsys):
    source, translation, reference = (" ".join([text] * 40) for text in SEGMENTS[0])
    rows = [(source, f"{translation} {end}", reference) for end in ("হ্যাঁ", "market")]
    first, second = scores(models, kind, rows)
    assert abs(first - second) > 1e-5
    assert "2 longer segments were scored in parts" in capsys.readouterr().err


@given(st.text(" .।aক", max_size=60))
def test_halves_lose_no_text_and_always_shrink(text):
    first, second = halves(text)
    assert text in (first + second, f"{first} {second}")
    assert len(text) < 2 or max(len(first), len(second)) < len(text)


def test_cached_scores_import_no_inference_library(models):
    expected = scores(models, "cometkiwi")
    program = (
        "import sys; from bnqa.models.metrics.comet import comet_scores;"
        f"print(comet_scores({models['cometkiwi']!r}, {SOURCES}, {TRANSLATIONS}, precision='float32'),"
        "'torch' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == f"{expected} False\n"


def test_a_tokenizer_inside_the_models_folder_is_found(models, tmp_path):
    copy = shutil.copytree(models["comet"], tmp_path / "model")
    encoder = f"{models['comet']}-encoder"
    shutil.copytree(encoder, copy / "publisher/encoder")
    settings = copy / "hparams.yaml"
    settings.write_text(settings.read_text().replace(encoder, "publisher/encoder"))
    assert scores({"comet": str(copy)}, "comet") == scores(models, "comet")

    settings.write_text(settings.read_text().replace("publisher/encoder", str(tmp_path / "moved")))
    with pytest.raises(BnqaError, match=r"needs the tokenizer and config\.json of .*moved"):
        scores({"comet": str(copy)}, "comet")


def test_a_checkpoint_with_weights_missing_or_cut_short_is_refused(models, tmp_path):
    import torch

    copy = shutil.copytree(models["cometkiwi"], tmp_path / "model")
    path = copy / "checkpoints/model.ckpt"
    checkpoint = torch.load(path)
    del checkpoint["state_dict"]["estimator.ff.0.weight"]
    torch.save(checkpoint, path)
    with pytest.raises(BnqaError, match=r"estimator\.ff\.0\.weight"):
        comet_scores(str(copy), SOURCES, TRANSLATIONS)
    path.write_bytes(path.read_bytes()[:5000])
    with pytest.raises(BnqaError, match="damaged"):
        comet_scores(str(copy), SOURCES, TRANSLATIONS)


def test_the_wrong_kind_of_model_or_precision_is_explained(models):
    with pytest.raises(BnqaError, match="needs references"):
        comet_scores(models["comet"], SOURCES, TRANSLATIONS)
    with pytest.raises(BnqaError, match="not compared in int8"):
        scores(models, "cometkiwi", precision="int8")
    with pytest.raises(BnqaError, match="not a COMET model"):
        comet_scores(models["bleurt"], SOURCES, TRANSLATIONS)
    with pytest.raises(BnqaError, match="not a BLEURT model"):
        bleurt_scores(models["comet"], TRANSLATIONS, REFERENCES)


def test_the_command_reports_each_learned_metric_out_of_100(models, bnqa):
    for name, lines in {"en": SOURCES, "bn": REFERENCES, "mt": TRANSLATIONS}.items():
        Path(name).write_text("\n".join(lines) + "\n", encoding="utf-8")
    options = [f"--model={kind}={model}" for kind, model in models.items()]
    options += ["--metrics", ",".join(models), "--precision", "float32", "--system", "human=bn", "mt=mt"]
    assert bnqa("compare", "--source", "en", "--reference", "bn", "--out", "C.json", *options)[0] == 0
    report = json.loads(Path("C.json").read_bytes())
    for kind in models:
        assert report["systems"]["mt"][kind] == pytest.approx(100 * np.mean(scores(models, kind)), abs=1e-3)
        assert report["signatures"][kind].startswith(f"model:{kind}|revision:")
    assert [pair["metric"] for pair in report["pairs"]] == list(models)
    assert {row["metric"] for row in report["differences"]} == {"comet"}


class GatedHub(BaseHTTPRequestHandler):
    """As Hugging Face does, it lists a gated model's files and then refuses them."""

    def do_GET(self):
        self.send_response(200)
        self.end_headers()
        self.wfile.write(
            json.dumps({"id": "a/b", "sha": "0" * 40, "siblings": [{"rfilename": "c"}]}).encode()
        )

    def do_HEAD(self):
        self.send_response(401)
        self.send_header("X-Error-Code", "GatedRepo")
        self.end_headers()


@pytest.mark.slow
def test_a_gated_model_says_what_to_accept_and_set(tmp_path, empty_cache):
    (tmp_path / "a").write_text("নদী\n", encoding="utf-8")
    command = [
        Path(sys.executable).with_name("bnqa"),
        "compare",
        "--metrics",
        "cometkiwi_xl",
        "--out",
        "C.json",
    ]
    command += ["--source", "a", "--reference", "a", "--system", "a=a"]
    with HTTPServer(("127.0.0.1", 0), GatedHub) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        environment = {
            "HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}",
            "HF_HOME": str(tmp_path),
            "BNQA_CACHE": str(empty_cache),
        }
        done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
        server.shutdown()
    assert done.returncode == 1
    assert "Accept its terms at https://huggingface.co/Unbabel/wmt23-cometkiwi-da-xl" in done.stderr
    assert "HF_TOKEN" in done.stderr
    assert "Traceback" not in done.stderr
