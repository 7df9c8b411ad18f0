import pytest

from benchmarks import structure
from tests.benchmarks.labelled import LEASE, OTHER, SEAM, table_rows, write_set


def test_right_and_wrong_are_counted_by_kind_and_by_set(tmp_path, capsys):
    probes = [("pinpoint", SEAM, ["1"]), ("pinpoint", OTHER, ["7"]), ("pinpoint", OTHER, ["2", "a"])]
    write_set(tmp_path, "lease.txt", LEASE.encode(), [*probes, ("case_name", None, None)])
    structure.main([str(tmp_path)])
    rows = table_rows(capsys.readouterr().out)
    assert ["pinpoint", "3", "0.3333", "0.3333"] in rows
    assert ["fields", "1", "1.0000", "0.0000"] in rows
    assert ["cases", "4", "0.5000", "0.2500"] in rows


def test_an_unreadable_file_is_named_and_passes_no_probe(tmp_path, capsys):
    write_set(tmp_path, "torn.pdf", b"%PDF-1.4 and no more", [("absent", SEAM, None)])
    structure.main([str(tmp_path)])
    printed = capsys.readouterr()
    assert "torn.pdf" in printed.err
    assert ["absent", "1", "0.0000", "0.0000"] in table_rows(printed.out)


@pytest.mark.parametrize(
    ("kind", "arguments", "message"),
    [
        ("colour", [], "unknown kind 'colour'"),
        ("whole", ["nowhere"], "nowhere holds no probes"),
    ],
)
def test_a_mistake_is_named(tmp_path, capsys, kind, arguments, message):
    write_set(tmp_path, "lease.txt", LEASE.encode(), [(kind, SEAM, None)])
    with pytest.raises(SystemExit) as stop:
        structure.main([str(tmp_path), *arguments])
    assert message in f"{stop.value} {capsys.readouterr().err}"


def test_documents_that_the_shipped_weights_learned_are_refused(tmp_path, capsys):
    write_set(tmp_path, "lease.txt", LEASE.encode(), [("whole", SEAM, None)], fold=0)
    with pytest.raises(SystemExit, match="2"):
        structure.main([str(tmp_path)])
    assert "benchmarks.unseen" in capsys.readouterr().err
