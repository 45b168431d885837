"""Runs `lance suggest --always --write` over copies of projects, and checks each file that it changed.

    python scripts/check_writing.py REPOSITORY...

A repository may be bare, and is only read. The check shares no code with lance's own: a changed file must
have gained bytes and lost none, and may have no more syntax errors than before.
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

import tree_sitter_java
from tree_sitter import Language, Parser

PARSER = Parser(Language(tree_sitter_java.language()))


def syntax_errors(source: bytes) -> int:
    count, pending = 0, [PARSER.parse(source).root_node]
    while pending:
        node = pending.pop()
        count += node.is_error or node.is_missing
        pending += [part for part in node.children if part.has_error]
    return count


def fault(old: bytes, new: bytes) -> str | None:
    rest = iter(new)
    if not all(byte in rest for byte in old):
        return "more than insertions"
    return "a new syntax error" if syntax_errors(new) > syntax_errors(old) else None


def is_sound(repository: Path, copy: Path) -> bool:
    subprocess.run(["git", "clone", "--quiet", "--shared", "--no-checkout", repository, copy], check=True)
    subprocess.run(["git", "read-tree", "HEAD"], cwd=copy, check=True)
    # A partial clone lacks some large files, none of them sources.
    subprocess.run(["git", "checkout-index", "--all", "--index"], cwd=copy, capture_output=True)
    before = {file: file.read_bytes() for file in copy.rglob("*.java") if file.is_file()}
    command = [sys.executable, "-P", "-m", "lance_cli", "suggest", ".", "--always", "--write"]
    done = subprocess.run([*command, "--format=concise"], cwd=copy, capture_output=True, text=True)
    changed = {file: new for file, old in before.items() if (new := file.read_bytes()) != old}
    faults = [
        f"{file.relative_to(copy)}: {cause}"
        for file in changed
        if (cause := fault(before[file], changed[file]))
    ]
    if done.returncode not in (0, 2) or "internal error" in done.stderr or "Traceback" in done.stderr:
        faults.append(f"lance crashed, with status {done.returncode}")
    if not changed:
        faults.append("nothing was written")
    print(f"{repository}: {len(changed):,} files changed, {len(faults)} faults")
    print(*(f"  {line}" for line in [*done.stderr.splitlines(), *faults]), sep="\n", flush=True)
    return not faults


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("repositories", nargs="+", type=Path)
    failures = 0
    for repository in parser.parse_args().repositories:
        with tempfile.TemporaryDirectory() as folder:
            failures += not is_sound(repository, Path(folder))
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
