"""Writes a run's files whole or not at all, so that a stage that is killed can resume."""

import io
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np


@contextmanager
def writing(target: Path) -> Iterator[BinaryIO]:
    target.parent.mkdir(parents=True, exist_ok=True)
    unfinished = target.with_name(f"{target.name}.part")
    try:
        with unfinished.open("wb") as file:
            yield file
        unfinished.replace(target)
    except OSError as error:
        error.filename = error.filename or str(target)  # a failed write names no file
        raise
    finally:
        unfinished.unlink(missing_ok=True)


def save_bytes(target: Path, content: bytes) -> None:
    with writing(target) as file:
        file.write(content)


def save_arrays(target: Path, arrays: Mapping[str, Any], compressed: bool = False) -> None:
    content = io.BytesIO()
    (np.savez_compressed if compressed else np.savez)(content, **arrays)
    save_bytes(target, content.getvalue())
