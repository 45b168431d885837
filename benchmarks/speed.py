"""Times whole lance processes, each beside its baseline, and prints a Markdown table.

    python benchmarks/speed.py --repository REPOSITORY [--large REPOSITORY] [ROW...]

docs/benchmarks.md says what each row measures.
"""

import argparse
import compileall
import gc
import json
import random
import shutil
import statistics
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from baselines import MOST_TOKENS
from checkouts import LANCE, clone_of, git, staged_commits
from processes import Measured, measure

import lance_cli
from lance_cli.errors import LanceError
from lance_cli.java.outline import outline
from lance_cli.java.syntax import text
from lance_cli.project import Project, is_generated, is_test
from lance_cli.propose.method_text import method_text, tokens
from lance_cli.selection.methods import method_at

Rows = Iterator[tuple[str, str, str]]  # the work, lance's figure, and the baseline's

BASELINES = [sys.executable, str(Path(__file__).with_name("baselines.py").resolve())]
EXAMPLE = "class Small { public static void main(String[] words) { System.out.println(words.length); } }"
INTERFACES = {
    "`lance hook run`": [*LANCE, "hook", "run"],
    "the installed git hook": ["git", "hook", "run", "pre-commit"],
    "`lance suggest --staged`": [*LANCE, "suggest", "--staged"],
}
NO_JAVA, QUIET, SUGGESTED = "without Java", "with nothing to suggest", "with suggestions"


def main_sources(clone: Path) -> list[str]:
    paths = [path for path in git(clone, "ls-files", "-z", "*.java").split("\0") if (clone / path).is_file()]
    return [
        path for path in paths if not is_test(path) and not is_generated(path, (clone / path).read_bytes())
    ]


def baseline(name: str, listed: list[str], clone: Path, *more: str) -> Measured:
    (file := clone / ".git" / "listed.json").write_text(json.dumps(listed))
    return measure([*BASELINES, name, str(file), *more], clone)


def forget_habits(clone: Path) -> None:
    shutil.rmtree(clone / ".git" / "lance", ignore_errors=True)


def method_rows(options: argparse.Namespace) -> Rows:
    with clone_of(options.repository, with_files=True) as clone:
        paths = main_sources(clone)
        project = Project(
            paths, lambda path: (clone / path).read_bytes() if (clone / path).exists() else None
        )
        places = []
        for path in paths:
            with suppress(LanceError):
                places += [
                    (path, method.node.start_point.row + 1)
                    for method in outline(project.unit(path))
                    if method.blocks[0].steps and len(tokens(text(method.node))) < MOST_TOKENS
                ]
        drawn = random.Random(0).sample(places, min(options.methods, len(places)))
        methods = filter(None, (method_at(project.unit(path), line) for path, line in drawn))
        command, named = [*LANCE, "suggest", "--format=concise"], [f"{path}:{line}" for path, line in drawn]
        time.sleep(2)  # Until then, lance takes new files to be still changing.
        measure([*command, named[0]], clone)  # fills the cache
        run = measure([*command, *named], clone)
        paper = baseline("paper", list(map(method_text, methods)), clone, str(options.paper_methods))
    length, per_token = map(float, paper.output.splitlines()[-1].split())
    answered = sum(not line.startswith("lance: ") for line in run.output.splitlines())
    each = run.seconds / len(drawn)
    yield (
        f"One statement for each of {len(drawn)} methods ({answered} have a safe place)",
        f"{each * 1000:.1f} ms a method: {length * per_token / each:.0f} times faster",
        f"{length * per_token:.2f} s a method: {length:.0f} tokens at {per_token * 1000:.1f} ms",
    )


def javac_seconds() -> float:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "Small.java").write_text(EXAMPLE)
        return statistics.median(measure(["javac", "Small.java"], Path(folder)).seconds for _ in range(5))


