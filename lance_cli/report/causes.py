"""Any failure as one line. Only a bug's traceback is kept, in a file."""

lazy import tempfile
lazy import traceback

from lance_cli.errors import LanceError


def describe(error: Exception) -> str:
    if isinstance(error, RecursionError):
        return "nested too deeply"
    if isinstance(error, OSError) and error.strerror:
        return error.strerror[0].lower() + error.strerror[1:]
    if isinstance(error, LanceError | OSError):
        return str(error)
    return f"internal error: {error!r}{_save_traceback(error)}"


def _save_traceback(error: Exception) -> str:
    try:
        with tempfile.NamedTemporaryFile(prefix="lance-", suffix=".log", delete=False) as log:
            log.write("".join(traceback.format_exception(error)).encode(errors="backslashreplace"))
    except OSError:
        return ""
    return f"; the details are in {log.name}"
