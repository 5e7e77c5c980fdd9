"""`bnqa translate` against transformers' `generate`, on English-German NTREX, with 5 beams.

    python benchmarks/translation_speed.py t5-small 200

Both run as whole processes. Ours starts with a converted model and no cached translation.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from sacrebleu import corpus_chrf

from bnqa.files import cache_folder
from bnqa.formats.parallel import read_parallel
from bnqa.formats.plain import read_lines
from bnqa.params.translator import PRESETS

PEER = """
import sys, transformers
model, source, out = sys.argv[1:]
tokenizer = transformers.AutoTokenizer.from_pretrained(model)
network = transformers.AutoModelForSeq2SeqLM.from_pretrained(model)
lines = ["translate English to German: " + line.strip() for line in open(source)]
with open(out, "w") as file:
    for start in range(0, len(lines), 16):
        inputs = tokenizer(lines[start : start + 16], return_tensors="pt", padding=True)
        ids = network.generate(**inputs, num_beams=5, max_new_tokens=256)
        file.writelines(line + "\\n" for line in tokenizer.batch_decode(ids, skip_special_tokens=True))
"""


def timed(command):
    start = time.perf_counter()
    _, status, usage = os.wait4(subprocess.Popen(command).pid, 0)
    assert status == 0
    return time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 2**20


def main(system, count):
    data = Path(os.environ["BNQA_MIRROR"]) / "mt"
    pairs = list(zip(*read_parallel(data / "ntrex.en", data / "ntrex.de"), strict=True))
    sources, references = zip(*pairs[:: len(pairs) // count][:count], strict=True)
    models = cache_folder() / "models"
    models.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        os.environ["BNQA_CACHE"] = folder
        Path(folder, "models").symlink_to(models)
        source, out = Path(folder, "source.en"), Path(folder, "out.de")
        bnqa = Path(sys.executable).with_name("bnqa")
        ours = [bnqa, "translate", source, "--system", system, "--language", "de", "--out", out]
        source.write_text("This converts the model.\n")
        timed(ours)
        source.write_text("".join(f"{line}\n" for line in sources))
        peer = [sys.executable, "-c", PEER, PRESETS[system].model, source, out]
        for name, command in {"bnqa": ours, "transformers": peer}.items():
            wall, cpu, memory = timed(command)
            chrf = corpus_chrf(read_lines(out), [references], word_order=2).score
            print(f"{name}: {wall:.1f} s, {cpu:.1f} CPU s, {memory:.2f} GB, chrF++ {chrf:.2f}", flush=True)


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
