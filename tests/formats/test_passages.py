import bz2
import gzip
import io
import json
import tarfile
import zipfile

import pandas as pd
import pytest
from helpers.wikis import export, page

from bnqa.errors import BnqaError
from bnqa.formats.passage_tables import write_passages
from bnqa.formats.passages import read_passages, read_source
from bnqa.long_context.clean import clean
from bnqa.params.passages import PassageSource
from bnqa.records import Passage

DUMP = export(
    page(1, "ছোট নদী?", "পুরনো লেখা।", "এটি [[নদী|একটি নদী]]।\n[[Category:নদী]]"),
    page(2, "খাল", "#REDIRECT [[নদী]]", redirect=True),
    page(3, "Template:Box", "{{{1}}}", namespace=10),
)
FILES = {
    "repo/README.txt": "Not an article.",
    "repo/crawler.py": "print()",
    "repo/.git/notes.txt": "Not an article.",
    "repo/data/._নদী.txt": "\0\5",
    "repo/data/.বাংলা - উইকিপিডিয়া___2020-01-02 03 04 05.txt": "একটি ডোমেইন।",
    "repo/data/ছোট_নদী.TXT": "\ufeffপ্রথম।\r\nশেষ।",
}
ARTICLES = [Passage(".বাংলা", "একটি ডোমেইন।", ".বাংলা"), Passage("ছোট নদী", "প্রথম।\nশেষ।", "ছোট নদী")]


def read(path, content=None):
    if content is not None:
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return list(read_passages(path))


def tar_of(files):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        for name, text in files.items():
            content = text.encode() if isinstance(text, str) else text
            entry = tarfile.TarInfo(name)
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("name", "pack"),
    [("a.xml", bytes), ("a.XML.gz", gzip.compress), ("a.xml-p1p9.bz2", bz2.compress)],
)
def test_a_dump_gives_the_latest_revision_of_each_article(tmp_path, capsys, name, pack):
    url = "https://wiki.example/wiki/ছোট_নদী%3F"
    assert read(tmp_path / name, pack(DUMP.encode())) == [
        Passage("1", "এটি একটি নদী।", "ছোট নদী?", url, "101", "নদী")
    ]
    assert "passed over 2 redirects" in capsys.readouterr().err


def test_a_multistream_dump_is_read_to_its_end(tmp_path):
    content = export(page(1, "A", "a"), page(2, "B", "b")).encode()
    assert len(read(tmp_path / "a.xml.bz2", bz2.compress(content[:300]) + bz2.compress(content[300:]))) == 2


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        (
            "a.xml",
            DUMP.replace("#REDIRECT", "a & b"),
            r"a\.xml, line 7, column \d+, in or after the page 'খাল'",
        ),
        ("a.xml", DUMP[:-20], "not well-formed XML"),
        ("a.xml.bz2", bz2.compress(DUMP.encode())[:-20], "damaged or cut short"),
        ("a.xml", "<html/>", "holds no articles"),
        ("a.tar.gz", tar_of(FILES)[:-60], "damaged or cut short"),
        ("a.zip", "not a zip", "damaged or cut short"),
        ("a.tgz", tar_of({"d/b.txt": b"ok\n\xff"}), r"a\.tgz: d/b\.txt, line 2: not UTF-8"),
        ("wiki_00", '<doc id="1" url="u" title="A">\nA\n', "line 1: this <doc> is never closed"),
        ("wiki_00", '{"id": "1", "title": "A", "text": "a"}\n{"id": ', "line 2, column 8: not valid JSON"),
        ("a.csv", "id,words\n1,a\n", "needs a header with these columns: text"),
        ("a.jsonl", '{"text": "a"}\n{"text": ["b"]}', "row 2: the text is a list"),
        ("a.parquet", "PAR1", "not a whole Parquet file"),
        ("a.pdf", "%PDF", r"Use one of: \.xml"),
        ("absent.jsonl", None, "no such file or folder"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 13 else "",
)
def test_bad_input_is_refused_with_its_place(tmp_path, name, content, message):
    with pytest.raises(BnqaError, match=message):
        read(tmp_path / name, content)


