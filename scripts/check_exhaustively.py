"""Fills every slot of the JDK's sources with every value that the gate allows, then runs javac.

SOURCES is the JDK's src.zip, or a folder with one subfolder for each module. It must match `javac`.
"""

import argparse
import gc
import random
import re
import subprocess
import sys
import tempfile
import zipfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from lance_cli.edit.editor import Editor
from lance_cli.edit.insertion import Insertion
from lance_cli.edit.splice import splice
from lance_cli.errors import LanceError
from lance_cli.java import syntax
from lance_cli.java.declarations import Unit
from lance_cli.java.outline import outline
from lance_cli.java.slots import Slot, slots_of
from lance_cli.java.values import Values
from lance_cli.project import Project
from lance_cli.settings import Settings
from lance_cli.statement import Statement
from lance_cli.vet import MAX_VALUES, vet

JAVAC = [
    "javac",
    "-J-XX:+UseSerialGC",
    "-J-XX:TieredStopAtLevel=1",
    "-proc:none",
    "-implicit:none",
    "-nowarn",
    "-g:none",
]
# More values than this could push a method past 64 KB of bytecode. Such files are checked, but not generated.
_MAX_PLACEMENTS_IN_METHOD = 1500
STOP_AFTER_CHECKS = "--should-stop=ifNoError=FLOW"
_FOLDERS = {False: "generated", True: "checked"}
_MAX_RETRIED = 10
_CHAIN = re.compile(r"(?<![\w$.])[A-Za-z_][\w$]*(?:\(\))?(?:\.\w+(?:\(\)|(?![\w(])))*(?<=[\w)])")


def open_sources(location: Path) -> Project:
    if location.is_dir():
        files = {path.relative_to(location).as_posix(): path for path in location.rglob("*.java")}
        return Project(files, lambda path: files[path].read_bytes() if path in files else None)
    archive = zipfile.ZipFile(location)
    names = set(archive.namelist())
    return Project(names, lambda path: archive.read(path) if path in names else None)


def names_at(values: Values) -> list[str]:
    """Every local in scope and every field of the classes around, legal there or not."""
    holders = (declared for declared, _ in values.types)
    return list(
        dict.fromkeys([*values.local_names(), *(name for held in holders for name in held.visible_fields)])
    )


def statements_for(slot: Slot, chains: list[str], tally: Counter[str]) -> Iterator[Statement]:
    values = slot.values()
    names = names_at(values)
    printed, thrown = [], []
    for kind, candidates in (("names", names), ("chains", ["this", *chains])):
        for candidate in candidates:
            root = re.split(r"[.(]", candidate)[0]
            is_in_reach = root in ("this", *names) or root[0].isupper() or candidate.startswith(f"{root}(")
            if kind == "chains" and not is_in_reach:
                continue
            tally[kind] += 1
            if values.allows(candidate):
                printed.append(candidate)
            elif values.allows_throwable(candidate):
                thrown.append(candidate)
            else:
                tally[f"{kind} refused"] += 1
    groups = [tuple(printed[start : start + MAX_VALUES]) for start in range(0, len(printed), MAX_VALUES)]
    for number in range(max(1, len(groups), len(thrown))):
        group = groups[number] if number < len(groups) else ()
        texts = (f"Step {number} ", *[", "] * len(group))
        statement = Statement("info", texts, group, thrown[number] if number < len(thrown) else None)
        if not vet(statement, values):
            raise LanceError(f"the gate allows each value but not {statement}")
        yield statement


def fill(unit: Unit, editor: Editor, tally: Counter[str]) -> tuple[bytes, bool]:
    """The file with every slot filled, and whether a method may have outgrown the class file format."""
    insertions: list[Insertion] = []
    is_oversized = False
    for method in outline(unit):
        slots = [slot for slot in slots_of(method) if editor.can_log(slot, is_forced=True)]
        tally.update(
            {"gaps": sum(len(block.steps) + 1 for block in method.blocks), "legal": len(slots_of(method))}
        )
        written = dict.fromkeys(_CHAIN.findall(syntax.bare_code(syntax.text(method.node))))
        chains = [chain for chain in written if not syntax.IDENTIFIER.fullmatch(chain)]
        before = tally["placements"]
        for slot in slots:
            known = len(insertions)
            for statement in statements_for(slot, chains, tally):
                if insertion := editor.insertion(slot, statement):
                    insertions.append(insertion)
                    tally.update(statements=1, placements=len(statement.values) + bool(statement.throwable))
            tally["filled"] += len(insertions) > known
        is_oversized |= tally["placements"] - before > _MAX_PLACEMENTS_IN_METHOD
    return splice(unit, insertions), is_oversized


