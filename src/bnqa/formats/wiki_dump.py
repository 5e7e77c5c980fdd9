"""MediaWiki XML dumps and Special:Export files, streamed."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from urllib.parse import quote
from xml.etree.ElementTree import Element, ParseError, iterparse
from xml.parsers.expat import ErrorString

from bnqa.errors import BnqaError
from bnqa.formats.plain import opened
from bnqa.formats.wikitext import first_category, to_prose
from bnqa.parallel import map_batches
from bnqa.progress import note
from bnqa.records import Passage


def read_dump(path: Path) -> Iterator[Passage]:
    """The latest revision of each article. Redirects and pages of other namespaces are not articles."""
    for batch in map_batches(_as_prose, _articles(path), lambda article: len(article.text)):
        yield from batch


def title_in_url(title: str) -> str:
    """Bangla stays readable, as in a browser's address bar: escaped, it is nine times as long."""
    return "".join(quote(mark, "/:,()") if mark.isascii() else mark for mark in title.replace(" ", "_"))


def _as_prose(articles: list[Passage]) -> list[Passage]:
    return [replace(page, text=to_prose(page.text), topic=first_category(page.text)) for page in articles]


def _articles(path: Path) -> Iterator[Passage]:
    address, others = "", 0
    for name, element in _elements(path):
        if name == "base":  # The main page's address, which ends in its title.
            base = element.text or ""
            address = base[: max(base.rfind("/"), base.rfind("=")) + 1]
        elif name == "page":
            revisions = element.findall("{*}revision")
            if (
                element.findtext("{*}ns", "0") != "0"
                or element.find("{*}redirect") is not None
                or not revisions
            ):
                others += 1
            else:
                title = element.findtext("{*}title", "")
                yield Passage(
                    id=element.findtext("{*}id") or title,
                    text=revisions[-1].findtext("{*}text", ""),
                    title=title,
                    url=address and address + title_in_url(title),
                    revision=revisions[-1].findtext("{*}id", ""),
                )
            element.clear()
    if others:
        note(f"{path}: passed over {others} redirects and other pages that are not articles.")


def _elements(path: Path) -> Iterator[tuple[str, Element]]:
    title = ""
    with opened(path) as file:
        try:
            for _, element in iterparse(file):
                name = element.tag.rpartition("}")[2]
                title = (element.text or "") if name == "title" else title
                yield name, element
        except ParseError as error:
            line, column = error.position
            near = f", in or after the page {title!r}" if title else ""
            raise BnqaError(
                f"{path}, line {line}, column {column + 1}{near}: not well-formed XML "
                f"({ErrorString(error.code)}). Correct the file there, or get it again."
            ) from error
