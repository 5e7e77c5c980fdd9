"""A model behind an OpenAI-compatible endpoint: OpenAI, Gemini, vLLM, Ollama, llama.cpp."""

import os
import random
import time
from collections.abc import Iterator, Mapping
from multiprocessing.pool import ThreadPool
from threading import Event
from urllib.parse import urlsplit

import httpx
import orjson

from bnqa.errors import BnqaError
from bnqa.models import cache
from bnqa.models.chat.cuts import Counted, CutWatch
from bnqa.models.chat.reply import Reply
from bnqa.models.chat.responses import BadKey, Refused, Transient, read_response, whole_response
from bnqa.params.chat import GEMINI, OPENAI, ChatSpec
from bnqa.progress import note

_KEY_VARIABLES = {OPENAI: "OPENAI_API_KEY", GEMINI: "GEMINI_API_KEY"}  # Each goes to its own address only.
_THIS_MACHINE = ("localhost", "127.0.0.1", "::1")
_FIRST_PAUSE = 0.5  # Seconds. Each retry doubles it.
_FAILURES_IN_A_ROW = 3  # More than that, and it is the server that is broken, not a request.


class Endpoint:
    """One run of requests. The key is read, and a connection made, only if some reply is not cached."""

    def __init__(self, spec: ChatSpec, address: str, max_tokens: int) -> None:
        self.spec, self.address, self.max_tokens = spec, address, max_tokens
        self.name = f"{spec.model} at {address}"
        self.key_variable = spec.key_variable or _KEY_VARIABLES.get(address)
        # OpenAI's newer models refuse max_tokens, and some other servers ignore its successor.
        newer = address == OPENAI or "max_completion_tokens" in spec.request
        self.limit_field = "max_completion_tokens" if newer else "max_tokens"
        fields = {"model": spec.model, "temperature": 0, self.limit_field: max_tokens, **spec.request}
        self.fields = {name: value for name, value in fields.items() if value is not None}
        self.cache_key = {"chat": address, "fields": self.fields}
        settings = sorted(({"temperature": 0} | spec.request).items())
        described = [f"{name}:{orjson.dumps(value).decode()}" for name, value in settings]
        self.signature = "|".join([f"{spec.model}", f"endpoint:{address}", *described])
        self._stop, self._warned = Event(), False
        self._watch = CutWatch(self._probe)

    def count_tokens(self, prompts: list[str]) -> int:
        """An estimate, since an endpoint does not share its tokenizer."""
        counts = list(map(_estimate_tokens, prompts))
        # Only what is too long by any tokenizer is refused here. The server's own count settles the rest.
        if self.spec.window and 0.7 * max(counts) > self.spec.window:
            raise BnqaError(f"{self.name}: {self._past_the_window(f'about {max(counts):,}')}")
        return sum(counts)

    def answer(self, prompts: list[str]) -> Iterator[dict[str, Reply]]:
        """Yield each reply as it arrives. After a fault, replies on their way are still kept."""
        self.count_tokens(prompts)
        self._key = self.read_key()
        headers = {"Authorization": f"Bearer {self._key}"} if self._key else {}
        limits = httpx.Limits(max_connections=None, max_keepalive_connections=self.spec.concurrency)
        # HTTP_PROXY would carry the prompts and the key for a server on this machine to another one.
        is_local = urlsplit(self.address).hostname in _THIS_MACHINE
        direct = httpx.HTTPTransport(limits=limits) if is_local else None
        self._client = httpx.Client(
            headers=headers, timeout=self.spec.timeout, limits=limits, transport=direct
        )
        faults: list[Exception] = []
        answered: set[str] = set()
        in_a_row = 0
        with (
            self._client,
            ThreadPool(self.spec.concurrency) as pool,  # Its threads are daemons, so Ctrl-C waits for none.
        ):
            # Longest first: a window that is too small shows before much is spent.
            longest_first = sorted(prompts, key=len, reverse=True)
            try:
                for prompt, outcome in pool.imap_unordered(self._outcome, longest_first):
                    if isinstance(outcome, Reply):
                        answered.add(prompt)
                        in_a_row = 0
                        yield {prompt: outcome}
                    elif outcome:
                        faults.append(outcome)
                        in_a_row += 1
                        if in_a_row >= _FAILURES_IN_A_ROW:
                            self._stop.set()
            finally:
                self._stop.set()
        if doubtful := self._watch.doubtful():
            cache.forget(self.cache_key, doubtful)
        if faults:
            raise BnqaError(self._explain(faults, len(prompts) - len(answered - set(doubtful)), len(prompts)))
        if self._watch.is_blind:
            note(f"{self.name}: its token counts cannot show whether it cut a prompt.")

    def _outcome(self, prompt: str) -> tuple[str, Reply | Exception | None]:
        if self._stop.is_set():
            return prompt, None
        try:
            reply = self._ask(prompt)
            if reply.prompt_tokens:
                self._watch.see(Counted(prompt, reply.prompt_tokens))
            if cut := self._watch.cut:
                raise Refused(
                    f"The server cut a prompt of {len(cut.prompt.split()):,} words to {cut.tokens:,} "
                    "tokens. Widen its window (OLLAMA_CONTEXT_LENGTH for Ollama), or ask with less text."
                )
            if self.spec.window and reply.prompt_tokens >= self.spec.window:  # No room to reply.
                raise Refused(self._past_the_window(f"{reply.prompt_tokens:,}"))
            return prompt, reply
        except Transient as fault:
            return prompt, fault
        except Refused as fault:
            self._stop.set()
            return prompt, fault

    def _probe(self, prompt: str) -> int:
        """The server's count of the prompt's tokens. 0 if it refuses, as it may a reply of one token."""
        try:
            return self._ask(prompt, probe=True).prompt_tokens
        except Refused:
            return 0

    def _ask(self, prompt: str, probe: bool = False) -> Reply:
        body = {**self.fields, "messages": [{"role": "user", "content": prompt}], "stream": False}
        body |= {self.limit_field: 1} if probe else {}
        for attempt in range(self.spec.retries):
            try:
                return self._post(body)
            except Transient as fault:
                if not self._warned:
                    self._warned = True
                    note(f"{self.name}: retrying ({self._quote(fault)}).")
                # Rate limits count by the minute, so their pauses must add up to more than one.
                pause = min(_FIRST_PAUSE * 2 ** min(attempt + 2 * fault.rate_limit, 10), 60)
                if self._stop.wait((pause if fault.wait is None else fault.wait) * random.uniform(1, 1.25)):
                    raise
        return self._post(body)

    def _post(self, body: Mapping[str, object]) -> Reply:
        try:
            deadline = time.monotonic() + self.spec.timeout
            with self._client.stream("POST", f"{self.address}/chat/completions", json=body) as response:
                return read_response(whole_response(response, deadline))
        except httpx.TimeoutException as error:
            raise Transient(f"no reply in {self.spec.timeout:g} seconds") from error
        except httpx.InvalidURL as error:
            raise Refused("That is not an address. Correct the base URL.") from error
        except httpx.HTTPError as error:
            raise Transient(f"no connection: {error}") from error

    def read_key(self) -> str:
        if not self.key_variable:
            return ""
        key = os.environ.get(self.key_variable, "").strip()
        if not key or not key.isascii() or not key.isprintable():
            raise BnqaError(f"{self.name} needs a key. Set {self.key_variable} to it, and nothing else.")
        return key

    def _past_the_window(self, tokens: str) -> str:
        return (
            f"A prompt of {tokens} tokens is past the window of {self.spec.window:,}. "
            "Ask with less text, or correct `window`."
        )

    def _explain(self, faults: list[Exception], unanswered: int, asked: int) -> str:
        fault = next((fault for fault in faults if isinstance(fault, Refused)), faults[0])
        if isinstance(fault, BadKey) and self.key_variable:
            cause = f"The key in {self.key_variable} was refused ({fault}). Check it, and what it may use."
        elif isinstance(fault, BadKey):
            cause = (
                f"It wants a key ({fault}). Name the variable that holds it in key_variable (--key-variable)."
            )
        elif isinstance(fault, Refused):
            cause = " ".join([fault.args[0], *(f"({self._quote(said)})" for said in fault.args[1:])])
        else:
            cause = f"A request still failed after {self.spec.retries} retries ({self._quote(fault)})."
        return (
            f"{self.name}: {cause} {unanswered:,} of {asked:,} prompts have no reply. "
            "Replies so far are cached, so a rerun asks only for the rest."
        )

    def _quote(self, said: object) -> str:
        """A server's words, made short, and without the key or codes that a terminal would obey."""
        text = (str(said).replace(self._key, "[key]") if self._key else str(said))[:300]
        return "".join(filter(str.isprintable, text))


def _estimate_tokens(text: str) -> int:
    """Four characters a token in ASCII, and two and a half in other scripts."""
    plain = len(text.encode("ascii", errors="ignore"))
    return round(plain / 4 + (len(text) - plain) / 2.5)
