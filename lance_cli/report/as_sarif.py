"""SARIF 2.1.0, for code scanning."""

import json
import os
import re
from urllib.parse import quote

from lance_cli.report.findings import Advice, Findings
from lance_cli.report.version import version

_RULE = {
    "id": "missing-log",
    "name": "MissingLogStatement",
    "shortDescription": {"text": "A log statement seems to be missing"},
    "fullDescription": {"text": "Authors usually log in blocks like this one, and this one has no log."},
    "help": {"text": "Add the statement, or put `// lance: ignore` in the block."},
    "defaultConfiguration": {"level": "note"},
}


def render(found: list[Findings], explain: bool) -> str:
    run = {
        "tool": {"driver": {"name": "lance", "version": version(), "rules": [_RULE]}},
        "results": [_result(findings, one, explain) for findings in found for one in findings.suggestions],
    }
    log = {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}
    return json.dumps(log, indent=2) + "\n"


def _result(findings: Findings, suggestion: Advice, explain: bool) -> dict[str, object]:
    insertion = suggestion.insertion
    artifact = {"uri": quote(os.fsencode(findings.target.published))}
    # GitHub ignores `fixes`, so the message holds the statement too.
    lines = [f"Add a log statement: {insertion.code}", *(findings.explanation(suggestion) if explain else ())]
    replacements = [
        {
            "deletedRegion": {"byteOffset": edit.offset, "byteLength": 0},
            "insertedContent": {"text": edit.text},
        }
        for edit in insertion.edits
    ]
    return {
        "ruleId": _RULE["id"],
        "level": "note",
        "message": {"text": _without_links("\n".join(lines))},
        "locations": [
            {"physicalLocation": {"artifactLocation": artifact, "region": {"startLine": insertion.line}}}
        ],
        "fixes": [{"artifactChanges": [{"artifactLocation": artifact, "replacements": replacements}]}],
        "properties": {"confidence": round(float(suggestion.confidence), 4)},
    }


def _without_links(text: str) -> str:
    """SARIF reads `[text](target)` as a link even in plain text."""
    return re.sub(r"\[([^][]*)\](?=\()", r"\\[\1\\]", text)
