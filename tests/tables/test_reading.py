import pyarrow.parquet as pq
import pytest

from lexchunk import LexchunkError, read_table
from lexchunk.storage import open_storage
from lexchunk.tables.manifest import read_manifest
from lexchunk.tables.schemas import SCHEMAS
from tests.pipelines.support import jsonl, records, run


@pytest.fixture
def output(tmp_path):
    (tmp_path / "a.jsonl").write_bytes(jsonl(records("a", 20)))
    run(tmp_path / "a.jsonl", tmp_path / "out", unit_mb=0.004)
    return tmp_path / "out"


def test_every_file_has_every_column_and_an_empty_table_one_file(output):
    for name, schema in SCHEMAS.items():
        assert all(pq.read_schema(file).equals(schema) for file in (output / name).iterdir())
    assert [pq.read_metadata(file).num_rows for file in (output / "errors").iterdir()] == [0]


def test_a_group_holds_whole_documents(output):
    groups = read_manifest(open_storage(output)).groups
    assert len(groups) > 1
    for group in groups:
        ids = [
            set(pq.read_table(output / group.files[name])["doc_id"].to_pylist())
            for name in ("chunks", "documents", "removed")
        ]
        assert ids[0] == ids[1] == ids[2]


def test_a_column_that_an_earlier_release_lacked_is_null(output):
    for path in (output / "chunks").iterdir():
        pq.write_table(pq.read_table(path).drop_columns("role"), path)
    assert set(read_table(output, "chunks", columns=["role", "text"])["role"].to_pylist()) == {None}


def test_errors_say_what_is_wrong(output, tmp_path):
    with pytest.raises(LexchunkError, match="no manifest"):
        read_table(tmp_path / "nowhere", "chunks")
    with pytest.raises(ValueError, match="choose from chunks"):
        read_table(output, "chunk")
    next((output / "chunks").iterdir()).write_bytes(b"PAR1")
    with pytest.raises(LexchunkError, match=r"part-.*is damaged"):
        read_table(output, "chunks")
    next((output / "documents").iterdir()).unlink()
    with pytest.raises(LexchunkError, match="is gone"):
        read_table(output, "documents")
