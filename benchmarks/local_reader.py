"""The local reader against one `generate` call per prompt, on the paper's grid, in float32.

Usage: python benchmarks/local_reader.py ENGLISH_BENCHMARK [--questions 1] [--words 100]
"""

import argparse
import os
import tempfile
import time
from pathlib import Path

from transformers import AutoModelForCausalLM, AutoTokenizer

from bnqa.formats.benchmark import read_benchmark
from bnqa.long_context.grid import contexts, grid, seeded_sample
from bnqa.long_context.prompts import question_prompt
from bnqa.models.chat import complete
from bnqa.models.hub import model_folder
from bnqa.params.reading import Reader

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("benchmark", type=Path)
parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct")
parser.add_argument("--questions", type=int, default=1)
parser.add_argument("--words", type=int, default=100, help="of each passage; fewer makes a quicker run")
options = parser.parse_args()

reader = Reader(chat={"model": options.model, "precision": "float32"}, max_tokens=32, controls=False)
prompts = []
for instance in seeded_sample(read_benchmark(options.benchmark), options.questions, seed=1):
    for document in instance["documents"]:
        document["content"] = " ".join(document["content"].split()[: options.words])
    shown = contexts(instance, grid(reader, len(instance["documents"])), seed=1).values()
    prompts += [question_prompt(reader, instance["question"], documents, "en") for documents in shown]

cache = tempfile.TemporaryDirectory()
os.environ["BNQA_CACHE"] = cache.name
folder = model_folder(options.model)


def ours():
    return [reply.text for reply in complete(reader.chat, prompts, reader.max_tokens, first_line=True)]


def plain():
    tokenizer = AutoTokenizer.from_pretrained(folder)
    model = AutoModelForCausalLM.from_pretrained(folder, dtype="float32")
    replies = []
    for prompt in prompts:
        turn = [{"role": "user", "content": prompt}]
        given = tokenizer.apply_chat_template(
            turn, add_generation_prompt=True, return_tensors="pt", return_dict=True
        )
        written = model.generate(**given, max_new_tokens=reader.max_tokens, do_sample=False)
        text = tokenizer.decode(written[0, given.input_ids.shape[1] :], skip_special_tokens=True)
        replies.append(text.strip().partition("\n")[0].strip())
    return replies


answers = []
for work in (ours, plain):
    wall, cpu = time.perf_counter(), time.process_time()
    answers.append(work())
    print(
        f"{work.__name__}: {time.perf_counter() - wall:.1f} s, {time.process_time() - cpu:.1f} s of CPU",
        flush=True,
    )
print(f"{sum(map(str.__eq__, *answers))} of {len(prompts)} answers are the same")
