"""What all `lance train` stages share: their two options, and how they print a table."""

from collections.abc import Mapping
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console
from rich.table import Table
from rich.text import Text

from lance_train.presets import PRESETS

PresetName = StrEnum("PresetName", list(PRESETS))  # type: ignore[misc]
Run = Annotated[Path, typer.Option(help="The folder that holds the run's data, checkpoints and reports.")]
Preset = Annotated[PresetName, typer.Option(help="How much data and time to use.")]
DEFAULT_RUN, DEFAULT_PRESET = Path("runs/default"), PresetName("cpu")


def print_table(corner: str, rows: Mapping[str, Mapping[str, float]]) -> None:
    columns = list(dict.fromkeys(column for row in rows.values() for column in row))
    table = Table(corner, box=None)
    for column in columns:
        table.add_column(column.replace("_", " "), justify="right")
    for name, row in rows.items():
        table.add_row(Text(name), *(f"{round(row.get(column, 0), 3):,}" for column in columns))
    Console().print(table)
