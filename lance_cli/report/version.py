"""The installed version. Looking it up is slow enough to import only on demand."""

from importlib import metadata


def version() -> str:
    return metadata.version("lance-log")
