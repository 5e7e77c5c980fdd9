import json
import subprocess
import sys
from pathlib import Path

import pytest

from bnqa.formats.tables import read_table

FILES = {
    "en": ["The river is very wide here.", "It rained all night long."],
    "bn": ["এখানে নদীটি খুব চওড়া ।", "সারা রাত ধরে বৃষ্টি হয়েছে ।"],
    "a": ["এখানে নদীটি খুব চওড়া ।", "সারা রাত ধরে বৃষ্টি হলো ।"],
    "b": ["নদী বড়", "রাত বৃষ্টি"],
}
COMMAND = ["compare", "--source", "en", "--reference", "bn", "--out", "out/C.json", "--system", "a=a"]


@pytest.fixture(autouse=True)
def files(tmp_path):
    for name, lines in FILES.items():
        (tmp_path / name).write_text("\n".join(lines) + "\n", encoding="utf-8")


def outputs():
    return {path.name: path.read_bytes() for path in sorted(Path("out").iterdir())}


def test_the_tables_stand_beside_the_report_and_names_stay_text(bnqa):
    name = "@beams=5|x_1"
    status, printed, _ = bnqa(*COMMAND, "--system", f"{name}=b", "--metrics", "BLEU,chrF++")
    written = outputs()
    assert status == 0
    assert list(written) == [
        *("C.differences.csv", "C.json", "C.md", "C.pairs.csv", "C.scores.csv", "C.segments.csv", "C.tex")
    ]
    systems = json.loads(written["C.json"])["systems"]
    assert systems["a"]["chrf"] > systems[name]["chrf"]
    assert r"| @beams=5\|x\_1 |" in printed
    assert printed.strip() in written["C.md"].decode()
    assert r"@beams=5\textbar{}x\_1 &" in written["C.tex"].decode()
    assert f",'{name}," in written["C.scores.csv"].decode()
    table = read_table(Path("out/C.scores.csv"), {"system": (), "bleu": ()})
    assert table.to_numpy().tolist() == [[system, str(scores["bleu"])] for system, scores in systems.items()]


def test_files_saved_on_windows_give_the_same_bytes(bnqa):
    bnqa(*COMMAND, "b=b")
    expected = outputs()
    for name, lines in FILES.items():
        Path(name).write_bytes("\r\n".join(lines).encode("utf-8-sig"))
    assert bnqa(*COMMAND, "b=b")[0] == 0
    assert outputs() == expected


def test_a_published_set_takes_the_place_of_two_files(bnqa):
    Path("en").rename("newstest2019-src.eng.txt")
    Path("bn").rename("newstest2019-ref.ben.txt")
    assert bnqa("compare", "--test-set", "ntrex=.", *COMMAND[5:])[0] == 0
    assert json.loads(outputs()["C.json"])["segments"] == 2


@pytest.mark.parametrize(
    ("more", "message"),
    [
        (["c=short"], "bn has 2 lines and short has 1"),
        (["a=b"], "a is given twice"),
        (["--out", "bn"], "bn: is also an input"),
        (["--out", "a"], "a: is also an input"),
        (["c=nowhere"], "nowhere: No such file"),
        (["c=bijoy"], "bijoy, line 2"),
        (["--metrics", "meteor"], "'meteor'"),
        (["--model", "bleu=x"], "bleu"),
        (["--model", "comet=x"], "Add comet to --metrics"),
        (["--test-set", "ntrex=."], "or else --test-set"),
    ],
)
def test_faults_get_one_message_and_no_output(bnqa, more, message):
    Path("short").write_text("এক\u2028দুই\n", encoding="utf-8")
    Path("bijoy").write_text("নদী\nAvwg evsjvq Mvb MvB\n", encoding="utf-8")
    status, _, errors = bnqa(*COMMAND, *more)
    assert (status, message in errors, Path("out").exists()) == (1, True, False)


def test_overlap_metrics_import_nothing_heavy(tmp_path):
    program = (
        f"import sys, bnqa.cli; bnqa.cli.main({COMMAND}); print({{'pandas', 'torch'}} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path).endswith(b"set()\n")


def test_flores_gives_mozillas_published_bleu(bnqa, mirror):
    published = {"google": 20.4, "microsoft": 20.6, "bergamot-tiny": 19.2, "nllb": 14.5}
    flores = mirror / "mt/flores-dev"
    systems = [f"{name}={flores}.{name}.bn" for name in published]
    files = ["--source", f"{flores}.en", "--reference", f"{flores}.bn", "--out", "C.json"]
    bnqa("compare", *files, "--metrics", "bleu", "--system", *systems)
    scores = json.loads(Path("C.json").read_bytes())["systems"]
    assert {name: round(each["bleu_as_given"], 1) for name, each in scores.items()} == published
    assert all(
        each["bleu"] >= low for each, low in zip(scores.values(), (21.7, 21.8, 20.3, 15.4), strict=True)
    )
