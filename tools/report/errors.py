"""The one kind of error that a person is meant to read, and how a tool ends."""

import os
import signal
import sys
from collections.abc import Callable

ENDING_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


class Refusal(Exception):
    """Bad input. The message says what is wrong and, where there is one, the way out."""


def interrupt(*_: object) -> None:
    """Only once: make passes on a signal that we have had too, while we stop our children."""
    for number in ENDING_SIGNALS:
        signal.signal(number, lambda *_: None)
    raise KeyboardInterrupt


def exit_status(command: Callable[[], int]) -> int:
    """Runs a tool's command, and turns what a user can cause into one line and an exit status."""
    handlers = {number: signal.getsignal(number) for number in ENDING_SIGNALS}
    for number, handler in handlers.items():
        if handler != signal.SIG_IGN:  # as under nohup
            signal.signal(number, interrupt)
    try:
        if sys.stdout is None:
            raise Refusal("cannot write to standard output: it is closed")
        status = command()
        sys.stdout.flush()
        return status
    except (Refusal, OSError) as error:
        print(f"error: {output_failure(error) or error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("\ninterrupted; earlier results are untouched", file=sys.stderr)
        return 130
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)


def output_failure(first: Exception) -> str:
    """If standard output cannot be written, says why, and drops what Python would retry at exit."""
    # A write that failed may have left nothing to flush, so a newline tries again.
    may_be_output = isinstance(first, OSError) and first.filename is None
    try:
        print(end="\n" * may_be_output, flush=True)
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return f"cannot write to standard output: {error.strerror}"
    return ""
