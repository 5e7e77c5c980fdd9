"""A real Ray cluster of two nodes on loopback."""

import os
import secrets
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path
from types import SimpleNamespace

SETTINGS = {
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_AUTH_MODE": "token",
    "RAY_AUTH_TOKEN": secrets.token_hex(),
}


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def two_nodes(folder):
    """Each node has one core, and a cache of its own in `folder`/head and `folder`/second."""
    # Ray looks for a route to the internet, and would listen on the address that has one.
    assert {name for _, name in socket.if_nameindex()} <= {"lo"}, "run this through namespaces.offline"
    # Without this file the head asks cloud metadata services who hosts it, even with usage stats off.
    (folder / "ray_bootstrap_config.yaml").write_text("provider: {type: local}\n")
    port, client_port = free_port(), free_port()
    with ExitStack() as stack:
        sockets = stack.enter_context(tempfile.TemporaryDirectory())  # Their paths must be short.
        head = ["--head", "--port", port, "--ray-client-server-port", client_port, "--temp-dir", sockets]
        stack.enter_context(_node(folder, "head", *head, "--include-dashboard", "false"))
        stack.enter_context(_node(folder, "second", "--address", f"127.0.0.1:{port}"))
        yield SimpleNamespace(
            address=f"127.0.0.1:{port}", client=f"ray://127.0.0.1:{client_port}", folder=folder
        )


@contextmanager
def _node(folder, name, *options):
    command = [Path(sys.executable).with_name("ray"), "start", "--block", *options, "--disable-usage-stats"]
    command += ["--node-ip-address", "127.0.0.1", "--num-cpus", 1, "--num-gpus", 0]
    command += ["--object-store-memory", 80_000_000, "--dashboard-agent-listen-port", 0]
    variables = {"HOME": folder, "BNQA_CACHE": folder / name, "OMP_NUM_THREADS": 64, "PYTHONUNBUFFERED": 1}
    environment = {key: str(value) for key, value in {**os.environ, **SETTINGS, **variables}.items()}
    log = folder / f"{name}.log"
    with (
        log.open("w") as output,
        subprocess.Popen(
            map(str, command), env=environment, cwd=folder, stdout=output, stderr=output
        ) as node,
    ):
        try:
            deadline = time.monotonic() + 180
            while "Ray runtime started" not in log.read_text():
                assert node.poll() is None and time.monotonic() < deadline, log.read_text()
                time.sleep(0.2)
            yield node
        finally:
            node.terminate()
