"""Articles from a MediaWiki site, by category, by title, or all of them."""

from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any

from bnqa.errors import BnqaError, some
from bnqa.formats.wiki_client import WikiClient, wiki_client
from bnqa.formats.wikitext import first_category, to_prose
from bnqa.params.passages import Wiki
from bnqa.progress import note
from bnqa.records import Passage

_TITLES_A_REQUEST = 50  # The most that MediaWiki allows.
_ARTICLES, _CATEGORIES = 0, 14  # Namespaces


@contextmanager
def crawling(wiki: Wiki, key: str) -> Iterator[Iterator[Passage]]:
    """The wiki's articles. If the block fails or is killed, the next crawl carries on where it stopped."""
    with wiki_client(wiki.api, key) as client:
        yield islice(_articles(client, wiki, key), wiki.max_articles)


def _articles(client: WikiClient, wiki: Wiki, key: str) -> Iterator[Passage]:
    licence = wiki.licence or next(client.query(meta="siteinfo", siprop="rightsinfo"))["rightsinfo"]["text"]
    missing = []
    for page, topic in _pages(client, _titles(client, wiki)):
        revision = page.get("revisions", [{}])[0]
        wikitext = revision.get("slots", {}).get("main", {}).get("content", "")
        if not revision:  # With no text, it reaches curation's rejects.
            missing.append(page["title"])
        yield Passage(
            id=str(page.get("pageid", page["title"])),
            text=to_prose(wikitext),
            title=page["title"],
            url=page.get("fullurl", ""),
            revision=str(revision.get("revid", "")),
            topic=topic or first_category(wikitext),
            licence=licence,
            source=key,
        )
    if missing:
        note(f"{wiki.api} has no page called: {some(missing)}.")


def _titles(client: WikiClient, wiki: Wiki) -> Iterator[tuple[str, str]]:
    """Each wanted title, with the category that it was asked for by."""
    yield from ((title, "") for title in wiki.titles)
    for category in wiki.categories:
        yield from _titles_under(client, category, wiki.depth)
    if not wiki.titles and not wiki.categories:
        for reply in client.query(list="allpages", apfilterredir="nonredirects", aplimit="max"):
            yield from ((page["title"], "") for page in reply["allpages"])


def _titles_under(client: WikiClient, category: str, depth: int) -> Iterator[tuple[str, str]]:
    named, prefixed = (
        next(client.query(titles=title))["pages"][0] for title in (category, f"Category:{category}")
    )
    root = (named if named.get("ns") == _CATEGORIES else prefixed)["title"]
    waiting, seen, is_empty = deque([(root, 0)]), {root}, True
    while waiting:
        title, level = waiting.popleft()
        for reply in client.query(list="categorymembers", cmtitle=title, cmnamespace="0|14", cmlimit="max"):
            for member in reply["categorymembers"]:
                if member["ns"] == _ARTICLES:
                    is_empty = False
                    yield member["title"], root.partition(":")[2]
                elif level < depth and member["title"] not in seen:  # Categories can hold each other.
                    seen.add(member["title"])
                    waiting.append((member["title"], level + 1))
    if is_empty:
        raise BnqaError(f"{client.api}: {root} has no articles. Check its spelling, or raise `depth`.")


def _pages(client: WikiClient, titles: Iterable[tuple[str, str]]) -> Iterator[tuple[dict[str, Any], str]]:
    """Each page once, with its topic. A redirect stands for its target."""
    seen: set[str] = set()
    wanted = ((title, topic) for title, topic in titles if title not in seen)
    while topics := dict(islice(wanted, _TITLES_A_REQUEST)):
        pages: dict[str, dict[str, Any]] = {}
        for reply in client.query(
            titles="|".join(topics),
            redirects="1",
            prop="revisions|info",
            rvprop="ids|content",
            rvslots="main",
            inprop="url",
        ):
            for move in (*reply.get("normalized", ()), *reply.get("redirects", ())):
                topics.setdefault(move["to"], topics.get(move["from"], ""))
            for page in reply.get("pages", ()):  # A reply that would be too large has only some pages' text.
                pages.setdefault(page["title"], {}).update(page)
        yield from (
            (page, topics.get(title, "")) for title, page in sorted(pages.items()) if title not in seen
        )
        seen.update(topics)
