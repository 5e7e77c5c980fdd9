"""`bnqa preflight` as a process, since Hugging Face's client reads its address once, as it is imported."""

import json
import os
import shutil
import sys
from itertools import pairwise

import pytest
from helpers.chat_servers import Response, scripted_server
from helpers.hubs import FILES, TOKEN, dead_address, mock_hub
from helpers.projects import new_project
from helpers.tiny_labse import make_labse
from helpers.tiny_seq2seq import make_model
from ruamel.yaml import YAML

pytestmark = pytest.mark.slow

KEY = "sk-not-for-the-screen"
LABSE = "sentence-transformers/LaBSE"
COMET = {"hparams.yaml": b"pretrained_model: an/encoder", "checkpoints/model.ckpt": b"weights"}
COMETS = ("Unbabel/wmt22-comet-da", "Unbabel/wmt22-cometkiwi-da", "Unbabel/wmt23-cometkiwi-da-xl")
GATED = (*COMETS[1:], "ai4bharat/indictrans2-en-indic-1B", "google/gemma-3-12b-it")
OPEN = (
    *("csebuetnlp/banglat5_nmt_en_bn", "csebuetnlp/banglat5", "csebuetnlp/banglat5_small", "an/encoder"),
    *("facebook/m2m100_1.2B", "facebook/nllb-200-3.3B", "facebook/mbart-large-50", "google/mt5-base"),
    *("lucadiliello/BLEURT-20", "google-t5/t5-small", "google/flan-t5-small"),
    "HuggingFaceTB/SmolLM2-135M-Instruct",
)


@pytest.fixture
def hub(monkeypatch, tmp_path, empty_cache):
    models = dict.fromkeys((*GATED, *OPEN, LABSE), FILES) | dict.fromkeys(COMETS, COMET)
    with mock_hub(models | {"only/gguf": {"README.md": b"", "model.gguf": b"x"}}, GATED) as hub:
        for name in list(os.environ):
            if (
                name.startswith(("HF_", "HUGGING"))
                or name.endswith("_API_KEY")
                or name in ("BNQA_MIRROR", "BNQA_CONTACT")
            ):
                monkeypatch.delenv(name)
        monkeypatch.setenv("HF_ENDPOINT", hub.url)
        monkeypatch.setenv("HF_HOME", str(tmp_path / "hf"))
        yield hub


@pytest.fixture
def project(tmp_path, hub):
    project = new_project(tmp_path / "project")
    project.set("estimate.scorer.model", LABSE)  # With no commit, which the mock would not know.
    return project


def preflight(project, *arguments, **variables):
    done = project.attempt("bnqa", "preflight", *arguments, **variables)
    assert "Traceback" not in done.stderr, done.stderr
    return done.returncode, done.stdout + done.stderr


def lacks(output):
    """Each parameter with what was said of it."""
    found, lines = {}, output.splitlines()
    for names, message in pairwise(lines):
        if names.startswith("  ") and message.startswith("    ") and not message.startswith("    ->"):
            for name in names.strip().split(", "):
                found[name] = found.get(name, "") + message
    return found


def use_with_local_downloads(project, profile, hub):
    project.run("bnqa", "use", profile, "--force")
    for key in YAML().load(project.root / "params.yaml")["downloads"]:
        project.set(f"downloads.{key}.url", f"{hub.url}/files/{key}")


def only(project, **params):
    """Replace params.yaml. DVC cannot read so short a one, so then every stage counts."""
    (project.root / "params.yaml").write_text(json.dumps(params))


def test_the_paper_profiles_lacks_come_all_at_once(project, hub):
    use_with_local_downloads(project, "paper", hub)
    project.set("estimate.scorer.model", None)
    project.set("calibrate.second_scorer", {"name": "labse", "model": LABSE})
    status, output = preflight(project)
    found = lacks(output)
    expected = {
        "compare.test_sets.flores.path": "datasets/openlanguagedata/flores_plus",
        "compare.test_sets.in22-conv.path": "IN22-Conv",
        "compare.test_sets.in22-gen.path": "IN22-Gen",
        "read.readers.gpt": "OPENAI_API_KEY",
        "read.readers.gemini": "GEMINI_API_KEY",
        **dict.fromkeys(("compare.systems.gemma3", "conversations.rewriter"), "gemma-3-12b-it is gated"),
        **dict.fromkeys(("compare.systems.it2", "translate.system"), "indic-1B is gated"),
        "compare.scoring.metrics (cometkiwi_xl)": "HF_TOKEN",
        "estimate.scorer": "wmt22-cometkiwi-da is gated",
    }
    assert status == 1 and found.keys() == expected.keys()
    assert all(words in found[name] for name, words in expected.items())

    status, output = preflight(project, HF_TOKEN=TOKEN)
    assert not any(name.startswith(("compare.s", "estimate", "translate")) for name in lacks(output))
    assert not any(path.endswith(("safetensors", "ckpt")) for _, path in hub.requests)


