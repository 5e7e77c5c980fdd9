"""Each parser that we wrote, with an input to mutate. Whatever it gets, it gives a result or a BnqaError.

The tests run a few seeded mutations. For a campaign guided by coverage, install atheris and run:

    python tests/helpers/fuzzing.py -max_total_time=300
"""

import contextlib
import io
import json
import sys
import tarfile
import tempfile
import zipfile
from importlib import import_module
from pathlib import Path

WIKITEXT = (
    "== নদী ==\n'''ধলা'''<ref name=a>{{cite|x=1}}</ref> একটি [[নদী|ছোট নদী]] ({{lang|en|Dhala}}; "
    "ইংরেজি: Dhala)। এটি {{convert|5|to|7|km}} লম্বা, ১০<sup>-৩</sup> &amp; {{frac|1|2}} অংশ।[১]"
    "\n{|\n|a\n|}\n* [//a.example খ]"
    "<!-- গ --><nowiki>[[</nowiki> [[চিত্র:a.png|ঘ]] [[Category:নদী]]"
)
PROSE = (
    'ড. রায় বলেন, "সাড়ে ৩ লাখ ৫০ হাজার।" র‍্যাব ত্‍ অা ৷ ১,২০,০০০ টি, ২৬শে 7:30 pm, 1995-96, 10 000, 3/4 or '
    "half a million; two hundred and six. Mr. A. B. Roy left at 0600 GMT, quarter past 2.\nTranslation: (a)"
)
_ASKED = {"id": "q", "question": "কে?", "answers": [{"text": "রায়", "answer_start": 0}], "yesno": "x"}
_SQUAD = {"data": [{"title": "ক", "paragraphs": [{"context": "রায় এলেন।", "qas": [_ASKED]}]}]}
_TURN = {"input_text": "Roy", "turn_id": 1, "span_start": 0, "span_end": 3, "span_text": "Roy"}
_COQA = {"id": "c", "story": "Roy came.", "questions": [_TURN], "answers": [_TURN], "source": "a"}
_ANSWER = {"answer": "খ", "turn_id": 1, "evidence_start": 0, "evidence_end": 1, "references": ["খ"]}
_BCOQA = {"id": "b", "story": "খ", "questions": [{"question": "ক"}], "answers": [_ANSWER]}
_INSTANCE = {
    "question": "ক",
    "answers": ["খ"],
    "language": "bn",
    "documents": [{"title": "গ", "content": "খ", "source": "a://b"}],
    "relevant_document_index": 0,
    "metadata": {"credits": [{"url": "u"}]},
}
_MIDDLE = {"question": "a", "answers": ["b"], "ctxs": [{"title": "t", "text": "b", "isgold": True}]}
_DUMP = (
    '<?xml version="1.0" encoding="utf-8"?><mediawiki><base>a/b</base><page><title>ক</title>'
    "<ns>0</ns><id>1</id><revision><id>2</id><text>[[খ]] &amp; গ</text></revision></page></mediawiki>"
)
_EXTRACTED = '<doc id="1" url="u" title="ক">\nক\n\nখ &lt;\n</doc>\n{"id": "2", "title": "গ", "text": "ঘ"}\n'
_RATINGS = (
    'id;source;mt;rating;rating2;rater;weight;repaired\n1;"a;b";ক;[70, 80];৯০;r;1,5;yes\nTotal;;;1;;;;\n'
)
_QUESTIONS = (
    "Title\n\nquestion,answer,context,decision\nকে?,\"['ক' 'খ']\",\"গ\nঘ\",ok\n"
    "কী?,\"{'text': array(['ক'], dtype=object)}\",'=গ,\n"
)


def _lines(*records):
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


def _zip():
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr(zipfile.ZipInfo("a/ক.txt"), "খ")
    return packed.getvalue()


def _tar():
    with tarfile.open(fileobj=(packed := io.BytesIO()), mode="w") as archive:
        entry = tarfile.TarInfo("a/ক.txt")
        entry.size = 1
        archive.addfile(entry, io.BytesIO(b"a"))
    return packed.getvalue()[:2560]


