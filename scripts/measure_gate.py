"""Measures how much of what people log the gate would have allowed.

Each SOURCE is a git repository, a URL, or a manifest of them. Tests and generated files are left out.
"""

import argparse
import gc
import random
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from lance_cli.edit.editor import Editor
from lance_cli.errors import LanceError
from lance_cli.java import loggers, reader, syntax
from lance_cli.java.chains import CHAIN
from lance_cli.java.declarations import Unit
from lance_cli.java.outline import outline
from lance_cli.java.references import Place
from lance_cli.java.slots import slot_before
from lance_cli.propose.habits import may_log
from lance_cli.settings import Settings
from lance_train import corpus
from lance_train.listing import listed_in

Outcome = tuple[str, str | None, str]  # what was measured, why it was refused, and the code


def calls_outside_methods(unit: Unit, known: set[int]) -> Iterator[str]:
    """Log calls that no outline holds: in initialisers, or as the body of a lambda."""
    for call in syntax.captures("(method_invocation object: (_)) @it", unit.root):
        name = syntax.child(call, "name")
        if call.start_byte in known or not may_log(b"." + (name.text or b"") + b"("):
            continue
        place = Place(call, unit)
        flow, receiver = place.flow(), reader.compact(syntax.child(call, "object"))
        is_statement = place.path[-1].type in ("expression_statement", "lambda_expression")
        root = flow.root if flow else place.path[-1]
        if is_statement and place.owner and loggers.receiver_framework(receiver, place.owner, root):
            yield (
                "the body of a lambda"
                if place.path[-1].type == "lambda_expression"
                else "outside a method, or not read"
            )


def outcomes(unit: Unit, editor: Editor) -> Iterator[Outcome]:
    logs = [(block, call) for method in outline(unit) for block, _, call in method.logs]
    for reason in calls_outside_methods(unit, {call.node.start_byte for _, call in logs}):
        yield "statements", reason, ""
    for block, call in logs:
        line = f"line {unit.code.count(b'%c' % 10, 0, call.node.start_byte) + 1}"
        slot = slot_before(call.node, block)
        yield (
            "statements",
            "no slot"
            if slot is None
            else None
            if editor.can_log(slot, is_forced=True)
            else "no usable logger",
            line,
        )
        if slot is None:
            continue
        values, statement = slot.values(), call.statement
        for value in filter(None, (*statement.values, statement.throwable)):
            if syntax.IDENTIFIER.fullmatch(value) and value not in ("this", "null", "true", "false"):
                kind = "throwables" if value is statement.throwable else "plain variables"
                yield kind, values.refusal(value), f"{line}: {value}"
            elif CHAIN.fullmatch(value) and not value.isdigit():
                yield "chains", values.refusal(value), f"{line}: {value}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", nargs="+", metavar="SOURCE")
    parser.add_argument("--split", help="take only this split of a manifest")
    parser.add_argument("--clones", type=Path, default=Path("clones"), help="where repositories are kept")
    parser.add_argument("--share", type=float, default=1.0, help="of the files, drawn with a fixed seed")
    parser.add_argument("--list", action="store_true", help="print every refusal")
    options = parser.parse_args()
    gc.set_threshold(200_000)  # the trees hold little garbage
    tallies: dict[str, Counter[str | None]] = {}
    for listed in listed_in(options.sources):
        if options.split not in (None, listed.split):
            continue
        project, chance = corpus.open_project(corpus.localise(listed, options.clones)), random.Random(0)
        editor = Editor(project, Settings())
        for path in project.java_paths:
            if chance.random() >= options.share or not corpus.is_handwritten(project, path):
                continue
            try:
                found = (
                    list(outcomes(project.unit(path), editor)) if may_log(project.read(path) or b"") else []
                )
            except LanceError:
                continue
            for kind, reason, code in found:
                tallies.setdefault(kind, Counter())[reason] += 1
                if reason and options.list:
                    print(kind, reason, listed.name, path, code, sep="\t")
    for kind, tally in sorted(tallies.items(), reverse=True):
        print(f"{kind}: {tally[None]:,} of {tally.total():,} allowed ({tally[None] / tally.total():.1%})")
        for reason, count in tally.most_common():
            if reason:
                print(f"  {count / tally.total():6.1%}  {reason}")


if __name__ == "__main__":
    main()
