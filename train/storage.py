"""Writes a run's files whole or not at all, so that a stage that is killed can resume."""

import io
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np


def save_bytes(target: Path, content: bytes) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    unfinished = target.with_name(f"{target.name}.part")
    unfinished.write_bytes(content)
    unfinished.replace(target)


def save_arrays(target: Path, arrays: Mapping[str, Any]) -> None:
    content = io.BytesIO()
    np.savez(content, **arrays)
    save_bytes(target, content.getvalue())
