"""OpenAI-compatible servers on loopback: one that follows a script, and a real llama.cpp."""

import json
import shutil
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx
import numpy as np
import pytest

from bnqa.params.chat import ChatSpec


@dataclass
class Response:
    """An HTTP response. A body is text, an iterator of bytes, or else a value to send as JSON."""

    status: int
    body: object = ""
    headers: dict = field(default_factory=dict)


def completion(text, finish="stop", prompt_tokens=0):
    choice = {"index": 0, "message": {"role": "assistant", "content": text}, "finish_reason": finish}
    return Response(200, {"choices": [choice], "usage": {"prompt_tokens": prompt_tokens}})


def count_tokens(prompt):
    return len(prompt) // 3 + 7


@dataclass
class Server:
    url: str
    requests: list = field(default_factory=list)  # The JSON body of each, in order of arrival.
    headers: list = field(default_factory=list)

    @property
    def prompts(self):
        return [request["messages"][-1]["content"] for request in self.requests]

    def spec(self, **settings):
        return ChatSpec(**{"base_url": self.url, "model": "test-model", **settings})


@contextmanager
def scripted_server(script):
    """`script(prompt)` gives the reply's text, a `Response`, or None to hang up. It may sleep.

    The system can give two servers one port, so use the `empty_cache` fixture with this.
    """

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            server.requests.append(request)
            server.headers.append(self.headers)
            prompt = request["messages"][-1]["content"]
            response = script(prompt) if self.path == "/v1/chat/completions" else Response(404, "Not found")
            if response is None:
                return
            if isinstance(response, str):
                response = completion(response, prompt_tokens=count_tokens(prompt))
            if isinstance(response.body, Iterator):
                self.send_response(response.status)
                for name, value in response.headers.items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.writelines(response.body)
                return
            body = (response.body if isinstance(response.body, str) else json.dumps(response.body)).encode()
            self.send_response(response.status)
            for name, value in {"Content-Length": len(body), **response.headers}.items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    class Listener(ThreadingHTTPServer):
        request_queue_size = 128

        def handle_error(self, request, address):
            if not isinstance(sys.exception(), ConnectionError):  # A client that gave up is no fault.
                super().handle_error(request, address)

    with Listener(("127.0.0.1", 0), Handler) as listener:
        server = Server(f"http://127.0.0.1:{listener.server_port}/v1")
        threading.Thread(target=listener.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            listener.shutdown()


@contextmanager
def llama_server(folder, window=2048, key=None):
    """llama.cpp serving a tiny random model that writes letters. Skips the test where it is not installed."""
    program = shutil.which("llama-server") or pytest.skip("needs llama.cpp's llama-server on PATH")
    _write_model(folder / "tiny.gguf", window)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [program, "-m", folder / "tiny.gguf", "-c", window, "-np", 1, "-t", 1, "--host", "127.0.0.1"]
    command += ["--port", port, *(["--api-key", key] if key else [])]
    log = folder / "llama.log"
    with (
        log.open("w") as output,
        subprocess.Popen(map(str, command), stdout=output, stderr=output) as process,
    ):
        try:
            deadline = time.monotonic() + 120
            while "listening on" not in log.read_text(errors="replace") or not _is_healthy(port):
                assert process.poll() is None and time.monotonic() < deadline, log.read_text(errors="replace")
                time.sleep(0.1)
            yield Server(f"http://127.0.0.1:{port}/v1")
        finally:
            process.kill()


def _is_healthy(port):
    try:
        return httpx.get(f"http://127.0.0.1:{port}/health").is_success
    except httpx.TransportError:
        return False


def _write_model(path, window):
    import gguf

    width, kinds = 32, gguf.TokenType
    letters = [*"abcdefghijklmnopqrstuvwxyz", "▁"]
    tokens = ["<unk>", "<s>", "</s>", *(f"<0x{byte:02X}>" for byte in range(256)), *letters]
    writer = gguf.GGUFWriter(path, "llama")
    writer.add_context_length(window)
    writer.add_embedding_length(width)
    writer.add_feed_forward_length(width)
    writer.add_block_count(1)
    writer.add_head_count(1)
    writer.add_layer_norm_rms_eps(1e-5)
    writer.add_tokenizer_model("llama")
    writer.add_token_list(tokens)
    writer.add_token_scores([0.0] * len(tokens))
    writer.add_token_types(
        [kinds.UNKNOWN, kinds.CONTROL, kinds.CONTROL, *[kinds.BYTE] * 256, *[kinds.NORMAL] * len(letters)]
    )
    writer.add_chat_template("{% for message in messages %}{{ message.content }}\n{% endfor %}")
    random = np.random.default_rng(1)
    for name in ("output_norm", "blk.0.attn_norm", "blk.0.ffn_norm"):
        writer.add_tensor(f"{name}.weight", np.ones(width, np.float32))
    for name in ("attn_q", "attn_k", "attn_v", "attn_output", "ffn_gate", "ffn_up", "ffn_down"):
        writer.add_tensor(f"blk.0.{name}.weight", random.standard_normal((width, width), np.float32) / 4)
    embeddings, output = random.standard_normal((2, len(tokens), width), np.float32)
    output[: -len(letters)] = 0  # Stray bytes would not be UTF-8.
    writer.add_tensor("token_embd.weight", embeddings)
    writer.add_tensor("output.weight", output)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
