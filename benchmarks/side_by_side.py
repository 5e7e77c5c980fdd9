"""bnqa and its peers on the same work, one after the other, as whole processes with an empty result cache.

    BNQA_MIRROR=FOLDER make bench [ROWS="labse cometkiwi"]

Both sides start with their models downloaded and converted. Settings were tuned on NTREX's even-numbered
lines and QuAC's first 100 conversations, so the rows use the others.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import chdir
from functools import partial
from pathlib import Path

import numpy as np
from measure import BNQA, measured
from sacrebleu import corpus_chrf

from bnqa.files import cache_folder, write_json
from bnqa.formats.benchmark import read_benchmark
from bnqa.formats.parallel import read_parallel
from bnqa.formats.plain import read_json, read_lines
from bnqa.formats.ratings import read_ratings
from bnqa.long_context.grid import contexts, grid
from bnqa.long_context.prompts import question_prompt
from bnqa.models.hub import converted, model_folder
from bnqa.models.made_once import made_once
from bnqa.models.scorers.encoder import LABSE
from bnqa.params.reading import Reader
from bnqa.params.translator import PRESETS

PEERS = Path(__file__).resolve().with_name("peers.py")
READER = "HuggingFaceTB/SmolLM2-135M-Instruct"
COSINE = {"estimate": {"scorer": {"name": "labse"}, "checks": False}}
METHODS = {
    "LaBSE at 0.7": COSINE | {"repair": {"enabled": False}},
    "greedily, with beams for repair": COSINE
    | {"translate": {"system": {"name": "flan-t5-base", "beams": 1}}},
    "with the default scorer, checks and repair": {},
}


def translation(system, count):
    sources, references = ntrex("de", sized(count))

    def chrf(lines):
        return f"{corpus_chrf(lines, [references], word_order=2).score:.2f}"

    model = PRESETS[system].model
    plain = peer("generate", model_folder(model), sources)
    tuned = peer("ctranslate2", for_ctranslate2(model), sources)
    for label, beams, peers in (
        ("5 beams", 5, {"transformers": plain, "CTranslate2 int8": tuned}),
        ("greedily", 1, {"CTranslate2 int8": tuned}),
    ):
        written, cost = our_translations(sources, system, beams)
        for name, (theirs, their_cost) in peers.items():
            quality = f"chrF++ {chrf(written)} against {chrf(theirs)}"
            row(f"Translate {len(sources)} sentences, {system}, {label}", name, cost, their_cost, quality)


def labse():
    sources, translations = ntrex("bn", sized(1000))
    expected, their_cost = peer("sentence_transformers", model_folder(LABSE), sources, translations)
    scores, cost = our_scores(sources, translations, "--scorer", "labse")
    change = f"mean change {np.abs(scores - expected).mean():.4f}"
    row(f"LaBSE scores of {len(sources)} pairs", "sentence-transformers", cost, their_cost, change)
    _, cost = our_scores(sources, translations)
    row("The default scorer with all checks", "the same", cost, their_cost, "")


def cometkiwi():
    from kiwi_checkpoint import train

    folder = made_once(cache_folder() / "models" / "benchmark-kiwi", partial(train, mirror() / "ratings"))
    table = read_ratings(mirror() / "ratings/wmt23-en-hi-dev.tsv").drop_duplicates(["source", "translation"])
    sources, translations = (table[side].tolist()[: sized(1000)] for side in ("source", "translation"))
    scores, cost = our_scores(
        sources, translations, "--scorer", "cometkiwi", "--model", folder, "--language", "hi"
    )
    expected, their_cost = peer("comet", folder, sources, translations)
    quality = f"Pearson {np.corrcoef(scores, expected)[0, 1]:.4f}"
    row(f"CometKiwi-type scores of {len(sources)} pairs", "`comet`", cost, their_cost, quality)


def conversations(name, count, methods):
    articles = read_json(mirror() / "conversations/quac-train-572.json")["data"][100 : 100 + sized(count)]
    write_json(Path("quac.json"), {"data": articles})
    model = PRESETS["flan-t5-base"].model
    if name == "a tuned script":
        tools = "ctranslate2", for_ctranslate2(model), "int8_labse", for_ctranslate2(LABSE)
    else:
        tools = "generate", model_folder(model), "sentence_transformers", model_folder(LABSE)
    splits, their_cost = peer("splits", "quac.json", *tools)
    their_turns = sum(len(texts) // 2 for split in splits.values() for texts in split)
    our_translations(["Hello."], "flan-t5-base", 1)
    our_scores(["Hello."], ["Hallo."])
    base = {
        "language": "de",
        "conversations": {
            "sources": {"quac": {"path": "quac.json", "role": "mixed"}},
            "held_out_share": 0.67,
        },
        "translate": {"system": {"name": "flan-t5-base"}},
    }
    for label in methods:
        write_json(Path("params.yaml"), base | METHODS[label])
        cost = fresh([BNQA, "splits"])
        turns = read_json(Path("metrics/filter.json"))["turns"]
        quality = f"{turns['kept']} against {their_turns} of {turns['in']} turns kept"
        row(f"{len(articles)} conversations to splits, {label}", name, cost, their_cost, quality)


def reader():
    questions = mirror() / "long-context/nq-open-oracle.jsonl.gz"
    fresh(
        [
            BNQA,
            "build",
            "--language",
            "en",
            "--passages",
            questions,
            "--questions",
            questions,
            "--out",
            "nq.jsonl",
        ]
    )
    instances = read_benchmark(Path("nq.jsonl"))[: sized(1)]
    Path("few.jsonl").write_text("".join(f"{json.dumps(each)}\n" for each in instances))
    settings = Reader(chat={"model": READER}, max_tokens=32, controls=False)
    prompts = [
        question_prompt(settings, instance["question"], documents, "en")
        for instance in instances
        for documents in contexts(instance, grid(settings, len(instance["documents"])), seed=1).values()
    ]
    expected, their_cost = peer("answer", model_folder(READER), prompts, 32)
    options = ["--max-tokens", 32, "--no-controls", "--out", "read"]
    cost = fresh([BNQA, "read", "few.jsonl", "--reader", READER, *options])
    answers = [json.loads(line)["reply"] for line in read_lines(Path("read/answers.jsonl"))]
    same = f"{sum(map(str.__eq__, answers, expected))} of {len(prompts)} answers the same"
    row(f"SmolLM2-135M over the position grid, {len(prompts)} prompts", "`generate`", cost, their_cost, same)


ROWS = {
    "t5-small": partial(translation, "t5-small", 500),
    "flan-t5-base": partial(translation, "flan-t5-base", 200),
    "labse": labse,
    "cometkiwi": cometkiwi,
    "tuned": partial(conversations, "a tuned script", 40, METHODS),
    "paper": partial(conversations, "the paper's tools", 12, list(METHODS)[:2]),
    "reader": reader,
}


def mirror():
    return Path(os.environ["BNQA_MIRROR"])


def sized(count):
    return max(1, round(count * options.scale))


def ntrex(language, count):
    pairs = list(
        zip(*read_parallel(mirror() / "mt/ntrex.en", mirror() / f"mt/ntrex.{language}"), strict=True)
    )[::2]
    return map(list, zip(*pairs[:: max(1, len(pairs) // count)][:count], strict=True))


def fresh(command):
    """The cost of a command whose cache holds converted models and no result."""
    models = cache_folder() / "models"
    models.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as cache, tempfile.TemporaryFile("w+") as log:
        Path(cache, "models").symlink_to(models)
        try:
            return measured(command, env=os.environ | {"BNQA_CACHE": cache}, stdout=log, stderr=log)
        except subprocess.CalledProcessError:
            log.seek(0)
            sys.exit(log.read())


def ours(arguments, **files):
    """A first run on one line converts the model."""
    for count in (1, None):
        for name, lines in files.items():
            Path(f"{name}.txt").write_text("".join(f"{line}\n" for line in lines[:count]), encoding="utf-8")
        cost = fresh([BNQA, *arguments])
    return cost


def our_translations(sources, system, beams):
    command = ["translate", "source.txt", "--system", system, "--beams", beams, "--language", "de"]
    cost = ours([*command, "--out", "out.txt"], source=sources)
    return read_lines(Path("out.txt")), cost


def our_scores(sources, translations, *choices):
    command = ["qe", "--source", "source.txt", "--translation", "target.txt", "--out", "qe.jsonl", *choices]
    cost = ours(command, source=sources, target=translations)
    return np.array([json.loads(line)["score"] for line in read_lines(Path("qe.jsonl"))]), cost


def peer(work, *arguments):
    Path("given.json").write_text(json.dumps(arguments, default=str))
    cost = fresh([sys.executable, PEERS, work, "given.json", "result.json"])
    return read_json(Path("result.json")), cost


def for_ctranslate2(model):
    def convert(out):
        from ctranslate2.converters import TransformersConverter

        folder = model_folder(model)
        TransformersConverter(str(folder), copy_files=["tokenizer.json"]).convert(
            str(out), quantization="int8"
        )
        if model == LABSE:
            shutil.copyfile(folder / "2_Dense/model.safetensors", out / "dense.safetensors")

    return converted(model, "benchmark-peer", convert)


def row(work, name, cost, their_cost, quality):
    times = their_cost.seconds / cost.seconds
    print(f"| {work} | {name} | {cost} | {their_cost} | {times:.1f} | {quality} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("rows", nargs="*", help=f"{', '.join(ROWS)} (default: all)")
    parser.add_argument("--scale", type=float, default=1, help="multiplies the size of every input")
    options = parser.parse_args()
    if unknown := set(options.rows) - set(ROWS):
        parser.error(f"there is no row {unknown.pop()}")
    if "BNQA_MIRROR" not in os.environ:
        parser.error("set BNQA_MIRROR to a folder with the data that docs/performance.md lists")
    os.environ["BNQA_MIRROR"] = str(mirror().resolve())
    os.environ["BNQA_CACHE"] = str(cache_folder().resolve())
    os.environ["CUDA_VISIBLE_DEVICES"] = ""  # The peers are written for a CPU.
    print("| Work | Peer | bnqa | Peer | Times | Quality |\n|---|---|--:|--:|--:|---|")
    for name in options.rows or ROWS:
        with tempfile.TemporaryDirectory() as folder, chdir(folder):
            ROWS[name]()
