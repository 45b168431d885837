"""What a build says about its sources: modules, their logging dependencies, and their other files."""

import re
from bisect import bisect_left
from contextlib import suppress
from itertools import accumulate
from xml.etree import ElementTree

from lance_cli.java import frameworks
from lance_cli.java.frameworks import Framework
from lance_cli.patterns import regex
from lance_cli.project import Project

BUILD_FILES = ("pom.xml", "build.gradle", "build.gradle.kts", "build.xml", "BUILD", "BUILD.bazel")

_ARTIFACTS = {
    r"slf4j-api|logback-classic|spring-boot-starter(?:-web|-webflux|-logging|-actuator)?": frameworks.SLF4J,
    r"log4j-(?:api|core)": frameworks.LOG4J2,
    r"jboss-logging": frameworks.JBOSS,
    r"flogger": frameworks.FLOGGER,
    r"commons-logging": frameworks.COMMONS,
    r"log4j|reload4j": frameworks.LOG4J1,
}
_GRADLE_DEPENDENCY = regex(
    r"""(?m)^\s*(?:implementation|api|compile)\b[\s(]*(?:["'][\w.-]+:|libs\.)([\w.-]+)"""
)


def read_text(project: Project, path: str) -> str:
    return (project.read(path) or b"").decode("utf-8-sig", "replace")


def folders_above(path: str) -> list[str]:
    """As prefixes of paths, the nearest first and the root last."""
    return list(accumulate((f"{name}/" for name in path.split("/")[:-1]), initial=""))[::-1]


def parse_xml(project: Project, path: str) -> ElementTree.Element | None:
    with suppress(ElementTree.ParseError, ValueError, LookupError):
        return ElementTree.fromstring(project.read(path) or b"")
    return None


def java_paths_under(project: Project, folder: str) -> list[str]:
    paths = project.java_paths
    return paths[bisect_left(paths, folder) : bisect_left(paths, folder + "\U0010ffff")]


def module_of(project: Project, path: str) -> str:
    """The folder of the nearest build file, or else the one that holds `src`."""
    for folder in folders_above(path):
        is_above_sources = path.startswith(f"{folder}src/")
        # Bazel allows a build file in every package, each with dependencies of its own.
        if is_above_sources or any(project.read(folder + name) is not None for name in BUILD_FILES):
            return folder
    return ""


def module_descriptor(project: Project, path: str) -> str | None:
    """The `module-info.java` that governs a file. Multi-release builds keep it in a folder of its own."""
    module = module_of(project, path)
    folders = [*folders_above(path), *(f"{module}src/main/{name}/" for name in ("java9", "java11", "module"))]
    return next(filter(None, (read_text(project, f"{folder}module-info.java") for folder in folders)), None)


def declared_framework(project: Project, module: str) -> Framework | None:
    """The framework that a module's main code is compiled against."""
    gradle = read_text(project, f"{module}build.gradle") + read_text(project, f"{module}build.gradle.kts")
    own = re.sub(r"(?ms)/\*.*?\*/|^\s*(?:subprojects|constraints)\b.*", "", gradle)
    # A version catalog writes `slf4j.api` for `slf4j-api`.
    artifacts = [name.replace(".", "-") for name in _GRADLE_DEPENDENCY.findall(own)]
    artifacts += _maven_dependencies(project, module)
    for pattern, framework in _ARTIFACTS.items():
        if any(re.fullmatch(pattern, artifact) for artifact in artifacts):
            return framework
    return None


def _maven_dependencies(project: Project, module: str) -> list[str]:
    found, parent = [], None
    for folder in folders_above(f"{module}pom.xml"):
        pom = parse_xml(project, f"{folder}pom.xml")
        if pom is None or (folder != module and pom.findtext("{*}artifactId") != parent):
            continue
        parent = pom.findtext("{*}parent/{*}artifactId")
        for dependency in pom.iterfind("{*}dependencies/{*}dependency"):
            is_whole = dependency.find("{*}exclusions") is None
            if is_whole and dependency.findtext("{*}scope", "compile") in ("compile", "provided"):
                found.append(dependency.findtext("{*}artifactId", ""))
    return found
