"""The one kind of failure that is shown to people as a line instead of a traceback."""


class LanceError(Exception):
    """Input or usage that lance cannot handle. The text names the cause."""
