"""Small projects in memory, taken through the core with the shipped model."""

from lance_cli.edit.splice import splice
from lance_cli.java.outline import outline
from lance_cli.java.slots import slot_before
from lance_cli.project import Project
from lance_cli.settings import Settings
from lance_cli.suggest import Request, Suggester

PATH = "src/shop/Store.java"


def java_class(members, name="Store"):
    return (
        "package shop;\n\nimport java.io.IOException;\nimport java.nio.file.*;\n"
        "import org.slf4j.Logger;\nimport org.slf4j.LoggerFactory;\n\n"
        f"class {name} {{\n    private static final Logger log = LoggerFactory.getLogger({name}.class);\n\n"
        f"{members}\n}}\n"
    )


def project_of(files):
    files = {PATH: files} if isinstance(files, str) else files
    contents = {path: text.encode() for path, text in files.items()}
    return Project(contents, contents.get)


def methods_of(members):
    return outline(project_of(java_class(members)).unit(PATH))


def slot_of_log(member):
    """The slot of the member's only log call, and what that call says."""
    ((block, _, call),) = methods_of(member)[0].logs
    block.logs.clear()
    return slot_before(call.node, block), call.statement


def suggestions(files, always=False, **settings):
    project = project_of(files)
    methods = [method for path in project.java_paths for method in outline(project.unit(path))]
    return Suggester(project, Settings(**settings)).suggest([Request(method, always) for method in methods])


def written(files, found):
    """The files with the suggestions put in."""
    result = dict(files)
    for unit in {suggestion.slot.method.unit for suggestion in found}:
        own = [suggestion.insertion for suggestion in found if suggestion.slot.method.unit is unit]
        result[unit.path] = splice(unit, own).decode()
    return result
