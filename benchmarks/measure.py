"""Time and memory of a whole process."""

import os
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

BNQA = Path(sys.executable).with_name("bnqa")


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    gigabytes: float  # The peak of the largest process, where the command starts others.

    def __str__(self):
        return f"{self.seconds:.1f} s, {self.gigabytes:.1f} GB"


def measured(command, **options):
    """Run a command to its end. The options are those of `subprocess.Popen`."""
    start = time.perf_counter()
    process = subprocess.Popen([str(part) for part in command], **options)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    gigabyte = 2**30 if sys.platform == "darwin" else 2**20
    return Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / gigabyte)