def test_a_target_needs_only_what_is_upstream(project, hub):
    use_with_local_downloads(project, "open", hub)  # The mock has no NLLB-600M.
    assert preflight(project, "build")[0] == 0
    assert not any("api" in path or "flores" in path for _, path in hub.requests)
    project.set("downloads.banglarqa.url", f"{hub.url}/files/gone?signature={KEY}")
    status, output = preflight(project, "build@main")
    assert status == 1 and list(lacks(output)) == ["downloads.banglarqa"]
    assert "404" in output and "BNQA_MIRROR" in output and KEY not in output
    status, output = preflight(project, "biuld")
    assert status == 1 and "biuld" in output


def test_a_stage_that_is_up_to_date_needs_nothing(project):
    """As on a laptop that has pulled what a GPU made."""
    project.set("questions.sources.sample.path", "mine.jsonl")
    stage = {"cmd": "touch done", "outs": ["done"], "params": ["seed"]}
    pipeline = {"stages": {"questions": {"foreach": ["sample"], "do": stage}}}
    (project.root / "dvc.yaml").write_text(json.dumps(pipeline))
    assert list(lacks(preflight(project)[1])) == ["questions.sources.sample.path"]
    project.run("dvc", "repro")
    assert preflight(project)[0] == 0


def test_every_kind_of_lack_is_named_with_its_parameter(project, hub, tmp_path):
    (tmp_path / "mirror").mkdir()
    (tmp_path / "mirror" / "a.txt").write_text("changed")
    (project.root / "empty.json").touch()
    only(
        project,
        branches={"conversations": ["main"]},
        downloads={"a": {"name": "a.txt", "url": f"{hub.url}/files/a", "sha256": "00"}},
        collect={
            "passages": {"typo": {"path": "data/downloads/b.txt"}, "fine": {"path": "data/downloads/a.txt"}},
            "wikis": {"on": {"api": f"{dead_address()}/api.php", "enabled": True}},
        },
        conversations={"sources": {"empty": {"path": "empty.json"}}},
        translate={"system": {"name": "t5-small"}},
        repair={"systems": {"old": {"model": "google/mt5-base@v0"}, "typo": {"model": "facebook/nlb"}}},
        estimate={"scorer": {"model": "data", "weights": "mine.json"}},
        cluster=dead_address().removeprefix("http://"),
        filter={"threshold": "calibrated"},
        baselines={
            "models": {"gguf": {"model": "only/gguf"}},
            "zero_shot": {"down": {"base_url": dead_address(), "model": "m", "key_variable": "UNSET"}},
        },
    )
    status, output = preflight(project, BNQA_MIRROR=str(tmp_path / "mirror"))
    expected = {
        "downloads.a": ["SHA-256"],
        "collect.passages.typo.path": ["No entry of `downloads`"],
        "collect.wikis.on": ["BNQA_CONTACT"],
        "conversations.sources.empty.path": ["is empty"],
        "translate.system": ["cannot write Bangla"],
        "repair.systems.old": ["no revision v0"],
        "repair.systems.typo": ["neither a folder nor a model"],
        "estimate.scorer": ["no weights", "mine.json does not exist"],
        "cluster": ["cannot be reached"],
        "filter.threshold": ["calibrate.ratings"],
        "baselines.models.gguf": ["no PyTorch weights"],
        "baselines.zero_shot.down": ["Set UNSET", "does not answer"],
    }
    found = lacks(output)
    assert status == 1 and found.keys() == expected.keys()
    for name, said in expected.items():
        assert all(words in found[name] for words in said), found[name]


def test_a_source_under_a_tilde_is_not_found_as_dvc_would_not_find_it(project, tmp_path):
    (tmp_path / "mine.txt").write_text("Mine")
    project.set("collect.passages.sample.path", "~/mine.txt")
    project.set("compare.test_sets.sample.path", "~")
    found = lacks(preflight(project, HOME=str(tmp_path))[1])
    assert found.keys() == {"collect.passages.sample.path", "compare.test_sets.sample.path"}
    assert all("Write the whole path" in message for message in found.values())


