"""Reading an OpenAI-compatible server's response: a reply, a fault worth retrying, or one that is not."""

import json
import re
import time
from email.utils import mktime_tz, parsedate_tz
from typing import Any

import httpx

from bnqa.models.chat.reply import Finish, Reply

_LONGEST_WAIT = 600  # Seconds. A server that asks for more has no quota left for this run.
_MOST_MEGABYTES = 64
_SPENT = re.compile(r"insufficient_quota|credit_balance_exhausted|(spend|usage)_limit_exceeded|PerDay")
_BAD_KEY = re.compile(r"API_KEY_INVALID|valid API key|API key not valid|API key expired")  # Gemini's 400.
_TOO_LONG = re.compile(
    r"context[ _](length|size|window)|maximum number of tokens|(?<!took )(?<!taking )too long", re.IGNORECASE
)
_FILTERED = re.compile(r"content_filter|content_policy_violation")


class Transient(Exception):
    """A fault that may pass. `wait` is the pause that the server asked for, in seconds."""

    def __init__(self, reason: str, wait: float | None = None, rate_limit: bool = False) -> None:
        super().__init__(reason)
        self.wait, self.rate_limit = wait, rate_limit


class Refused(Exception):
    """A fault that asking again cannot cure, with its remedy."""


class BadKey(Refused):
    """Says nothing of what the server wrote, since servers quote the key, whole or in part."""


def whole_response(response: httpx.Response, deadline: float) -> httpx.Response:
    """Read it to its end. httpx times each read alone, so a server that trickles would hold it for ever."""
    body = bytearray()
    for chunk in response.iter_bytes():
        body += chunk
        if time.monotonic() > deadline:
            raise httpx.ReadTimeout("the reply does not end")
        if len(body) > _MOST_MEGABYTES << 20:
            raise Transient(f"not a chat completion, but over {_MOST_MEGABYTES} MB")
    headers = {name: value for name, value in response.headers.raw if name.lower() != b"content-encoding"}
    return httpx.Response(response.status_code, headers=headers, content=bytes(body))


def read_response(response: httpx.Response) -> Reply:
    try:
        body = _joined(response.text) if response.text.startswith("data:") else response.json()
    except (AttributeError, LookupError, RecursionError, TypeError, ValueError):
        body = None
    if isinstance(body, list) and body:  # Gemini wraps its errors in a list.
        body = body[0]
    if response.is_success and isinstance(body, dict) and not body.get("error"):
        try:
            return _reply(body)
        except (AttributeError, LookupError, TypeError, ValueError):
            pass
    if response.status_code == 400 and _FILTERED.search(response.text):  # Azure, for a filtered prompt.
        return Reply("", "filtered")
    raise _fault(response, body)


def _joined(stream: str) -> dict[str, Any]:
    """A stream of events as one completion, since `transformers serve` streams whatever it is asked."""
    events = [json.loads(event) for event in re.findall(r"^data: ?(\{.*)", stream, re.MULTILINE)]
    choices = [choice for event in events for choice in event.get("choices") or []]
    text = "".join((choice.get("delta") or {}).get("content") or "" for choice in choices)
    reason = [choice["finish_reason"] for choice in choices if choice.get("finish_reason")][-1]
    return {**events[-1], "choices": [{"message": {"content": text}, "finish_reason": reason}]}


def _reply(body: dict[str, Any]) -> Reply:
    choice = body["choices"][0]
    reason = str(choice.get("finish_reason"))
    message = choice.get("message") or {}
    finish: Finish = "length" if reason == "length" else "stop"
    if _FILTERED.match(reason) or message.get("refusal"):
        finish = "filtered"
    elif reason in ("error", "abort") or (not message and reason not in ("stop", "length")):
        raise ValueError("the server gave up on this reply")
    content = message.get("content") or ""
    text = content if isinstance(content, str) else "".join(part.get("text", "") for part in content)
    # A reply cut inside an emoji can end in half a surrogate pair, which no file can hold.
    text = text.encode(errors="replace").decode()
    match body.get("usage"):
        case {"prompt_tokens": int(count) | float(count)} if 0 < count < 2**31:
            return Reply(text, finish, round(count))
    return Reply(text, finish)


def _fault(response: httpx.Response, body: Any) -> Exception:
    status, text = response.status_code, response.text
    error = body.get("error", body) if isinstance(body, dict) else text
    message = error.get("message", error) if isinstance(error, dict) else error
    said = f"HTTP {status}: {' '.join(str(message).split())}"
    wait = _wait(response)
    if status in (401, 403) or _BAD_KEY.search(text):
        return BadKey(f"HTTP {status}")
    if status == 402 or _SPENT.search(text) or (wait or 0) > _LONGEST_WAIT:
        return Refused("The quota is spent. Add credit or wait for it to renew, then rerun.", said)
    if status == 413 or (status != 429 and _TOO_LONG.search(text)):
        return Refused("A prompt is past the model's window. Widen the window, or ask with less text.", said)
    if status in (408, 409, 429) or status >= 500:
        return Transient(said, wait, rate_limit=status == 429)
    if response.is_success:
        return Transient(f"not a chat completion, {said}")
    if response.is_redirect:
        return Refused("It redirects, and prompts go only where you send them. Give the final address.", said)
    if status == 404:
        return Refused("No such model or path. Check the model's name, and the /v1 in the address.", said)
    return Refused("The request was refused. The `request` parameter adds or removes a field.", said)


def _wait(response: httpx.Response) -> float | None:
    after = response.headers.get("retry-after", "")
    if milliseconds := re.fullmatch(r"\d+(\.\d+)?", response.headers.get("retry-after-ms", "")):
        return float(milliseconds[0]) / 1000
    if re.fullmatch(r"\d+(\.\d+)?", after):
        return float(after)
    if date := parsedate_tz(after):
        return max(mktime_tz(date) - time.time(), 0)
    delay = re.search(r'"retryDelay":\s*"(\d+(?:\.\d+)?)s"', response.text)  # Gemini's.
    return float(delay[1]) if delay else None
