"""The rules that a project's Checkstyle configuration, formatter and EditorConfig set."""

import posixpath
import re
from fnmatch import fnmatch
from typing import NamedTuple

from lance_cli.edit import build
from lance_cli.patterns import regex
from lance_cli.project import Project

_USUAL_PLACES = tuple(
    f"{folder}checkstyle.xml"
    for folder in ("", "config/checkstyle/", "checkstyle/", "config/", "src/checkstyle/", "style/", "etc/")
)
_MENTIONED = regex(
    r"""(?:<(?:checkstyle\.config\.location|configLocation)>|configFile\b.*?["'])([^<"']+\.xml)"""
)
# The parts of Checkstyle's two built-in configurations that bear on an insertion.
_BUILT_IN: dict[str, dict[str, dict[str, str]]] = {
    "sun_checks.xml": {
        "LineLength": {},
        "ConstantName": {},
        "JavadocVariable": {},
        "OperatorWrap": {},
        "MethodLength": {},
    },
    "google_checks.xml": {
        "LineLength": {"max": "100"},
        "OperatorWrap": {},
        "VariableDeclarationUsageDistance": {},
        "CustomImportOrder": {"customImportOrderRules": "STATIC###THIRD_PARTY_PACKAGE"},
    },
}


class Rules(NamedTuple):
    checks: dict[str, dict[str, str]]  # Checkstyle's, with their properties
    line_length: int | None

    def text(self, check: str, name: str, default: str) -> str | None:
        """A property's value. None where the check is off."""
        return self.checks[check].get(name, default) if check in self.checks else None

    def number(self, check: str, name: str, default: int) -> int | None:
        value = self.text(check, name, "")
        return None if value is None else int(value) if value.isdecimal() else default

    def allows_name(self, check: str, name: str, default: str) -> bool:
        try:
            return bool(re.search(self.text(check, "format", default) or "", name))
        except re.error:  # Java's syntax goes beyond Python's
            return True


def rules_for(project: Project, module: str) -> Rules:
    folders = build.folders_above(f"{module}pom.xml")
    scripts = "\n".join(
        build.read_text(project, folder + name) for folder in folders for name in build.BUILD_FILES[:3]
    )
    checks = _checkstyle(project, folders, scripts)
    lengths = (
        Rules(checks, None).number("LineLength", "max", 80),
        _editorconfig_length(project, folders),
        100 if re.search("googleJavaFormat|fmt-maven-plugin", scripts) else None,
        120 if re.search("palantirJavaFormat|spring-javaformat", scripts) else None,
    )
    return Rules(checks, next(filter(None, lengths), None))


def _checkstyle(project: Project, folders: list[str], scripts: str) -> dict[str, dict[str, str]]:
    mentioned = [re.sub(r"^.*(?:\}|\$\w+)/", "", place.strip()) for place in _MENTIONED.findall(scripts)]
    for place in (*mentioned, *_USUAL_PLACES):
        for path in (posixpath.normpath(folder + place) for folder in folders):
            root = None if path.startswith(("/", "..")) else build.parse_xml(project, path)
            if root is not None and root.tag == "module":
                return {
                    module.get("name", "").rpartition(".")[2].removesuffix("Check"): {
                        entry.get("name", ""): entry.get("default") or entry.get("value", "")
                        for entry in module.iterfind("property")
                    }
                    for module in root.iter("module")
                }
        if place in _BUILT_IN:
            return _BUILT_IN[place]
    return {}


def _editorconfig_length(project: Project, folders: list[str]) -> int | None:
    for folder in folders:
        sections = re.findall(
            r"(?ms)^\[([^\n]*)\]\s*$(.*?)(?=^\[|\Z)", build.read_text(project, f"{folder}.editorconfig")
        )
        for glob, body in reversed(sections):
            applies = fnmatch("A.java", glob) or re.search(r"[{,.]java[,}]", glob)
            if applies and (found := re.search(r"(?m)^\s*max_line_length\s*=\s*(\d+)", body)):
                return int(found[1])
    return None