def test_a_branch_and_its_sections_must_agree(project):
    project.set("branches.long_context", [])
    project.set("conversations.sources", {})
    status, output = preflight(project)
    found = lacks(output)
    assert status == 1 and found.keys() == {"read.readers", "conversations.sources"}
    assert "branches.long_context to [main]" in found["read.readers"]
    assert "branches.conversations to []" in found["conversations.sources"]
    assert "The long_context branch has sources but will not run" in output


def test_downloaded_models_need_no_hub_and_no_result_cache(project, hub, empty_cache):
    offline = {"HF_ENDPOINT": dead_address()}
    assert len(lacks(preflight(project, **offline)[1])) == 3
    code = (
        "import sys; from bnqa.models.hub import model_folder; [model_folder(name) for name in sys.argv[1:]]"
    )
    models = (LABSE, *OPEN[-2:])
    project.run(sys.executable, "-c", code, *models)
    shutil.rmtree(empty_cache)
    hub.requests.clear()
    code_and_imports = "import sys; from bnqa.cli import main; main(['preflight']); print(*sys.modules)"
    words = project.run(sys.executable, "-c", code_and_imports).split()
    assert words[0] == "Nothing" and not hub.requests
    assert not {"dvc", "pandas", "torch", "transformers"} & set(words)
    project.run(sys.executable, "-c", code, *models, **offline)


def test_trials_show_each_models_work_and_gather_the_failures(project, tmp_path):
    def script(prompt):
        if "Bangla:" in prompt:
            return "নদীর ধারে একটি পুরনো বাড়ি।"
        return f"I was sent {KEY}" if "Passage:" in prompt else "the mill"

    make_labse(tmp_path / "labse")
    baseline = {"model": str(make_model(tmp_path / "t5", "t5")), "max_tokens": 64}
    (tmp_path / "damaged").mkdir()
    (tmp_path / "damaged" / "model.safetensors").write_text("cut short")
    with (
        scripted_server(script) as server,
        scripted_server(lambda _: Response(401, f"Bad key {KEY}")) as locked,
    ):
        chat = {"base_url": server.url, "model": "m", "key_variable": "MY_PASS"}
        project.set("translate.system", {"name": "chat", "chat": chat})
        project.set("conversations.rewriter", chat)
        project.set("estimate.scorer", {"name": "labse", "model": str(tmp_path / "labse")})
        project.set("calibrate.second_scorer", {"name": "labse", "model": str(tmp_path / "damaged")})
        project.set(
            "read.readers", {"far": {"chat": chat}, "locked": {"chat": chat | {"base_url": locked.url}}}
        )
        project.set(
            "compare.systems", {"careful": {"name": "recorded", "model": "data/recordings/careful.parquet"}}
        )
        project.set("baselines.models", {"tiny": baseline | {"new_tokens": 200}})
        project.set("baselines.zero_shot", {"asked": chat})
        status, output = preflight(project, "--try", MY_PASS=KEY)
    assert status == 1 and KEY not in output and "I was sent [hidden]" in output
    assert lacks(output).keys() == {"read.readers.locked", "calibrate.second_scorer"}, output
    for line in (
        "translate.system: 20 from conversations.sources.coqa-train, ",
        "-> নদীর ধারে একটি পুরনো বাড়ি।",
        "estimate.scorer: 20 from conversations.sources.coqa-train, as translated",
        "compare.systems.careful: 20 from compare.test_sets.sample",
        "read.readers.far: 20 from questions.sources.sample",
        "conversations.rewriter: 20 from conversations.sources.quac-train",
        "-> loss ",
    ):
        assert line in output, output


def test_a_cached_reply_hides_no_fault(project):
    replies = iter(["42"] * 100)
    with scripted_server(lambda _: next(replies, Response(404, "No such model"))) as server:
        reader = {"chat": {"base_url": server.url, "model": "m"}, "key_value": "words", "documents": [5]}
        sections = {
            key: value
            for key, value in YAML(typ="safe").load(project.root / "params.yaml").items()
            if key in ("collect", "questions")
        }
        readers = {"pairs": reader | {"positions": [1], "questions": 20}}
        only(project, branches={"long_context": ["main"]}, read={"readers": readers}, **sections)
        project.run(sys.executable, "-m", "bnqa.stages", "read", "pairs")
        assert preflight(project, "--try")[0] == 0
        replies = iter([])
        status, output = preflight(project, "--try")
    assert status == 1 and "No such model" in lacks(output)["read.readers.pairs"]
