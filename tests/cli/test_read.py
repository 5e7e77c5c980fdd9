import json
import re
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from helpers.chat_servers import Response, completion, llama_server, scripted_server

from bnqa.files import write_jsonl
from bnqa.stages import paths
from bnqa.stages.__main__ import run_stage

pytestmark = pytest.mark.usefixtures("empty_cache")


def instance(number, size=10):
    others = [{"title": f"বিল {n}", "content": f"এই বিলে {number}0{n} রকম পাখি আসে।"} for n in range(1, size)]
    gold = {"title": f"সেতু {number}", "content": f"সেতুটি {1900 + number} সালে চালু হয়।"}
    return {
        "question": f"সেতু {number} কত সালে চালু হয়?",
        "documents": [gold, *others],
        "answer": str(1900 + number),
        "relevant_document_index": 0,
        "metadata": {"hard": number % 2 == 0},
    }


@pytest.fixture
def benchmark(tmp_path):
    write_jsonl(tmp_path / "b.jsonl", [instance(number) for number in range(12)])
    return tmp_path / "b.jsonl"


def reads_the_ends(prompt):
    documents = re.findall(r"^নথি \d+.*", prompt, re.MULTILINE)
    found = re.search(r"(\d+) সালে", " ".join(documents[:1] + documents[-1:]))
    return f"{found[1]}\nকারণ নথিতে আছে।" if found else "জানি না"


def endpoint(server):
    return "--base-url", server.url, "--model", "test-model"


def metrics(folder="out"):
    return json.loads(Path(folder, "metrics.json").read_bytes())


def test_the_keyword_baseline_writes_the_same_bytes_twice(bnqa, benchmark):
    for folder in ("out", "again"):
        status, output, _ = bnqa("read", benchmark, "--reader", "keyword", "--documents", 10, "--out", folder)
    assert status == 0 and "10 documents: flat" in output
    assert metrics()["documents_10"]["position_1"]["em"] == 100 and "documents_5" not in metrics()
    for name in ("metrics.json", "answers.jsonl", "positions.csv", "positions.png"):
        assert Path("out", name).read_bytes() == Path("again", name).read_bytes()


def test_a_reader_that_skips_the_middle_is_found_out_and_paid_once(bnqa, benchmark):
    with scripted_server(reads_the_ends) as server:
        _, plan, _ = bnqa("read", benchmark, *endpoint(server), "--dry-run", "--prices", 100, 0)
        assert not server.requests
        for _ in range(2):
            assert bnqa("read", benchmark, *endpoint(server), "--out", "out")[0] == 0
        assert (
            "Requests: 0 (120 more are cached)" in bnqa("read", benchmark, *endpoint(server), "--dry-run")[1]
        )
    tokens = int(re.search(r"Prompt tokens: about ([\d,]+)", plan)[1].replace(",", ""))
    assert f"Requests: {len(server.requests)} " in plan and f"${tokens / 1e4:.2f}" in plan
    result = metrics()
    assert [result["documents_10"][f"position_{at}"]["em"] for at in (1, 3, 5, 7, 10)] == [100, 0, 0, 0, 100]
    assert (result["closed_book"]["em"], result["gold_only"]["em"]) == (0, 100)
    assert result["effect"]["shape"] == "lost_in_the_middle" and result["hard"]["questions"] == 6


def test_odd_replies_are_counted_and_stay_in_the_denominator(bnqa, benchmark):
    odd = [completion(""), completion(None, "content_filter"), completion("সেতুটি", "length"), "No idea"]

    def script(prompt):
        number = int(re.search(r"প্রশ্ন: সেতু (\d+)", prompt)[1])
        return odd[number] if number < 4 else str(1900 + number)

    with scripted_server(script) as server:
        _, output, errors = bnqa("read", benchmark, *endpoint(server), "--documents", 5, "--out", "out")
    assert metrics()["replies"] == {"total": 60, "empty": 5, "filtered": 5, "cut_off": 5, "english": 5}
    assert metrics()["documents_5"]["position_3"]["em"] == 66.67
    assert "5 empty, 5 filtered" in output and "did not report prompt tokens" in errors


def test_a_failed_request_leaves_no_metrics(bnqa, benchmark):
    with scripted_server(lambda prompt: Response(500) if "সেতু 3 " in prompt else "ক") as server:
        status, _, errors = bnqa("read", benchmark, *endpoint(server), "--retries", 0, "--out", "out")
    assert status == 1 and "have no reply" in errors and not Path("out").exists()


def test_instances_with_too_few_documents_are_counted(bnqa):
    write_jsonl(Path("b.jsonl"), [instance(1), instance(2), instance(3, size=7)])
    _, _, errors = bnqa("read", "b.jsonl", "--reader", "keyword", "--out", "out")
    assert [metrics()[f"documents_{size}"]["too_few_documents"] for size in (5, 10)] == [0, 1]
    assert metrics()["documents_10"]["position_1"]["count"] == 2 and "under 10 documents" in errors
    bnqa("read", "b.jsonl", "--reader", "keyword", "--documents", 10, "--no-controls", "--out", "out")
    assert (metrics()["questions"], metrics()["unasked"]) == (2, 1)


