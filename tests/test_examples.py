"""The example documents, through the whole job, and what `verify` makes of a damaged copy."""

import shutil
import subprocess
import sys

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from lexchunk import chunk_file, read_table
from lexchunk.tables.verify import verify_output


@pytest.fixture(scope="module")
def output(examples, tmp_path_factory):
    folder = tmp_path_factory.mktemp("examples") / "out"
    subprocess.run(
        [sys.executable, "-m", "lexchunk", "run", examples, "--output", folder, "--workers", "1"], check=True
    )
    return folder


def test_the_job_and_the_library_give_the_same_chunks(examples, output):
    rows = read_table(output, "chunks").to_pylist()
    for file in examples.iterdir():
        chunks = next(chunk_file(file)).chunks
        assert [row["chunk_id"] for row in rows if row["doc_id"] == file.name] == [chunk.chunk_id for chunk in chunks]
    assert verify_output(output).ok


def test_the_opinions_sentence_is_rejoined_over_its_footnote(output):
    (row,) = [row for row in read_table(output, "chunks").to_pylist() if "own engineer" in row["text"]]
    assert "had warned that it would not last the season." in row["text"]
    assert (row["page_start"], row["page_end"], row["section_path"]) == (1, 2, ["I. BACKGROUND"])


def with_text(table, change):
    return table.set_column(
        table.schema.get_field_index("text"), "text", pa.array(map(change, table["text"].to_pylist()))
    )


@pytest.mark.parametrize(
    ("name", "damage", "fault"),
    [
        ("chunks", lambda table: table.slice(1), "lost"),
        ("removed", lambda table: table.slice(1), "lost"),
        ("chunks", lambda table: with_text(table, lambda text: text.replace("not ", "")), "invented"),
        ("documents", lambda table: with_text(table, lambda text: " " + text), "offsets"),
        ("chunks", lambda table: pa.concat_tables([table, table.slice(0, 1)]), "unique"),
        ("documents", lambda table: table.slice(1), "not in `documents`"),
    ],
)
def test_verify_finds_damage(output, tmp_path, name, damage, fault):
    copy = shutil.copytree(output, tmp_path / "copy")
    file = max((copy / name).glob("*.parquet"), key=lambda path: path.stat().st_size)
    pq.write_table(damage(pq.read_table(file)), file)
    verdict = verify_output(copy)
    assert not verdict.ok
    assert fault in str(verdict)


@pytest.mark.parametrize(
    ("words", "doc_type", "pinpoint"),
    [
        ("A limit is void", "statute", "§ 1202(b)(2)"),
        ("The compressor failed on October 30. Defendant", "filing", "¶ 5"),
        ("What did he say?", "transcript", "39:10–40:5"),
    ],
)
def test_the_pinpoints_that_the_readme_shows(output, words, doc_type, pinpoint):
    rows = [row for row in read_table(output, "chunks").to_pylist() if words in row["text"]]
    assert [(row["doc_type"], row["pinpoint"]) for row in rows] == [(doc_type, pinpoint)]
