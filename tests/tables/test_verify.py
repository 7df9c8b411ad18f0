import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from lexchunk.rules import ChunkRow, SectionRow, broken_rules
from lexchunk.tables.verify import verify_output
from tests.pipelines.support import run

TEXT = "One. Two. Three."
TOP, FIRST, SECOND = SectionRow(0, 16, "top", None, 0), SectionRow(0, 4, "a", "top", 1), SectionRow(5, 9, "b", "top", 1)


def faults(sections, section_id="a", role="body"):
    chunks = [ChunkRow("1", "One.", 0, 4, [(0, 4)], section_id, role), ChunkRow("2", TEXT[5:], 5, 16, [(5, 16)], "top")]
    return " ".join(broken_rules(TEXT, chunks, [], sections))


def test_a_sound_outline_passes_and_a_note_may_lie_outside_its_section():
    assert faults([TOP, FIRST, SECOND]) == faults([TOP, FIRST, SECOND], "b", "footnote") == ""


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        ({"section_id": "a"}, "occurs twice"),
        ({"section_id": None}, "is missing"),
        ({"parent_id": "other"}, "parent of section b is not in"),
        ({"parent_id": "b"}, "has depth 1, not 2"),
        ({"end_char": 17}, "reaches outside"),
        ({"end_char": 5}, "is empty"),
        ({"start_char": 3}, "section a overlaps section b"),
    ],
)
def test_each_fault_of_a_section_is_seen(change, fault):
    assert fault in faults([TOP, FIRST, SECOND._replace(**change)])


@pytest.mark.parametrize(
    ("named", "fault"), [("b", "innermost"), ("top", "innermost"), (None, "innermost"), ("z", "not in")]
)
def test_a_chunk_must_name_its_innermost_section(named, fault):
    assert fault in faults([TOP, FIRST, SECOND], named)


def test_the_command_checks_the_stored_sections_and_says_where_its_checks_start(tmp_path):
    (tmp_path / "a.md").write_text("# Costs\n\nThe buyer pays them.\n\n## Fees\n\nThe seller pays them.\n")
    run(tmp_path / "a.md", tmp_path / "out")
    assert "start from the extracted text" in str(verify_output(tmp_path / "out"))
    (path,) = (tmp_path / "out/sections").iterdir()
    table = pq.read_table(path)
    pq.write_table(table.set_column(3, "depth", pa.array([0, 2])), path)
    assert "has depth 2, not 1" in str(verify_output(tmp_path / "out"))
