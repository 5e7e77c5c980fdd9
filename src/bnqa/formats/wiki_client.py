"""Asking a MediaWiki API as its operators want: one request at a time, signed, and waiting when told to."""

import hashlib
import os
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

import httpx
import orjson

from bnqa.errors import BnqaError
from bnqa.files import cache_folder, write_json
from bnqa.formats.plain import read_json
from bnqa.progress import note

_ALWAYS = {
    "action": "query",
    "format": "json",
    "formatversion": "2",
    "errorformat": "plaintext",
    "maxlag": "5",
}
_ATTEMPTS = 7
_FIRST_WAIT, _LONGEST_WAIT = 5, 900  # Seconds. Manual:Maxlag_parameter asks for at least 5.
_PASSING_STATUSES = (408, 429, 500, 502, 503, 504)
_PASSING_ERRORS = ("maxlag", "ratelimited", "readonly", "internal_api_error")


class _BusyError(Exception):
    def __init__(self, reason: str, retry_after: str = "") -> None:
        super().__init__(reason)
        self.seconds = int(retry_after) if retry_after.isdecimal() else 0


@dataclass(frozen=True)
class WikiClient:
    api: str
    http: httpx.Client
    journal: Path  # Every reply so far, so that a crawl that was stopped asks for none of them again.

    def query(self, **parameters: str) -> Iterator[dict[str, Any]]:
        """Each part of a query's result, following continuation to its end."""
        following = {"continue": ""}
        while following:
            reply = self._reply({**_ALWAYS, **parameters, **following})
            yield reply.get("query", {})
            following = reply.get("continue", {})

    def _reply(self, parameters: dict[str, str]) -> dict[str, Any]:
        saved = self.journal / f"{_digest(parameters)}.json"
        if not saved.exists():
            write_json(saved, self._ask_patiently(parameters))
        return read_json(saved)

    def _ask_patiently(self, parameters: dict[str, str]) -> dict[str, Any]:
        attempt = 0
        while True:
            try:
                return self._ask(parameters)
            except _BusyError as busy:
                seconds = max(busy.seconds, _FIRST_WAIT * 2**attempt)
                attempt += 1
                if attempt == _ATTEMPTS or seconds > _LONGEST_WAIT:
                    raise BnqaError(
                        f"{self.api}: {busy}. Rerun later, and the crawl carries on from here."
                    ) from busy
                note(f"{self.api}: {busy}. Trying again in {seconds} s.")
                time.sleep(seconds)

    def _ask(self, parameters: dict[str, str]) -> dict[str, Any]:
        try:
            if "titles" in parameters:  # Fifty Bangla titles are too long for an address.
                response = self.http.post(self.api, data=parameters)
            else:
                response = self.http.get(self.api, params=parameters)
        except httpx.RequestError as error:
            raise _BusyError(f"no answer ({error})") from error
        status, retry_after = f"HTTP {response.status_code}", response.headers.get("retry-after", "")
        if response.status_code in _PASSING_STATUSES:
            raise _BusyError(status, retry_after)
        if response.has_redirect_location:
            moved = response.headers["location"].partition("?")[0]
            raise BnqaError(f"{self.api}: moved to {moved}. Give the new address as `api`.")
        if not response.is_success or "json" not in response.headers.get("content-type", ""):
            raise BnqaError(
                f"{self.api}: {status}, and not a MediaWiki API's reply. Check that `api` is the address of "
                "api.php (the wiki's Special:Version page gives it), and that the site allows crawling."
            )
        try:
            reply = orjson.loads(response.content)
        except orjson.JSONDecodeError as error:
            raise _BusyError("a reply that is not whole") from error
        for problem in reply.get("errors") or filter(None, [reply.get("error")]):
            reason = f"{problem['code']} ({problem.get('text') or problem.get('info')})"
            if problem["code"].startswith(_PASSING_ERRORS):
                raise _BusyError(reason, retry_after)
            raise BnqaError(f"{self.api}: {reason}. Check this wiki's entry in collect.wikis.")
        return reply


def contact() -> str:
    if given := " ".join(os.environ.get("BNQA_CONTACT", "").split()):
        return given
    raise BnqaError(
        "A wiki's operators need a way to reach whoever crawls it. "
        "Set BNQA_CONTACT to your email address or the address of your user page."
    )


@contextmanager
def wiki_client(api: str, crawl: str) -> Iterator[WikiClient]:
    """A client whose replies are kept until the block ends well, so that the crawl after that is fresh."""
    agent = f"bnqa/{version('bnqa')} ({contact()}) httpx/{httpx.__version__}"
    journal = cache_folder() / "crawls" / _digest([api, crawl])
    with httpx.Client(headers={b"User-Agent": agent.encode()}, timeout=60) as http:
        yield WikiClient(api, http, journal)
    shutil.rmtree(journal, ignore_errors=True)


def _digest(value: object) -> str:
    return hashlib.sha256(orjson.dumps(value)).hexdigest()[:32]