def hook_rows(options: argparse.Namespace) -> Rows:
    javac = javac_seconds()
    for interface, command in INTERFACES.items():
        seconds: dict[str, list[float]] = defaultdict(list)
        with clone_of(options.repository) as clone:
            measure([*LANCE, "hook", "install"], clone)
            for _, files in staged_commits(clone, options.commits):
                if files and all(map(is_test, files)):
                    continue  # They would flatter the figure: lance leaves tests alone.
                had_cache, run = (clone / ".git" / "lance").exists(), measure(command, clone)
                if had_cache != (clone / ".git" / "lance").exists():
                    count = git(clone, "ls-files", "*.java").count("\n")
                    yield (
                        f"First run, no cache, {count:,} Java files: {interface}",
                        f"{run.seconds:.2f} s",
                        "",
                    )
                else:
                    kind = SUGGESTED if "% confidence" in run.output else QUIET if files else NO_JAVA
                    seconds[kind].append(run.seconds)
        for kind in filter(seconds.__contains__, (NO_JAVA, QUIET, SUGGESTED)):
            median = statistics.median(seconds[kind])
            yield (
                f"Commit {kind}: {interface}",
                f"{median:.2f} s (median of {len(seconds[kind])}; most {max(seconds[kind]):.2f} s)",
                f"`javac` {javac:.2f} s; lance takes {median / javac:.1f} times that" * (kind == SUGGESTED),
            )


def whole_project(clone: Path) -> tuple[Measured, list[str]]:
    forget_habits(clone)
    paths = main_sources(clone)
    return measure([*LANCE, "suggest", "."], clone, with_memory=True), paths


def large_rows(options: argparse.Namespace) -> Rows:
    with clone_of(options.large or options.repository, with_files=True) as clone:
        run, paths = whole_project(clone)
        parsing = baseline("parse", paths, clone).seconds
        lines = sum((clone / path).read_bytes().count(b"\n") for path in paths)
        yield (
            f"`lance suggest .`, no cache, {lines:,} lines without tests. {run.output.splitlines()[-1]}",
            f"{run}: {run.seconds / parsing:.1f} times the baseline",
            f"tree-sitter alone {parsing:.1f} s",
        )
        for path in set(paths) - set(random.Random(0).sample(paths, len(paths) // 10)):
            (clone / path).unlink()
        yield growth("files", run, whole_project(clone)[0])


def growth(what: str, whole: Measured, tenth: Measured) -> tuple[str, str, str]:
    return (
        f"Ten times the {what}",
        f"{whole}: {whole.seconds / tenth.seconds:.1f} times as long",
        f"a tenth: {tenth}",
    )


def one_file_rows(options: argparse.Namespace) -> Rows:
    statement = "int n{0} = size({0});\nif (n{0} > limit) {{\nsend(n{0});\n}}\n"
    catching = "try {{\nsend(limit + {0});\n}} catch (RuntimeException e) {{\n}}\n"
    shapes = {
        "methods in a file": ("", "void step{0}(int limit) {{\n" + statement + catching + "}}\n", "", 20),
        "statements in a method": ("void run(int limit) {\n", statement, catching.format(0) + "}\n", 500),
    }
    logger = "static final org.slf4j.Logger log = org.slf4j.LoggerFactory.getLogger(Big.class);"
    with tempfile.TemporaryDirectory() as folder:
        for what, (start, part, end, count) in shapes.items():
            runs = []
            for repeats in (10 * count, count):
                body = start + "".join(map(part.format, range(repeats))) + end
                Path(folder, "Big.java").write_text(f"class Big {{\n{logger}\n{body}}}\n")
                runs.append(measure([*LANCE, "suggest", "Big.java"], Path(folder), with_memory=True))
            yield growth(what, *runs)


ROWS = {"methods": method_rows, "hook": hook_rows, "large": large_rows, "one-file": one_file_rows}


def main() -> None:
    gc.disable()
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"{', '.join(ROWS)}; all by default")
    parser.add_argument("--repository", type=Path, required=True, help="about 5,000 Java files, with history")
    parser.add_argument("--large", type=Path, help="about a million lines; by default the same one")
    parser.add_argument("--commits", type=int, default=50, help="how many to replay")
    parser.add_argument("--methods", type=int, default=500, help="how many to draw")
    parser.add_argument("--paper-methods", type=int, default=10, help="how many the paper's way is timed on")
    options = parser.parse_args()
    if unknown := set(options.rows) - ROWS.keys():
        parser.error(f"no such row: {min(unknown)}")
    compileall.compile_dir(Path(lance_cli.__file__).parent, quiet=1)  # as pip does when it installs
    print("| Work | lance | Baseline |\n|---|---|---|")
    for name in options.rows or ROWS:
        for row in ROWS[name](options):
            print("|", " | ".join(row), "|", flush=True)


if __name__ == "__main__":
    main()