_PASSAGES, _READ_QUESTIONS = "passages.read_passages", "questions.read_questions"
# By the name of the file: its reader in bnqa.formats, and what it holds.
FILES = {
    "dump.xml": (_PASSAGES, _DUMP),
    "wiki_00": (_PASSAGES, _EXTRACTED),
    "passages.zip": (_PASSAGES, _zip()),
    "passages.tar": (_PASSAGES, _tar()),
    "passages.jsonl": (_PASSAGES, _lines({"id": 1, "text": "ক", "title": None}, {"text": "খ"})),
    "documents.jsonl": (_PASSAGES, _lines(_INSTANCE, _MIDDLE)),
    "questions.csv": (_READ_QUESTIONS, _QUESTIONS),
    "questions.json": (_READ_QUESTIONS, _lines(_SQUAD)),
    "questions.jsonl": (_READ_QUESTIONS, _lines({**_ASKED, "context": "ক"})),
    "asked.jsonl": (_READ_QUESTIONS, _lines(_INSTANCE, _MIDDLE)),
    "benchmark.jsonl": ("benchmark.read_benchmark", _lines(_INSTANCE, _MIDDLE)),
    "conversations.jsonl": ("conversations.read_conversations", _lines(_COQA, _BCOQA, *_SQUAD["data"])),
    "ratings.csv": ("ratings.read_ratings", _RATINGS),
    "ratings.jsonl": (
        "ratings.read_ratings",
        _lines({"source": "a", "mt": "ক", "rating": [70], "weight": 2}),
    ),
    "pairs.tsv": ("pairs.read_pairs", 'source\ttranslation\tfixed\n"a" b\tক\ttrue\n'),
    "predictions.json": ("predictions.read_predictions", _lines([{"id": "c", "turn_id": 1, "answer": "ক"}])),
    "predictions.csv": ("predictions.read_predictions", "id, turn_id, answer\r\nc, 1, ক\r\n"),
}
SEEDS = {
    name: content.encode() if isinstance(content, str) else content
    for name, content in {
        "wikitext": WIKITEXT,
        "prose": PROSE,
        **{name: FILES[name][1] for name in FILES},
    }.items()
}


def parse(name, content, folder):
    from bnqa.errors import BnqaError

    if name not in FILES:
        (_wikitext if name == "wikitext" else _prose)(content.decode(errors="ignore"))
        return
    module, function = FILES[name][0].split(".")
    (folder / name).write_bytes(content)
    try:
        with contextlib.redirect_stderr(io.StringIO()):
            list(getattr(import_module(f"bnqa.formats.{module}"), function)(folder / name))
    except BnqaError as error:
        assert name in str(error)


def _wikitext(text):
    from bnqa.formats.wikitext import to_prose
    from bnqa.long_context.clean import clean
    from bnqa.text.normalize import is_normalized

    assert is_normalized(clean(to_prose(text)))
    assert is_normalized(clean(text, "en"), "en")


def _prose(text):
    from bnqa.text import answers, chatter, normalize, numbers, sentences, words

    for language in ("bn", "en", "de"):
        normal = normalize.normalize(text, language)
        assert normalize.is_normalized(normal, language)
        assert "".join("".join(sentences.sentences(text, language)).split()) == "".join(text.split())
        assert not numbers.unmatched(numbers.numbers(normal, language), numbers.numbers(normal, language))
        assert answers.f1(text, normal, language) == 1
        words.terms(text, language)
        chatter.strip_chatter(text, "a", language)


def _campaign():
    import atheris

    names = list(SEEDS)
    with tempfile.TemporaryDirectory() as corpus, tempfile.TemporaryDirectory() as folder:
        with atheris.instrument_imports(include=["bnqa"]):
            for number, name in enumerate(names):
                Path(corpus, name).write_bytes(bytes([number]) + SEEDS[name])
                parse(name, SEEDS[name], Path(folder))

        def run(data):
            parse(names[data[0] % len(names)] if data else "prose", data[1:], Path(folder))

        atheris.Setup([*sys.argv, "-max_len=3000", corpus], run)
        atheris.Fuzz()


if __name__ == "__main__":
    _campaign()
