"""Running a command cut off from the network, or with a small disk. Tests skip where Linux forbids that."""

import shutil
import subprocess

import pytest


def offline(*command):
    """The command with loopback as its only network. Whatever it starts ends with it."""
    return _unshared(
        ["--net", "--pid", "--fork", "--kill-child", "--mount-proc"], "ip link set lo up", command
    )


def with_small_disk(folder, kilobytes, *command):
    """The command with a disk of this size at the folder, which only it can see."""
    folder.mkdir(exist_ok=True)
    return _unshared(["--mount"], f"mount -t tmpfs -o size={kilobytes}k small '{folder}'", command)


def _unshared(options, setup, command):
    prefix = ["unshare", "--map-root-user", *options, "sh", "-c", f'{setup} && "$@"', "sh"]
    if not shutil.which("unshare") or subprocess.run([*prefix, "true"], capture_output=True).returncode:
        pytest.skip(f"needs `unshare` and `{setup.split()[0]}`, and the right to use them")
    return [*prefix, *map(str, command)]
