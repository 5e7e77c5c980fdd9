"""MediaWiki XML dumps and Special:Export files, streamed."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from urllib.parse import quote

from bnqa.formats.opening import opened
from bnqa.formats.wikitext import first_category, to_prose
from bnqa.formats.xml_events import MalformedXml, closed_elements
from bnqa.parallel import map_batches
from bnqa.progress import note
from bnqa.records import Passage

_PARTS = {
    *(("page", name) for name in ("title", "ns", "id", "redirect", "revision")),
    *(("revision", name) for name in ("id", "text")),
}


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
    address, title, others = "", "", 0
    page: dict[tuple[str, str], str] = {}  # A later revision takes the place of an earlier one.
    with opened(path) as file:
        try:
            for parent, name, text in closed_elements(file, path):
                if (parent, name) in _PARTS:
                    page[parent, name] = text
                    title = text if name == "title" else title
                elif name == "base":  # The main page's address, which ends in its title.
                    address = text[: max(text.rfind("/"), text.rfind("=")) + 1].strip()
                elif name == "page":
                    if _is_article(page):
                        yield _passage(page, address)
                    else:
                        others += 1
                    page = {}
        except MalformedXml as error:
            near = f", in or after the page {title[:100]!r}" if title else ""
            raise MalformedXml(error.place + near, error.reason) from error
    if others:
        note(f"{path}: passed over {others} redirects and other pages that are not articles.")


def _is_article(page: Mapping[tuple[str, str], str]) -> bool:
    in_main_space = page.get(("page", "ns"), "0").strip() == "0"
    return in_main_space and ("page", "revision") in page and ("page", "redirect") not in page


def _passage(page: Mapping[tuple[str, str], str], address: str) -> Passage:
    title = page.get(("page", "title"), "").strip()
    return Passage(
        id=page.get(("page", "id"), "").strip() or title,
        text=page.get(("revision", "text"), ""),
        title=title,
        url=address and address + title_in_url(title),
        revision=page.get(("revision", "id"), "").strip(),
    )
