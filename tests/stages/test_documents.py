"""Small invented documents, each with what its chunks must and must not hold. The cases are model-labelled."""

import json
from dataclasses import asdict
from pathlib import Path

import pytest

from lexchunk import chunk_text

CASES = [json.loads(line) for line in Path(__file__).with_name("documents.jsonl").read_text("utf-8").splitlines()]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_document(case):
    chunks = chunk_text(case["text"]).chunks
    texts = [chunk.text for chunk in chunks]
    for part in case["contains"]:
        assert any(part in text for text in texts), texts
    for part in case["absent"]:
        assert not any(part in text for text in texts), texts
    assert set(case.get("sections", ())) <= {title for chunk in chunks for title in chunk.section_path}
    assert len(chunks) == case.get("chunks", len(chunks))
    for part, wanted in case.get("columns", {}).items():
        row = asdict(next(chunk for chunk in chunks if part in chunk.text))
        row["issues"] = list(row["issues"])
        assert {column: row[column] for column in wanted} == wanted
