"""Stored predictions pin the shipped model. After a change that is meant, run this file as a script."""

import json
from pathlib import Path

import pytest
from core_support import suggestions

HERE = Path(__file__).parent
SOURCES = [HERE / "reference/WorkerPool.java", HERE.parents[1] / "examples/InvoiceMailer.java"]
STORED = HERE / "reference/predictions.json"


def predictions():
    return [
        {
            "place": f"{source.name}:{found.insertion.line} {'always' if always else 'default'}",
            "level": found.statement.level,
            "confidence": round(found.confidence, 3),
            "statement": found.insertion.code,
        }
        for source in SOURCES
        for always in (False, True)
        for found in suggestions({source.name: source.read_text()}, always)
    ]


def test_the_shipped_model_predicts_what_is_stored():
    found, stored = predictions(), json.loads(STORED.read_text())
    assert [(one["place"], one["level"]) for one in found] == [(one["place"], one["level"]) for one in stored]
    assert [one["confidence"] for one in found] == pytest.approx(
        [one["confidence"] for one in stored], abs=0.005
    )
    # int8 products round differently from one processor to the next, which can tip a close call.
    changed = [new for new, old in zip(found, stored, strict=True) if new["statement"] != old["statement"]]
    assert len(changed) <= len(stored) // 5, changed


if __name__ == "__main__":
    STORED.write_text(json.dumps(predictions(), indent=1) + "\n")
