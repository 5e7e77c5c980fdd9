"""WikiExtractor's output: <doc> elements, or JSON Lines."""

import re
from collections.abc import Iterable, Iterator

from bnqa import limits
from bnqa.errors import BnqaError
from bnqa.formats.plain import json_value
from bnqa.formats.wikitext import unescape
from bnqa.records import Passage

FILE_NAME = re.compile(r"wiki_\d+(\.bz2)?")
_START = re.compile(rb'(?:\xef\xbb\xbf)?\s*+(?:<doc id="|\{"id":)')
_OPENING = re.compile(r'<doc id="([^"]*)"(?: revid="([^"]*)")? url="([^"]*)" title="(.*)">')


def is_extracted(start: bytes) -> bool:
    return bool(_START.match(start))


def read_extracted(lines: Iterable[str], where: str) -> Iterator[Passage]:
    body: list[str] = []
    opening, opened_at, size = None, 0, 0
    for number, line in enumerate(lines, 1):
        if opening is None and line.lstrip().startswith("{"):
            yield _from_json(line, where, number)
        elif opening is None:
            opening, body, opened_at, size = _OPENING.fullmatch(line.strip()), [], number, 0
            if line.strip() and not opening:
                raise BnqaError(f"{where}, line {number}: text outside <doc>. Run WikiExtractor again.")
        elif line.strip() == "</doc>":
            page_id, revision, url, title = map(unescape, opening.groups(""))
            prose = unescape("\n".join(body)).removeprefix(title + "\n").strip()
            yield Passage(page_id, prose, title, url, revision)
            opening = None
        elif _OPENING.match(line):
            break
        elif (size := size + len(line) + 1) > limits.TEXT_CHARACTERS:
            raise limits.too_long(f"{where}, line {opened_at}", "the article")
        else:
            body.append(line)
    if opening:
        raise BnqaError(f"{where}, line {opened_at}: this <doc> is never closed. Run WikiExtractor again.")


def _from_json(line: str, where: str, number: int) -> Passage:
    match json_value(line.encode(), where, number):
        case {"id": str() | int() as name, "title": str(title), "text": str(text)} as page:
            url, revision = (str(page.get(key) or "") for key in ("url", "revid"))
            return Passage(str(name), unescape(text), unescape(title), url, revision)
    raise BnqaError(f"{where}, line {number}: not JSON with an id, title and text. Run WikiExtractor again.")
