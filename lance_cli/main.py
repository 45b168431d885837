"""The `lance` command. It imports next to nothing at first, so that an early Ctrl-C is caught too."""

import atexit
import gc
import os
import sys

_INTERRUPTED = 130


def main(arguments: list[str] | None = None) -> int:
    """Without `arguments`, it has the process to itself."""
    try:
        if arguments is None and sys.argv[1:2] != ["train"]:
            _tune_process()
        from lance_cli.commands.dispatch import dispatch

        return dispatch(sys.argv[1:] if arguments is None else arguments)
    except KeyboardInterrupt:
        return _INTERRUPTED


def _tune_process() -> None:
    # Python gives None for a stream that the caller has closed.
    sys.stdout = sys.stdout or open(os.devnull, "w")  # noqa: PTH123, SIM115
    sys.stderr = sys.stderr or open(os.devnull, "w")  # noqa: PTH123, SIM115
    # The placer's matrices are too small for threads, which would only start and spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Syntax trees are many small objects that all stay until `Scope.forget`, or until the exit.
    gc.disable()
    atexit.register(gc.freeze)