def compile_errors(folder: Path, paths: list[str], options: list[str]) -> list[str]:
    """One run of javac for all modules. Every other class comes from the JDK's own binaries."""
    if not paths:
        return []
    modules = sorted({path.partition("/")[0] for path in paths})
    patches = [f"--patch-module={module}={module}" for module in modules]
    (folder / "arguments").write_text("\n".join([*patches, *paths]))
    (folder / "none").mkdir(exist_ok=True)
    command = [
        *JAVAC,
        *options,
        "-Xmaxerrs",
        "10000",
        "-encoding",
        "UTF-8",
        "-d",
        "classes",
        "--module-source-path",
        "none",
    ]
    done = subprocess.run([*command, "@arguments"], cwd=folder, capture_output=True, text=True, check=False)
    errors = re.findall(r"(?m)^.*\berror: .*(?:\n .*)*", done.stderr)
    return errors or ([done.stderr] if done.returncode else [])


def write(folder: Path, path: str, content: bytes) -> None:
    (folder / path).parent.mkdir(parents=True, exist_ok=True)
    (folder / path).write_bytes(content)


def new_errors(
    project: Project, folder: Path, paths: list[str], options: list[str]
) -> tuple[list[str], list[str]]:
    """The errors that filling has caused, and the files that do not compile even as they come."""
    errors = compile_errors(folder, paths, options)
    broken = []
    for path in sorted({error.partition(":")[0] for error in errors}.intersection(paths))[:_MAX_RETRIED]:
        write(folder / "original", path, project.read(path) or b"")
        broken += [path] if compile_errors(folder / "original", [path], options) else []
    if not broken:
        return errors, []
    # An error ends javac's later passes for all files.
    errors, more = new_errors(project, folder, [path for path in paths if path not in broken], options)
    return errors, broken + more


def check(
    project: Project, paths: list[str], least: int, most_fields: int, folder: Path
) -> tuple[Counter[str], list[str]]:
    """Takes files from `paths` until they hold `least` statements."""
    editor, total, errors = Editor(project, Settings(framework="system")), Counter[str](), []
    batches: dict[bool, dict[str, Counter[str]]] = {False: {}, True: {}}
    for path in paths:
        if total["statements"] >= least:
            break
        tally = Counter(files=1)
        try:
            unit = project.unit(path)
            if any(len(declared.visible_fields) > most_fields for declared in unit.named_types):
                continue
            filled, is_oversized = fill(unit, editor, tally)
        except LanceError as error:
            errors.append(f"{path}: error: {error}")
            continue
        write(folder / _FOLDERS[is_oversized], path, filled)
        tally["oversized"] = is_oversized
        batches[is_oversized][path] = tally
        total.update(tally)
    for is_oversized, batch in batches.items():
        options = [STOP_AFTER_CHECKS] if is_oversized else []
        caused, broken = new_errors(project, folder / _FOLDERS[is_oversized], list(batch), options)
        errors += caused
        for path in broken:
            total.subtract(batch[path])
            total["broken"] += 1
    return total, errors


def report(tally: Counter[str], errors: list[str]) -> str:
    def share(part: int, whole: str) -> str:
        return f"{part:,} of {tally[whole]:,} ({part / max(1, tally[whole]):.1%})"

    lines = [
        f"files                     {tally['files']:,}, of which {tally['oversized']:,} without bytecode",
        f"files left out            {tally['broken']:,} that do not compile as they come",
        f"slots filled              {tally['filled']:,}",
        f"statements inserted       {tally['statements']:,}",
        f"values placed             {tally['placements']:,}",
        f"gaps that are not legal   {share(tally['gaps'] - tally['legal'], 'gaps')}",
        f"legal slots left empty    {share(tally['legal'] - tally['filled'], 'legal')}",
        f"variables refused         {share(tally['names refused'], 'names')}",
        f"chains refused            {share(tally['chains refused'], 'chains')}",
        f"errors                    {len(errors):,}",
    ]
    return "\n".join([*errors, *lines])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", type=Path, metavar="SOURCES")
    parser.add_argument("--statements", type=int, default=100_000, help="stop taking files at this many")
    parser.add_argument("--seed", type=int, default=0, help="sets the order in which files are taken")
    parser.add_argument("--only", default="", metavar="REGEX", help="take only the paths that match")
    parser.add_argument(
        "--most-fields",
        type=int,
        default=sys.maxsize,
        help="skip files with a class that has more, since a table of constants adds only more of the same",
    )
    parser.add_argument("--keep", type=Path, metavar="DIR", help="leave the filled sources here")
    options = parser.parse_args()
    gc.set_threshold(200_000)  # the trees hold little garbage
    project = open_sources(options.sources)
    listing = subprocess.run(["java", "--list-modules"], capture_output=True, text=True, check=True).stdout
    modules = {line.partition("@")[0] for line in listing.split()}
    paths = [
        path for path in project.java_paths if path.partition("/")[0] in modules and "-info." not in path
    ]
    paths = [path for path in paths if re.search(options.only, path)]
    random.Random(options.seed).shuffle(paths)
    with tempfile.TemporaryDirectory() as scratch:
        tally, errors = check(
            project, paths, options.statements, options.most_fields, options.keep or Path(scratch)
        )
    print(report(tally, errors))
    return 1 if errors or not tally["statements"] else 0


if __name__ == "__main__":
    sys.exit(main())