def test_a_folder_a_zip_and_a_tar_give_the_same_articles_and_nothing_else(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        for name, text in FILES.items():
            archive.writestr(name, text)
        archive.extractall(tmp_path / "folder")
    assert read(tmp_path / "a.zip") == read(tmp_path / "folder") == ARTICLES
    assert read(tmp_path / "a.tar.gz", tar_of(FILES)) == ARTICLES


def test_an_archive_is_never_unpacked(tmp_path):
    long_title = "নদী" * 40  # More bytes than a file's name can have.
    articles = read(tmp_path / "a.tgz", tar_of({f"{long_title}.txt": "ক", "../outside.txt": "খ"}))
    assert [article.title for article in articles] == [long_title, "outside"]
    assert [path.name for path in tmp_path.iterdir()] == ["a.tgz"]


def test_wikiextractor_in_both_layouts(tmp_path):
    (tmp_path / "AA").mkdir()
    documents = '<doc id="7" url="https://u.example" title="A &amp; B">\nA & B\n\nOne &lt; two.\n\n</doc>\n'
    (tmp_path / "AA" / "wiki_00.bz2").write_bytes(bz2.compress(documents.encode()))
    record = {"id": "8", "revid": "80", "url": "https://v.example", "title": "C", "text": "Three."}
    (tmp_path / "AA" / "wiki_01").write_text(json.dumps(record))
    assert read(tmp_path) == [
        Passage("7", "One < two.", "A & B", "https://u.example"),
        Passage("8", "Three.", "C", "https://v.example", "80"),
    ]


@pytest.mark.parametrize("suffix", ["csv", "jsonl", "parquet"])
def test_tables_with_other_names_for_the_columns(tmp_path, suffix):
    table = pd.DataFrame(
        {"ID": [5], "Content": ["ক; খ"], "Title": ["গ"], "License": ["CC0"], "Category": [None]}
    )
    path = tmp_path / f"a.{suffix}"
    {
        "csv": lambda: table.to_csv(path, sep=";", index=False, encoding="utf-8-sig"),
        "jsonl": lambda: table.to_json(path, orient="records", lines=True),
        "parquet": lambda: table.to_parquet(path),
    }[suffix]()
    assert read(path) == [Passage("5", "ক; খ", "গ", licence="CC0")]


def test_our_own_table_comes_back_unchanged(tmp_path):
    passages = [Passage(str(number), "লেখা", "t", "u", "r", "c", "l", "s") for number in range(5001)]
    write_passages(tmp_path / "a.parquet", passages)
    assert read(tmp_path / "a.parquet") == passages


ASKED = {"question": "Q?", "answers": ["one"]}
DOCUMENTS = [{"title": "A", "content": "one"}, {"title": "B", "content": "two"}]
CONTEXTS = [{"title": "A", "text": "one", "isgold": True}, {"title": "B", "text": "two"}]


@pytest.mark.parametrize(
    "content",
    [
        [{**ASKED, "documents": DOCUMENTS, "relevant_document_index": 0}] * 2,
        [{**ASKED, "ctxs": CONTEXTS}],
        {
            "data": [
                {"title": each["title"], "paragraphs": [{"context": each["text"], "qas": [ASKED] * 2}]}
                for each in CONTEXTS
            ]
        },
    ],
)
def test_the_documents_of_question_files_come_once_each(tmp_path, content):
    passages = read(tmp_path / "a.json", json.dumps(content))
    assert [(passage.title, passage.text) for passage in passages] == [("A", "one"), ("B", "two")]


def test_a_source_fills_in_only_what_the_file_lacks(tmp_path):
    (tmp_path / "a.csv").write_text("title,text,licence\nক খ,লেখা,\nগ,লেখা,CC0\n")
    source = PassageSource(path=str(tmp_path / "a.csv"), licence="MIT", url="https://w.example/{title}")
    first, second = read_source(source, "mine")
    assert (first.id, first.url, first.licence, first.source) == ("2", "https://w.example/ক_খ", "MIT", "mine")
    assert second.licence == "CC0"


def test_real_files(mirror):
    [berlin] = read(mirror / "wikipedia/berlin.xml.bz2")
    assert (berlin.id, berlin.revision) == ("9556", "5373372")
    assert len(berlin.text) > 1000
    assert not set(berlin.text) & set("{}|<>")
    with pytest.raises(BnqaError, match=r"line \d+, column \d+.*not well-formed XML"):
        read(mirror / "wikipedia/berlin-malformed.xml.bz2")
    assert len(read(mirror / "wikipedia/wikiextractor-vietnamese.txt")) == 9
    assert len(read(mirror / "wikipedia/bnwiki-crawl-2018.tar.gz")) == 1936
    assert len(read(mirror / "long-context/bncontextqa-sample.json")) == 30


@pytest.mark.parametrize("end", ["\r\n", "\r"])
def test_line_ends_do_not_change_how_an_article_is_cleaned(tmp_path, end):
    article = "ইতিহাস\n\nনীলখারি একটি ছোট নদী। এটি ময়ূরঝুঁটি\nপাহাড় থেকে নেমে এসেছে।\n\nএর তীরে হাট বসে।\n"
    texts = []
    for each in ("\n", end):
        (tmp_path / "a.txt").write_bytes(article.replace("\n", each).encode())
        (tmp_path / "a.csv").write_bytes(f'text\n"{article}"\n'.replace("\n", each).encode())
        (tmp_path / "a.json").write_text(json.dumps([{"text": article.replace("\n", each)}]))
        texts += [clean(passage.text) for passage in read_passages(tmp_path)]
    assert texts == [clean(article)] * 6 and "হাট" in texts[0]
