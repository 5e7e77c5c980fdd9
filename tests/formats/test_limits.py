"""Files past each limit, at the real limits, read by a process whose memory is capped."""

import gzip
import io
import json
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from bnqa import limits
from bnqa.formats.passages import read_passages
from bnqa.formats.plain import read_lines, read_objects
from bnqa.formats.test_sets import read_test_set
from bnqa.params.comparison import ParallelSet

MEGABYTE = 10**6
CAP = 700 * MEGABYTE
READ_EACH = """
import json, resource, sys
from pathlib import Path
from bnqa.errors import BnqaError
from bnqa.formats import conversations, passages, plain, predictions, questions, ratings
from bnqa.params.load import read_yaml

readers = {
    "conversations": conversations.read_conversations, "passages": passages.read_passages,
    "lines": plain.read_lines, "predictions": predictions.read_predictions,
    "questions": questions.read_questions, "ratings": ratings.read_ratings, "params": read_yaml,
}
resource.setrlimit(resource.RLIMIT_DATA, (int(sys.argv[2]),) * 2)
messages = {}
for path in Path(sys.argv[1]).iterdir():
    try:
        messages[path.name] = f"read {len(list(readers[path.name.split('-')[0]](path)))}"
    except BnqaError as error:
        messages[path.name] = str(error)
print(json.dumps(messages))
"""


def text(content):
    return lambda path: path.write_text(content() if callable(content) else content)


def sparse(size):
    def write(path):
        with path.open("wb") as file:
            file.write(b"[")
            file.truncate(size)

    return write


