"""Time `bnqa build` on a generated dump of Bangla Wikipedia's size.

    BNQA_MIRROR=... python benchmarks/large_dump.py FOLDER [--articles 150000] [--questions 4000]

The articles are as long as those of the real archive, and spliced from halves of its sentences, so they have
its vocabulary but make no sense. A dump that is already in FOLDER is used again.
"""

import bz2
import os
import random
import resource
import subprocess
import sys
import time
from argparse import ArgumentParser
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from xml.sax.saxutils import escape

import psutil

from bnqa.files import replacing, write_jsonl
from bnqa.formats.passages import read_passages
from bnqa.long_context.clean import clean
from bnqa.progress import progress
from bnqa.text.sentences import sentences

ARTICLES_A_STREAM = 500
SENTENCES_A_TOPIC = 800
SYLLABLES = [consonant + vowel for consonant in "কখগচজটডতদনপফবভমরলশসহ" for vowel in ("", *"ািুেো")]
HEADER = '<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/">\n'
SITE = "<siteinfo><base>https://wiki.example/wiki/Main</base></siteinfo>\n"


@cache
def archive():
    """The words of each real sentence, in order, and the number of sentences in each real article."""
    path = Path(os.environ["BNQA_MIRROR"]) / "wikipedia/bnwiki-crawl-2018.tar.gz"
    articles = [sentences(clean(article.text)) for article in read_passages(path)]
    words = [sentence.split() for article in articles for sentence in article if sentence.endswith("।")]
    return words, [len(article) for article in articles if article]


def name(chance):
    return " ".join("".join(chance.choices(SYLLABLES, k=chance.randint(3, 4))) for _ in range(2))


def spliced(topic, chance):
    first, second = chance.choices(topic, k=2)
    return first[: len(first) // 2] + second[len(second) // 2 :]


def marked_up(words, chance):
    """About one link in twelve words, and a citation for every third sentence."""
    words = words.copy()
    for at in range(chance.randrange(12), len(words) - 1, 12):
        words[at] = f"[[{words[at]}]]" if chance.random() < 0.5 else f"[[{words[0]} {words[at]}|{words[at]}]]"
    if chance.random() < 0.03:
        words.insert(1, "({{lang-en|Some Name}}) {{convert|12|km|mi}}")
    if chance.random() < 0.33:
        words[-1] += (
            f"<ref>{{{{ওয়েব উদ্ধৃতি |ইউআরএল=https://news.example/{chance.getrandbits(64):x} "
            f"|শিরোনাম={name(chance)} |ওয়েবসাইট=News |সংগ্রহের-তারিখ=২০২০-০১-০২}}}}</ref>"
        )
    return " ".join(words)


def wikitext(title, body, chance):
    box = "".join(f"| field_{field} = [[{name(chance)}]] {{{{পতাকা|দেশ}}}}\n" for field in range(12))
    parts = [f"{{{{তথ্যছক\n| নাম = '''{title}'''\n{box}}}}}"]
    for start in range(0, len(body), 5):
        if start % 15 == 5:
            parts.append(f"== {name(chance)} ==\n[[চিত্র:{start}.jpg|থাম্ব|[[{title}]]-এর ছবি।]]")
        parts.append(" ".join(marked_up(words, chance) for words in body[start : start + 5]))
    if chance.random() < 0.25:
        rows = "".join(f"|-\n| {row} || [[{name(chance)}]] || {chance.random():.3f}\n" for row in range(20))
        parts.append(f'{{| class="wikitable"\n{rows}|}}')
    parts.append(f"== তথ্যসূত্র ==\n{{{{সূত্র তালিকা}}}}\n* [https://site.example {title}]\n[[বিষয়শ্রেণী:নমুনা]]")
    return "\n\n".join(parts)


def page(number, title, text, redirect=""):
    revision = f"<revision><id>{number}</id><text>{escape(text)}</text></revision>"
    return f"<page><title>{title}</title><ns>0</ns><id>{number}</id>{redirect}{revision}</page>\n"


def stream(first, articles, questions):
    """One compressed run of pages, and the questions asked about them."""
    real, lengths = archive()
    pages, asked = [], []
    for number in range(first, min(first + ARTICLES_A_STREAM, articles)):
        chance = random.Random(number)
        title, start = name(chance), chance.randrange(len(real) - SENTENCES_A_TOPIC)
        topic = real[start : start + SENTENCES_A_TOPIC]
        body = [spliced(topic, chance) for _ in range(chance.choice(lengths))]
        if (number + 1) * questions // articles > number * questions // articles:
            context = [spliced(topic, chance) for _ in range(chance.randint(5, 16))]
            answer, subject = name(chance), " ".join(max(context, key=len)[:5])
            context.insert(chance.randrange(5), f"{answer} {title} {subject} প্রতিষ্ঠা করেন।".split())
            body = context + body
            text, question = " ".join(map(" ".join, context)), f"{title} {subject} কে প্রতিষ্ঠা করেন?"
            asked.append({"title": title, "question": question, "answer": answer, "context": text})
        pages.append(page(number, title, wikitext(title, body, chance)))
        pages.append(page(articles + number, name(chance), f"#REDIRECT [[{title}]]", "<redirect/>"))
    return bz2.compress("".join(pages).encode()), asked


def generate(dump, question_file, articles, questions):
    archive()  # Once, for the workers to inherit.
    starts, asked = range(0, articles, ARTICLES_A_STREAM), []
    with replacing(dump) as draft, draft.open("wb") as file, ProcessPoolExecutor() as workers:
        file.write(bz2.compress((HEADER + SITE).encode()))
        streams = workers.map(partial(stream, articles=articles, questions=questions), starts)
        for pages, more in progress(streams, "Generating", len(starts)):
            file.write(pages)
            asked += more
        file.write(bz2.compress(b"</mediawiki>\n"))
        write_jsonl(question_file, asked)


def measure(command):
    """Wall seconds, CPU seconds, and the peak resident memory of the command and its workers together."""
    before, started, peak = resource.getrusage(resource.RUSAGE_CHILDREN), time.monotonic(), 0
    process = psutil.Popen(command)
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            peak = max(peak, sum(each.memory_info().rss for each in (process, *process.children(True))))
        time.sleep(0.2)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.monotonic() - started, sum(after[:2]) - sum(before[:2]), peak


def main():
    parser = ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--articles", type=int, default=150_000)
    parser.add_argument("--questions", type=int, default=4000)
    options = parser.parse_args()
    stem = options.folder / f"{options.articles}-{options.questions}"
    dump, questions, out = (stem.with_suffix(end) for end in (".xml.bz2", ".questions.jsonl", ".out.jsonl"))
    if not dump.exists():
        generate(dump, questions, options.articles, options.questions)
    bnqa = Path(sys.executable).with_name("bnqa")
    seconds, cpu, peak = measure([bnqa, "build", "--passages", dump, "--questions", questions, "--out", out])
    with out.open("rb") as file:
        instances = sum(1 for _ in file)
    print(f"{options.articles} articles, {dump.stat().st_size / 1e6:.0f} MB of bz2: {instances} instances")
    print(f"{seconds:.0f} s ({cpu:.0f} s of CPU), at most {peak / 1e9:.2f} GB")


if __name__ == "__main__":
    main()
