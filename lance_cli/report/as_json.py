"""One array, for scripts."""

import json

from lance_cli.report.findings import Findings


def render(found: list[Findings], explain: bool) -> str:
    records = []
    for findings in found:
        for suggestion in findings.suggestions:
            statement, insertion = suggestion.statement, suggestion.insertion
            record = {
                "path": findings.target.shown,
                "line": insertion.line,
                "method": suggestion.method,
                "level": statement.level,
                "template": statement.template,
                "values": statement.values,
                "throwable": statement.throwable,
                "confidence": round(float(suggestion.confidence), 4),
                "statement": insertion.code,
                "edits": [{"offset": edit.offset, "text": edit.text} for edit in insertion.edits],
            }
            if explain:
                shown = findings.target.snapshot.shown
                record["reason"] = suggestion.reason
                record["follows"] = [
                    {"path": shown(site.path), "line": site.line, "template": site.statement.template}
                    for site in suggestion.follows
                ]
            records.append(record)
    return json.dumps(records, indent=2) + "\n"
