"""Draws docs/suggest.svg from a real run of lance on the example."""

import io
import os
import re
import subprocess
import sys
from pathlib import Path

from rich.console import Console
from rich.terminal_theme import MONOKAI
from rich.text import Text

ROOT = Path(__file__).parents[1]
ARGUMENTS = ["suggest", "examples/InvoiceMailer.java"]


def main() -> None:
    output = subprocess.check_output(
        [sys.executable, "-m", "lance_cli", *ARGUMENTS],
        cwd=ROOT,
        env={**os.environ, "FORCE_COLOR": "1", "NO_COLOR": "", "TERM": "xterm"},
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    )
    console = Console(file=io.StringIO(), record=True, width=100)
    console.print(Text(f"$ lance {' '.join(ARGUMENTS)}\n", "bold"))
    console.print(Text.from_ansi(output.rstrip()))
    picture = console.export_svg(title="lance", theme=MONOKAI, unique_id="lance")
    picture = re.sub(r"\s*@font-face {.*?}", "", picture, flags=re.S)  # These fonts lie on the web.
    picture = picture.replace("<text ", '<text xml:space="preserve" ')
    (ROOT / "docs" / "suggest.svg").write_text(picture, encoding="utf-8")


if __name__ == "__main__":
    main()
