"""WikiExtractor's output: <doc> elements, or JSON Lines."""

import html
import re
from collections.abc import Iterator

import orjson

from bnqa.errors import BnqaError
from bnqa.records import Passage

FILE_NAME = re.compile(r"wiki_\d+(\.bz2)?")
_OPENING = re.compile(r'<doc id="([^"]*)"(?: revid="([^"]*)")? url="([^"]*)" title="(.*)">')


def is_extracted(text: str) -> bool:
    return text.lstrip().startswith(('<doc id="', '{"id":'))


def read_extracted(text: str, where: str) -> Iterator[Passage]:
    body: list[str] = []
    opening, opened_at = None, 0
    for number, line in enumerate(text.split("\n"), 1):
        if opening is None and line.startswith("{"):
            yield _from_json(line, f"{where}, line {number}")
        elif opening is None:
            opening, body, opened_at = _OPENING.fullmatch(line.strip()), [], number
            if line.strip() and not opening:
                raise BnqaError(f"{where}, line {number}: text outside <doc>. Run WikiExtractor again.")
        elif line.strip() == "</doc>":
            page_id, revision, url, title = (html.unescape(field) for field in opening.groups(""))
            prose = html.unescape("\n".join(body)).removeprefix(title + "\n").strip()
            yield Passage(page_id, prose, title, url, revision)
            opening = None
        elif _OPENING.match(line):
            break
        else:
            body.append(line)
    if opening:
        raise BnqaError(f"{where}, line {opened_at}: this <doc> is never closed. Run WikiExtractor again.")


def _from_json(line: str, where: str) -> Passage:
    try:
        page = orjson.loads(line)
        text, title = html.unescape(page["text"]), html.unescape(page["title"])
        return Passage(str(page["id"]), text, title, page.get("url", ""), str(page.get("revid", "")))
    except (orjson.JSONDecodeError, KeyError, TypeError) as error:
        raise BnqaError(f"{where}: not JSON with an id, title and text. Run WikiExtractor again.") from error
