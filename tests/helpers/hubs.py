"""A stand-in for Hugging Face on loopback, which answers with the statuses and headers of the real one."""

import hashlib
import json
import re
import socket
import threading
from collections.abc import Callable
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

COMMIT = "c0ffee00" * 5
TOKEN = "hf_the_token_that_accepted_the_terms"
FILES = {"README.md": b"A model.", "config.json": b"{}", "model.safetensors": b"weights"}


@dataclass
class Hub:
    url: str
    requests: list = field(default_factory=list)  # Each method and path.
    on_the_way: Callable[[bytes], bytes] = bytes  # What becomes of a body after its headers are sent.


def dead_address():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return f"http://127.0.0.1:{free.getsockname()[1]}"


@contextmanager
def mock_hub(models, gated=()):
    """`models` has the files of each. Anything under /files/ is there too, unless its name has "gone"."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            hub.requests.append((self.command, self.path))
            status, headers, body = self.answer()
            self.send_response(status)
            for name, value in {"Content-Length": len(body), **headers}.items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(hub.on_the_way(body) if self.command == "GET" else b"")

        do_HEAD = do_GET

        def answer(self):
            if self.path.startswith("/files/"):
                return 404 if "gone" in self.path else 200, {}, b"a published file"
            pattern = r"(/api/models)?/([^/]+/[^/?]+)(?:/(?:revision|resolve)/([^/?]+))?/?([^?]*)"
            is_api, model, revision, name = re.match(pattern, self.path).groups()
            if model not in models:
                return 401, {"X-Error-Message": "Invalid username or password."}, b""
            if revision not in (None, "main", COMMIT):
                return 404, {"X-Error-Code": "RevisionNotFound"}, b""
            if is_api:
                siblings = [{"rfilename": name} for name in models[model]]
                return 200, {}, json.dumps({"id": model, "sha": COMMIT, "siblings": siblings}).encode()
            if model in gated and name != "README.md" and self.headers["Authorization"] != f"Bearer {TOKEN}":
                return 401, {"X-Error-Code": "GatedRepo"}, b""
            if name not in models[model]:
                return 404, {"X-Error-Code": "EntryNotFound"}, b""
            body = models[model][name]
            digest = hashlib.new("sha256" if name.endswith(".safetensors") else "sha1", body).hexdigest()
            start = int(re.sub(r"\D", "", self.headers["Range"] or "0"))
            return 206 if start else 200, {"X-Repo-Commit": COMMIT, "ETag": f'"{digest}"'}, body[start:]

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as listener:
        hub = Hub(f"http://127.0.0.1:{listener.server_port}")
        threading.Thread(target=listener.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield hub
        finally:
            listener.shutdown()
