"""Mutates the Java files under FOLDER at random, and takes each mutant through the core.

A case fails if anything but a refusal is raised, or if an edit to a file without syntax errors is refused
by the check that follows it. A case that hangs ends the run with its traceback.
Case N of a seed is the same on every run, so `--first N --cases 1` repeats it.
"""

import argparse
import faulthandler
import random
import re
import sys
import time
import traceback
from collections import Counter
from contextlib import suppress
from functools import partial
from pathlib import Path

from tree_sitter import Node

from lance_cli.edit.editor import Editor
from lance_cli.edit.insertion import Insertion
from lance_cli.edit.splice import splice
from lance_cli.errors import LanceError
from lance_cli.java import syntax
from lance_cli.java.chains import CHAIN
from lance_cli.java.declarations import Unit
from lance_cli.java.outline import Method, outline
from lance_cli.java.slots import slots_of
from lance_cli.project import Project
from lance_cli.propose.habits import Habits
from lance_cli.propose.model import DEFAULT_MODEL, Model
from lance_cli.propose.proposal import Request
from lance_cli.settings import Settings
from lance_cli.statement import Statement
from lance_cli.suggest import Suggester

_HANG_SECONDS = 120
_METHODS, _SLOTS, _VALUES = 6, 3, 12  # tried for each mutant, each method and each slot
_MODEL_EVERY = 8  # cases; the models cost far more than all the rest
_FRAGMENTS = [
    *b"{ } ( ) < > ; , . ... -> :: ? : = @ \" ' \\ /* */ // _ var null this super else case default".split(),
    *(b'"""', b"\r", b"\n", b"\f", b"/* c */", b"// c\n", b"\xff", "\ufeff\u00e9\u6f22".encode(), b"\\u0041"),
    *(b"password", b"log.info();", b'log.warn("{}", e);', b"int[] a[];", b"label:", b"static", b"final"),
]


def _any_node(code: bytes, chance: random.Random) -> Node:
    """A random token, or one of the constructs around it."""
    root = node = syntax.parse(code)
    for _ in range(5):  # comments would take most of the draws
        offset = chance.randrange(len(code) + 1)
        node = root.descendant_for_byte_range(offset, offset + 1) or root
        if not node.is_extra and not node.child_count:
            break
    while node.parent and node.parent != root and chance.random() < 0.6:
        node = node.parent
    return node


def _alike(node: Node, code: bytes, chance: random.Random) -> bytes:
    """Other code of the same kind, which mostly keeps the file well-formed."""
    kind = re.sub(r".*_(statement|expression)$", r"\1", node.type)
    found, pending = [node], [syntax.parse(code)]
    for current in pending:
        pending += current.named_children
        found += [current] if current.type.endswith(kind) else []
    return chance.choice(found).text or b""


def mutated(code: bytes, chance: random.Random) -> bytes:
    for _ in range(chance.randint(1, 4)):
        node = _any_node(code, chance)
        own, draw = node.text or b"", chance.random()
        if draw < 0.45:
            new = _alike(node, code, chance)
        elif draw < 0.7:
            new = chance.choice([b"", own * 2, b"(%s)" % own, b"{%s}" % own, b" ".join(own.split())])
        elif draw < 0.97:
            new = chance.choice(_FRAGMENTS) + chance.choice([b"", b" " + own])
        else:
            return code[: node.end_byte]
        code = code[: node.start_byte] + new + code[node.end_byte :]
    return code


def _filled(method: Method, editor: Editor, chance: random.Random) -> list[Insertion]:
    slots = slots_of(method, every_statement=True)
    written = CHAIN.findall(syntax.text(method.node))
    found = []
    for slot in chance.sample(slots, min(len(slots), _SLOTS)):
        values = slot.values()
        tried = [*values.local_names(), *chance.choices(written, k=_VALUES)]
        printed = tuple(filter(values.allows, tried))[:2]
        thrown = next(filter(values.allows_throwable, tried), None)
        statement = Statement("warn", ("Step ", *[", "] * len(printed)), printed, thrown)
        found.append(editor.insertion(slot, statement))
    return list(filter(None, found))


def _apply(unit: Unit, insertions: list[Insertion], tally: Counter[str]) -> None:
    tolerated = [LanceError] if unit.root.has_error else []
    with suppress(*tolerated):
        splice(unit, insertions)
        tally["statements inserted"] += len(insertions)


def run_case(project: Project, path: str, model: Model | None, chance: random.Random) -> Counter[str]:
    try:
        unit = project.unit(path)
    except LanceError:
        return Counter(refused=1)
    tally = Counter({"with syntax errors" if unit.root.has_error else "well-formed": 1})
    methods = chance.sample(outline(unit), min(len(outline(unit)), _METHODS))
    editor = Editor(project, Settings())
    _apply(unit, [insertion for method in methods for insertion in _filled(method, editor, chance)], tally)
    if model:
        requests = [Request(method, always=not rank) for rank, method in enumerate(methods)]
        suggester = Suggester(project, Settings(), model, Habits(project, [path]))
        _apply(unit, [suggestion.insertion for suggestion in suggester.suggest(requests)], tally)
    return tally


def _read(files: dict[str, Path], path: str) -> bytes | None:
    return files[path].read_bytes() if path in files else None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--seconds", type=float, default=600, help="of processor time, after which to stop")
    parser.add_argument("--cases", type=int, default=sys.maxsize, help="stop after this many")
    parser.add_argument("--first", type=int, default=0, help="the number of the first case")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="save the mutants that fail here")
    options = parser.parse_args()
    files = sorted(options.folder.rglob("*.java"))
    if not files:
        parser.error(f"no Java files under {options.folder}")
    model, total = Model(DEFAULT_MODEL), Counter(cases=0, failures=0)
    while total["cases"] < options.cases and time.process_time() < options.seconds:
        case = options.first + total["cases"]
        chance = random.Random(f"{options.seed} {case}")
        file = chance.choice(files)
        mutant = mutated(file.read_bytes(), chance)
        siblings = {sibling.name: sibling for sibling in file.parent.glob("*.java")}
        project = Project(siblings, partial(_read, siblings)).replacing({file.name: mutant})
        faulthandler.dump_traceback_later(_HANG_SECONDS, exit=True)
        try:
            total.update(run_case(project, file.name, None if case % _MODEL_EVERY else model, chance))
        except Exception:
            total["failures"] += 1
            print(f"case {case}, from {file}:\n{traceback.format_exc(limit=-4)}")
            if options.keep:
                options.keep.mkdir(parents=True, exist_ok=True)
                (options.keep / f"{case}-{file.name}").write_bytes(mutant)
        total["cases"] += 1
    faulthandler.cancel_dump_traceback_later()
    print(", ".join(f"{name}: {count:,}" for name, count in total.items()))
    return 1 if total["failures"] else 0


if __name__ == "__main__":
    sys.exit(main())
