"""Small invented files, each with a fault that was reported against another parser. Their labels are model-labelled."""

import json
from pathlib import Path

import pytest

from lexchunk import Config
from lexchunk.chunking import chunk_document
from lexchunk.documents import read_documents

FOLDER = Path(__file__).parent / "cases"
EXPECTED = {case["file"]: case for case in map(json.loads, (FOLDER / "expected.jsonl").read_bytes().splitlines())}


@pytest.mark.parametrize("name", sorted(path.name for path in FOLDER.glob("*-*")))
def test_case(name):
    case, config = EXPECTED[name], Config()
    chunks = [
        chunk for source in read_documents(FOLDER / name, config) for chunk in chunk_document(source, config).chunks
    ]
    texts = [" ".join(chunk.text.split()) for chunk in chunks]
    titles = "\n".join(title for chunk in chunks for title in chunk.section_path)
    assert chunks
    assert [words for words in case["contains"] if words not in "\n".join(texts)] == []
    assert [words for words in case["absent"] if words in "\n".join(texts)] == []
    assert [title for title in case["sections"] if title not in titles] == []
    for words, wanted in case["columns"].items():
        holders = [chunk for chunk, text in zip(chunks, texts, strict=True) if words in text]
        assert wanted in [json.loads(json.dumps({key: getattr(chunk, key) for key in wanted})) for chunk in holders]