def gigabytes_of(piece, start=b""):
    """Gzip members may be joined, so one is packed and then repeated."""
    return lambda path: path.write_bytes(
        gzip.compress(start) + gzip.compress(piece * (MEGABYTE // len(piece))) * 5000
    )


def zipped(names, megabytes):
    def write(path):
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            for name in names:
                archive.writestr(name, bytes(megabytes * MEGABYTE).replace(b"\0", b"a"))

    return write


def tar_header(kind):
    entry = tarfile.TarInfo("a.bin")
    entry.size, entry.type = 5000 * MEGABYTE, kind
    return entry.tobuf()


def repeated_text(path):
    column = pa.DictionaryArray.from_arrays([0] * 5000, ["a" * MEGABYTE])
    pq.write_table(pa.table({"text": column}), path, compression="zstd", store_schema=False)


def far_cells(path):
    book = openpyxl.Workbook()
    book.active.append(["text"])
    for row in range(2, 2000):
        book.active.cell(row, 16_384, "a")
    book.save(path)


LONG, DEEP = "a" * (limits.SEGMENT_CHARACTERS + 1), "[" * 101 + "]" * 101
ALIASES = "a0: &a0 [1]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(12))
LONG_TEXT, LONG_SEGMENT = "limit of 10,000,000 characters", "limit of 100,000 characters"
EXPANDS, NESTED = "expands past the limit", "limit of 100 levels"
# A file's name starts with its reader.
REFUSED = {
    "lines-huge.txt": (sparse(limits.FILE_BYTES + 1), "limit of 64 GB"),
    "conversations-huge.json": (sparse(limits.JSON_BYTES + 1), "Save it as JSON Lines"),
    "lines-endless.txt": (sparse(5000 * MEGABYTE), LONG_TEXT),
    "lines-endless.txt.gz": (gigabytes_of(b"a"), LONG_TEXT),
    "lines-many.txt.gz": (gigabytes_of(b"\n"), "limit of 20,000,000 lines"),
    "conversations-spaces.json.gz": (gigabytes_of(b" ", b"["), EXPANDS),
    "conversations-endless.jsonl.gz": (gigabytes_of(b"a", b'{"story": "'), LONG_TEXT),
    "conversations-long.json": (text(lambda: json.dumps([{"story": LONG * 100}])), LONG_TEXT),
    "conversations-deep.json": (text(DEEP.replace("[]", "[1]")), NESTED),
    "conversations-deeper.json": (text("[" * MEGABYTE), NESTED),
    "questions-long.csv": (text(f"question,answer,context\n{LONG},a,b"), LONG_SEGMENT),
    "questions-rows.csv.gz": (gigabytes_of(b"a,b,c\n", b"question,answer,context\n"), "the memory"),
    "ratings-long.csv": (text(f"source,translation,rating\n{LONG},a,70"), LONG_SEGMENT),
    "predictions-long.csv": (text(f"id,turn_id,answer\na,1,{LONG}"), LONG_SEGMENT),
    "passages-unclosed.csv": (text(lambda: 'text\n"' + f"{LONG}\n" * 101), LONG_TEXT),
    "passages-deep.xml": (text("<mediawiki>" + "<a>" * MEGABYTE), NESTED),
    "passages-endless.xml.gz": (gigabytes_of(b"a", b"<mediawiki><page><text>"), LONG_TEXT),
    "passages-entity.xml": (text('<!DOCTYPE a [<!ENTITY b "c">]><mediawiki>&b;</mediawiki>'), "XML entity"),
    "passages-member.zip": (zipped(["a.txt"], 11), LONG_TEXT),
    "passages-skipped.tar.gz": (gigabytes_of(b"\0", tar_header(tarfile.REGTYPE)), EXPANDS),
    "passages-name.tar.gz": (gigabytes_of(b"a", tar_header(tarfile.GNUTYPE_LONGNAME)), EXPANDS),
    "passages-part.xlsx": (zipped(["xl/sharedStrings.xml"], 11), LONG_TEXT),
    "passages-wide.xlsx": (far_cells, "limit of 30,000,000 cells"),
    "passages-repeated.parquet": (repeated_text, EXPANDS),
    "params-huge.yaml": (sparse(limits.YAML_BYTES + 1), "limit of 1,000,000 bytes"),
    "params-deep.yaml": (text(DEEP), NESTED),
    "params-aliases.yaml": (text(ALIASES), "aliases expand"),
    "params-circle.yaml": (text("a: &a [*a]"), "aliases expand"),
}


@pytest.fixture(scope="module")
def messages(tmp_path_factory):
    if sys.platform != "linux":
        pytest.skip("only Linux holds a process to RLIMIT_DATA")
    folder = tmp_path_factory.mktemp("limits")
    for name, (write, _) in REFUSED.items():
        write(folder / name)
    command = [sys.executable, "-c", READ_EACH, folder, str(CAP)]
    result = subprocess.run(command, capture_output=True, text=True)
    for name in REFUSED:
        (folder / name).unlink()
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


@pytest.mark.slow
@pytest.mark.parametrize("name", REFUSED)
def test_a_file_past_a_limit_is_refused_under_a_memory_cap(messages, name):
    assert name in messages[name] and REFUSED[name][1] in messages[name]


def test_ten_times_the_papers_segments_are_within_the_limits(tmp_path):
    (tmp_path / "a.txt").write_bytes(b"a\n" * 7_643_050)
    assert len(read_lines(tmp_path / "a.txt")) == 7_643_050


def test_one_line_of_json_may_hold_a_whole_corpus(tmp_path):
    (tmp_path / "a.json").write_text(json.dumps({"data": [{"story": LONG}] * 200}))
    assert len(read_objects(tmp_path / "a.json")) == 200


@pytest.mark.parametrize("name", ["a.zip", "a.tar"])
def test_an_archive_is_read_and_its_paths_and_links_lead_nowhere(tmp_path, monkeypatch, name):
    (work := tmp_path / "a" / "b").mkdir(parents=True)
    monkeypatch.chdir(work)
    monkeypatch.setattr("tempfile.tempdir", str(work))
    (private := tmp_path / "private.txt").write_text("private")
    files = {"../../up.txt": "up", f"{tmp_path}/top.txt": "top"}
    files |= {"../../newstest2019-src.eng.txt": "Why?", f"{tmp_path}/newstest2019-ref.ben.txt": "কেন?"}
    if name == "a.zip":
        with zipfile.ZipFile(name, "w") as archive:
            for member, content in files.items():
                archive.writestr(zipfile.ZipInfo(member), content)
            link = zipfile.ZipInfo("link.txt")
            link.external_attr = 0o120777 << 16
            archive.writestr(link, str(private))
    else:
        with tarfile.open(name, "w") as archive:
            for member, content in files.items():
                entry = tarfile.TarInfo(member)
                entry.size = len(content.encode())
                archive.addfile(entry, io.BytesIO(content.encode()))
            link = tarfile.TarInfo("link.txt")
            link.type, link.linkname = tarfile.SYMTYPE, str(private)
            archive.addfile(link)
    before = sorted(tmp_path.rglob("*"))
    assert [passage.text for passage in read_passages(Path(name))] == list(files.values())
    assert read_test_set(ParallelSet(path=name, layout="ntrex"), "bn") == (["Why?"], ["কেন?"])
    assert sorted(tmp_path.rglob("*")) == before
