"""Great Expectations in a process of its own, which starts while the caller is still making its data.

Importing it takes four seconds, most of them for databases, clouds and charts. A process that does nothing
else can leave those out, and the caller's own modules stay as they are.
"""

import atexit
import gc
import os
import pickle
import subprocess
import sys
import threading
from contextlib import suppress
from functools import cache
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING, Any, NamedTuple

from bnqa.errors import BnqaError

if TYPE_CHECKING:
    from pathlib import Path

    import pandas as pd

_OPTIONAL = ("sqlalchemy", "boto3", "botocore", "google", "azure", "pyspark", "IPython")
_SELDOM_USED = ("altair", "scipy.stats")
_one_at_a_time = threading.Lock()


class Case(NamedTuple):
    facts: "pd.DataFrame"
    suite: "Path"
    parameters: dict[str, Any]
    data_docs: "Path"  # The folder for them, should the facts fail.


class Verdict(NamedTuple):
    expectations: int
    failures: list[tuple[str, list[int]]]  # Each broken rule, with its rows.


@cache
def start() -> subprocess.Popen[bytes]:
    """The one process that judges for this one. The sooner it is started, the less there is to wait."""
    code = f"import sys; sys.path[:] = {list(map(str, sys.path))!r}; import {__name__} as j; j.serve()"
    process = subprocess.Popen(
        [sys.executable, "-c", code],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
        start_new_session=True,  # Ctrl-C is for the caller. This process ends when its input does.
    )
    atexit.register(_stop, process)
    return process


def judge(case: Case) -> Verdict:
    with _one_at_a_time:
        if start().poll() is not None:
            start.cache_clear()
        process = start()
        assert process.stdin and process.stdout
        try:
            pickle.dump(case, process.stdin, pickle.HIGHEST_PROTOCOL)
            process.stdin.flush()
            reply = pickle.load(process.stdout)
        except BaseException as error:
            _stop(process)  # Or its late reply would be taken for that of the next case.
            if isinstance(error, EOFError | BrokenPipeError):
                raise BnqaError(
                    "Great Expectations stopped before it had judged the data. If it printed no error, "
                    "memory has probably run out: free some and rerun."
                ) from error
            raise
    if isinstance(reply, Exception):
        raise reply
    return reply


def serve() -> None:
    replies, sys.stdout = sys.stdout.buffer, sys.stderr
    sys.modules.update(dict.fromkeys(_OPTIONAL))  # type: ignore[arg-type]
    sys.modules.update({name: _Deferred(name) for name in _SELDOM_USED})
    gc.disable()  # Importing makes many objects and no garbage.
    from bnqa.validation.suites import run_suite

    gc.freeze()
    gc.enable()
    with suppress(EOFError, BrokenPipeError, pickle.UnpicklingError):  # The caller has gone.
        while True:
            reply: Verdict | Exception
            try:
                reply = run_suite(pickle.load(sys.stdin.buffer))
            except (BnqaError, OSError) as error:
                reply = error
            pickle.dump(reply, replies)
            replies.flush()
    os._exit(0)


def _stop(process: subprocess.Popen[bytes]) -> None:
    process.kill()
    with suppress(BrokenPipeError), process:  # Closes its pipes and waits.
        pass


class _Deferred(ModuleType):
    """Stands for a module until something in it is used."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        if sys.modules.get(self.__name__) is self:
            del sys.modules[self.__name__]
        return getattr(import_module(self.__name__), name)
