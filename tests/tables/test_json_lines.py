import json
from datetime import date

import pyarrow as pa
import pytest

from lexchunk.tables import json_lines
from lexchunk.tables.changes import SCHEMA

BOX = {"page": 2, "left": 0.1, "top": 1e-7, "right": 1.0, "bottom": 1 / 3}
LINK = {"kind": "term", "start_char": 0, "end_char": 4, "target": None}
ROWS = [
    {"change": "removed", "chunk_id": "a"},
    {"text": 'The “Buyer” \\ "Seller"\n\t\x1b\u2028𝔄', "boxes": [BOX, BOX], "is_buffered": False, "issues": []},
    {"text": "", "run": -1, "date_filed": date(1891, 5, 4), "links": [LINK], "section_path": ["§ 1", None, "null"]},
]


@pytest.mark.parametrize("slice_bytes", [1, 3000, 1 << 21])
def test_each_line_is_what_json_dumps_gives(monkeypatch, slice_bytes):
    monkeypatch.setattr(json_lines, "_SLICE_BYTES", slice_bytes)
    batch = pa.RecordBatch.from_pylist(ROWS * 9, SCHEMA).slice(2)
    expected = "".join(json.dumps(row, default=str) + "\n" for row in batch.to_pylist())
    assert "".join(json_lines.json_lines(batch)) == expected
