"""Invented documents of each family, with the chunks that they give, so that a change in layout shows as a diff.

After a change that is meant, run with LEXCHUNK_UPDATE_GOLDEN=1 and read the diff before committing it.
"""

import os
from pathlib import Path

import pytest

from lexchunk import chunk_text

FOLDER = Path(__file__).parent / "golden"
DOCUMENT_FIELDS = ("doc_type", "title", "parties", "court", "docket_number", "case_name", "date_filed")
CHUNK_FIELDS = ("pinpoint", "section_path", "opinion_part", "speaker", "defined_term", "context")


def fields(row, names):
    values = {name: getattr(row, name) for name in names}
    return [f"{name}: {' › '.join(v) if isinstance(v, tuple) else v}" for name, v in values.items() if v]


def described(document):
    lines = [*fields(document, DOCUMENT_FIELDS), ""]
    for section in document.sections:
        lines.append(
            "  " * section.depth + f"{section.label or '-'} | {section.title or '-'} | {list(section.designation)}"
        )
    for chunk in document.chunks:
        lines += ["", *fields(chunk, CHUNK_FIELDS), chunk.text]
    return "\n".join([*lines, "", *(f"removed {row.reason}: {row.text}" for row in document.removed), ""])


@pytest.mark.parametrize("name", sorted(path.relative_to(FOLDER).as_posix() for path in FOLDER.glob("*/*.txt")))
def test_golden(name):
    found = described(chunk_text((FOLDER / name).read_text(encoding="utf-8")))
    golden = (FOLDER / name).with_suffix(".golden")
    if os.environ.get("LEXCHUNK_UPDATE_GOLDEN"):
        golden.write_text(found, encoding="utf-8")
    assert found == golden.read_text(encoding="utf-8")
