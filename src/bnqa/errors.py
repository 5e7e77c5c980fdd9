"""The one error users see, and the place where it becomes an exit status."""

import sys
from collections.abc import Callable, Sequence


class BnqaError(Exception):
    """A fault the user can fix. The message names the file, the place and the remedy."""


def some(items: Sequence[object], limit: int = 10) -> str:
    """List the first few items for a message, and count the rest."""
    shown = ", ".join(str(item) for item in items[:limit])
    return shown if len(items) <= limit else f"{shown} and {len(items) - limit} more"


def root_cause(error: BaseException) -> str:
    """The innermost cause, such as "Connection refused", which the libraries wrap in three others."""
    while cause := error.__cause__ or error.__context__:
        error = cause
    return str(error).strip().partition("\n")[0]


def exit_status(work: Callable[[], object]) -> int:
    """Do the work, and turn a fault the user can fix into one message with no traceback."""
    try:
        work()
    except BrokenPipeError:  # As in `bnqa normalize | head`.
        return 141
    except (BnqaError, OSError) as error:
        print(f"bnqa: {error}", file=sys.stderr)
        return 1
    except RuntimeError as error:
        if "home directory" not in str(error):  # Path.expanduser has no error of its own.
            raise
        print("bnqa: a path starts with ~ and names no user's home. Write it as ~/NAME.", file=sys.stderr)
        return 1
    except MemoryError:
        print("bnqa: out of memory. Split the input, or close other programs, and rerun.", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("bnqa: stopped. Finished batches are cached, so a rerun carries on from here.", file=sys.stderr)
        return 130
    return 0
