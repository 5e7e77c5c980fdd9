"""Time every command that needs no neural model, as a whole process, on small and large generated input.

python benchmarks/commands.py [--sizes 1 100] [--cpu]
"""

import os
import subprocess
import sys
import tempfile
from argparse import ArgumentParser
from pathlib import Path

from measure import BNQA, measured

PER_SIZE = {
    "lines": 5000,
    "passages": 200,
    "questions": 10,
    "segments": 100,
    "rated segments": 100,
    "conversations": 100,
    "cached results": 5000,
}
WITHOUT_INPUT = {"--help": "--help", "init": "init .", "use": "use sample --force", "preflight": "preflight"}
# Each row's arguments, and what its input is counted in. Later rows read what earlier ones wrote.
WITH_INPUT = {
    "normalize": ("normalize", "lines"),
    "build": (
        "build --passages passages.jsonl --questions questions.csv --out b.jsonl",
        "passages",
        "questions",
    ),
    "check": ("check b.jsonl", "questions"),
    "questions export": ("questions export --questions questions.csv --out review.xlsx", "questions"),
    "read --reader keyword": ("read b.jsonl --reader keyword --out read", "questions"),
    "read --dry-run": ("read b.jsonl --reader gpt-4.1-nano --dry-run", "questions"),
    "translate --system recorded": (
        "translate source.txt --system recorded --model recording.parquet --out out.txt",
        "segments",
    ),
    "compare": (
        "compare --source source.txt --reference reference.txt --system a=a.txt b=b.txt --out c.json",
        "segments",
    ),
    "calibrate --score-column": ("calibrate ratings.csv --score-column qe --out fit.json", "rated segments"),
    "annotate": ("annotate ratings.csv", "rated segments"),
    "score": ("score --gold old/test.jsonl --predictions predictions.jsonl", "conversations"),
    "diff": ("diff old/test.jsonl new/test.jsonl", "conversations"),
    "cache show": ("cache show", "cached results"),
    "cache export": ("cache export exported.sqlite", "cached results"),
    "cache repair": ("cache repair", "cached results"),
    "cache merge": ("cache merge exported.sqlite", "cached results"),
}
UNTIL_IT_SERVES = """
import subprocess, sys
with subprocess.Popen(sys.argv[1:], stdout=subprocess.PIPE) as app:
    address = app.stdout.readline()
    app.terminate()
sys.exit(not address)
"""


def environment(cache):
    return os.environ | {"BNQA_CACHE": str(cache), "PATH": f"{BNQA.parent}{os.pathsep}{os.environ['PATH']}"}


def cost(arguments, folder):
    driver = [sys.executable, "-c", UNTIL_IT_SERVES] if arguments.startswith("annotate") else []
    cache = folder / ("empty-cache" if "merge" in arguments else "cache")
    text = folder / "text.txt" if arguments == "normalize" else Path(os.devnull)
    with text.open("rb") as given, tempfile.TemporaryFile("w+") as log:
        try:
            streams = {"stdin": given, "stdout": subprocess.DEVNULL, "stderr": log}
            return measured(
                [*driver, BNQA, *arguments.split()], cwd=folder, env=environment(cache), **streams
            )
        except subprocess.CalledProcessError:
            log.seek(0)
            sys.exit(f"`bnqa {arguments}` failed:\n{log.read()}")


def main():
    parser = ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument(
        "--sizes", type=int, nargs=2, default=[1, 100], help="multiples of the smallest input"
    )
    parser.add_argument("--cpu", action="store_true", help="show CPU time, for a machine with other work")
    options = parser.parse_args()

    def row(name, inputs, costs):
        cells = [f"{each.cpu_seconds if options.cpu else each.seconds:.2f}" for each in costs]
        large = f"{cells[1]} | {costs[1].gigabytes:.2f}" if inputs else "|"
        print(f"| `bnqa {name}` | {inputs} | {cells[0]} | {large} |", flush=True)

    with tempfile.TemporaryDirectory() as top:
        project, *folders = (Path(top, name) for name in ("project", "small", "large"))
        project.mkdir()
        for folder, size in zip(folders, options.sizes, strict=True):
            folder.mkdir()
            # In a process of its own, since a child's peak memory starts at its parent's.
            command = [sys.executable, Path(__file__).with_name("command_inputs.py"), folder, str(size)]
            subprocess.run(command, env=environment(folder / "cache"), check=True)
        print("| Command | Input, small and large | Small, s | Large, s | Large, GB |\n|---|---|--:|--:|--:|")
        for name, arguments in WITHOUT_INPUT.items():
            row(name, "", [cost(arguments, project)])
        for name, (arguments, *units) in WITH_INPUT.items():
            counts = [" and ".join(f"{PER_SIZE[unit] * size:,}" for size in options.sizes) for unit in units]
            inputs = "; ".join(f"{count} {unit}" for count, unit in zip(counts, units, strict=True))
            row(name, inputs, [cost(arguments, folder) for folder in folders])


if __name__ == "__main__":
    main()
