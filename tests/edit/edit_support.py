"""Sources in which `§` marks slots, and ways to edit and run them."""

import subprocess
from pathlib import Path

from lance_cli.edit.editor import Editor
from lance_cli.edit.splice import splice
from lance_cli.java.outline import outline
from lance_cli.java.slots import slots_of, statements_of
from lance_cli.project import Project
from lance_cli.settings import Settings
from lance_cli.statement import Statement

MARK = "§"
JARS = Path("/usr/share/java")
JVM_FLAGS = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"]
HELLO = Statement("info", ("Hello",))
SLF4J = "import org.slf4j.Logger;\nimport org.slf4j.LoggerFactory;\n"


class Marked:
    """A project whose first file is the one to edit."""

    def __init__(self, files, encoding="utf-8", **settings):
        files = {"A.java": files} if isinstance(files, str) else files
        self.path, source = next(iter(files.items()))
        self.contents = {path: text.replace(MARK, "").encode(encoding) for path, text in files.items()}
        self.project = Project(self.contents, self.contents.get, logger_type=settings.get("framework"))
        self.editor = Editor(self.project, Settings(**settings))
        self.unit = self.project.unit(self.path)
        self.all_slots = [slot for method in outline(self.unit) for slot in slots_of(method, True)]
        pieces = source.split(MARK)
        self.slots = [self._slot_at(len("".join(pieces[:end]).encode())) for end in range(1, len(pieces))]

    def _slot_at(self, offset):
        def holds(block):
            start, end = block.node.byte_range
            return start < offset < end if block.node.type == "block" else start <= offset <= end

        blocks = [block for method in outline(self.unit) for block in method.blocks if holds(block)]
        block = max(blocks, key=lambda block: block.node.start_byte)
        index = sum(statement.end_byte <= offset for statement in statements_of(block))
        return next(slot for slot in self.all_slots if slot.block is block and slot.index == index)

    def code(self, statement=HELLO):
        insertion = self.editor.insertion(self.slots[0], statement)
        return insertion and insertion.code

    def edited(self, statement=HELLO, before_line=None, slots=None):
        insertions = [self.editor.insertion(slot, statement, before_line) for slot in slots or self.slots]
        return splice(self.unit, insertions)


def statements_in(raw, contents=None, path="A.java", logger_type=None):
    contents = (contents or {}) | {path: raw}
    unit = Project(contents, contents.get, logger_type=logger_type).unit(path)
    return [call.statement for method in outline(unit) for _, _, call in method.logs]


def run(command, folder):
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout + done.stderr


def compile_and_run(folder, sources, jars, *flags):
    for name, raw in sources.items():
        (folder / name).write_bytes(raw)
    path = ":".join([".", *(str(JARS / f"{jar}.jar") for jar in jars)])
    run(["javac", *(f"-J{flag}" for flag in JVM_FLAGS), "-proc:none", "-cp", path, *sources], folder)
    return run(["java", *JVM_FLAGS, "-Duser.language=en", *flags, "-cp", path, "Main"], folder)
