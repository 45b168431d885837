"""Java samples and real git repositories for the tests of the command line."""

import json
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

CHECKOUT = Path(__file__).parents[2]
COMMAND = [sys.executable, "-m", "lance_cli"]

_HEAD = """\
package shop;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

public class {name} {{
    private static final Logger log = LoggerFactory.getLogger({name}.class);
"""
_METHOD = """
    void {name}(Path file) {{
        try {{
            Files.delete(file.resolve("{name}"));
        }} catch (IOException e) {{
        }}
    }}
"""


def java(*methods, name="Store"):
    """A class whose methods each swallow an exception, which always earns a suggestion."""
    return _HEAD.format(name=name) + "".join(_METHOD.format(name=method) for method in methods) + "}\n"


def touched(source, method):
    """The source with a change to the code of one method."""
    return source.replace(f'resolve("{method}")', f'resolve("{method}.tmp")')


def put(path, content):
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def script(path, body):
    put(path, f"#!/bin/sh\n{body}\n").chmod(0o755)


@dataclass
class Result:
    status: int
    raw: bytes
    err: str

    @property
    def out(self):
        return self.raw.decode()

    @property
    def records(self):
        return json.loads(self.raw)

    @property
    def methods(self):
        return sorted({record["method"] for record in self.records})


def run(*command, stdin=b"", **options):
    done = subprocess.run(list(map(str, command)), input=stdin, capture_output=True, **options)
    return Result(done.returncode, done.stdout, done.stderr.decode(errors="replace"))


def git(*arguments, **options):
    result = run("git", *arguments, **options)
    assert result.status == 0, result.err
    return result.out.strip()


def stage(path, content):
    git("add", "--", put(path, content))


def commit(path, content):
    stage(path, content)
    git("commit", "--quiet", "--no-verify", "--message", "Change")


def state():
    """The index, the stash and every file of the work tree, byte for byte."""
    files = [path for path in Path().rglob("*") if path.is_file() and ".git" not in path.parts]
    return {path: path.read_bytes() for path in [*files, Path(".git/index")]}, git(
        "stash", "list", "--format=%H"
    )