def test_a_benchmark_in_the_output_folder_is_not_written_over(bnqa, benchmark):
    content = benchmark.rename("answers.jsonl").read_bytes()
    assert "is also an input" in bnqa("read", "answers.jsonl", "--reader", "keyword", "--out", ".")[2]
    assert Path("answers.jsonl").read_bytes() == content


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"answer": "Avgvi †mvbvi evsjv"}, "Bijoy"),
        ({"documents": [{"content": "Avgvi †mvbvi evsjv Avwg †Zvgvq fvjevwm"}]}, "Bijoy"),
        ({"question": "When did it open?"}, "do not look like `bn`"),
        ({"language": ["bn"]}, "language"),
    ],
)
def test_text_that_is_not_what_the_file_says_is_pointed_out(bnqa, change, message):
    write_jsonl(Path("b.jsonl"), [instance(1) | change])
    assert message in bnqa("read", "b.jsonl", "--reader", "keyword", "--out", "out")[2]


def test_the_key_value_task(bnqa):
    def reads_the_first_pair(prompt):
        return f"The value is {prompt.splitlines()[0].partition(': ')[2]}."

    with scripted_server(reads_the_first_pair) as server:
        bnqa(
            "read",
            "--key-value",
            "uuids",
            *endpoint(server),
            "--documents",
            5,
            "--questions",
            9,
            "--out",
            "out",
        )
    assert [metrics()["documents_5"][f"position_{at}"]["contains"] for at in (1, 3, 5)] == [100, 0, 0]
    assert metrics()["effect"]["shape"] == "primacy"


def test_a_presets_dry_run_needs_no_key(bnqa, benchmark, monkeypatch):
    monkeypatch.delenv("GEMINI_API_KEY", raising=False)
    status, output, _ = bnqa("read", benchmark, "--reader", "gemini-2.5-flash-lite", "--dry-run")
    assert status == 0 and "Cost: about $0.0" in output


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("b.jsonl --out out", "--base-url with --model"),
        ("b.jsonl --model m --out out", "--base-url with --model"),
        ("b.jsonl --reader keyword", "--out"),
        ("--reader keyword --out out", "benchmark file"),
        ("b.jsonl --reader keyword --out out --documents 30", "no instance has more than 10"),
        ("b.jsonl --reader keyword --out out --documents 0", "greater than 0"),
    ],
)
def test_bad_options_get_one_message(bnqa, benchmark, arguments, message):
    status, _, errors = bnqa("read", *arguments.split())
    assert status == 1 and message in errors


def test_the_stages_give_the_commands_numbers(bnqa, benchmark):
    bnqa("read", benchmark, "--reader", "keyword", "--out", "out")
    paths.BENCHMARK.parent.mkdir(parents=True)
    benchmark.rename(paths.BENCHMARK)
    Path("params.yaml").write_text("read: {readers: {plain: {baseline: keyword}}}")
    run_stage("read", "plain")
    run_stage("positions", "plain")
    assert json.loads(Path("data/long_context/positions/plain.json").read_bytes()) == metrics()
    assert json.loads(Path("metrics/positions/plain.json").read_bytes())["hard"]["em"] == 100
    assert Path("metrics/plots/positions-plain.csv").read_bytes() == Path("out/positions.csv").read_bytes()


def test_the_published_files_are_read_as_they_are(bnqa, mirror):
    folder = mirror / "long-context"
    bnqa("read", folder / "bncontextqa-sample.json", "--reader", "keyword", "--out", "bn")
    bnqa("read", folder / "nq-open-oracle.jsonl.gz", "--reader", "keyword", "--questions", 99, "--out", "en")
    assert metrics("bn")["replies"]["total"] == 22
    assert metrics("en")["gold_only"]["f1"] > metrics("en")["closed_book"]["f1"] == 0


@pytest.mark.slow
def test_a_killed_run_resumes(bnqa, benchmark):
    reached, killed = threading.Event(), threading.Event()

    def script(prompt):
        if len(server.requests) > 50 and not killed.is_set():
            reached.set()
            killed.wait(60)
        return reads_the_ends(prompt)

    with scripted_server(script) as server:
        arguments = ["read", benchmark, *endpoint(server), "--concurrency", "2", "--out", "out"]
        with subprocess.Popen([Path(sys.executable).with_name("bnqa"), *arguments]) as process:
            assert reached.wait(60)
            threading.Event().wait(1)  # For the last replies to be committed.
            process.kill()
        killed.set()
        assert bnqa(*arguments)[0] == 0
    assert len(set(server.prompts)) == 120 and len(server.prompts) <= 122


@pytest.mark.slow
def test_a_real_llama_cpp_server_reads_the_grid(bnqa, benchmark, tmp_path):
    options = ["--questions", 2, "--max-tokens", 4, "--out", "out"]
    with llama_server(tmp_path, window=1024) as server:
        assert bnqa("read", benchmark, *endpoint(server), *options, "--documents", 5)[0] == 0
        status, _, errors = bnqa("read", benchmark, *endpoint(server), *options, "--documents", 10)
    assert metrics()["replies"]["total"] == metrics()["replies"]["cut_off"] == 10
    assert status == 1 and "past the model's window" in errors
