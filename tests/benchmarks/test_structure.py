import pytest

from benchmarks import structure
from lexchunk import families
from tests.benchmarks.labelled import OTHER, SEAM, table_rows, write_set

LEASE = f"""LEASE AGREEMENT

This Agreement is made by and between Ames and Bolt. Now, therefore, the parties agree as follows:

1. Rent. {SEAM}

2. Disputes. {OTHER}

3. Notices. Each notice must be in writing, and must be sent to the address that the other party last gave.
"""


def test_right_and_wrong_are_counted_by_kind_and_by_set(tmp_path, capsys):
    probes = [("pinpoint", SEAM, ["1"]), ("pinpoint", OTHER, ["7"]), ("pinpoint", OTHER, ["2", "a"])]
    write_set(tmp_path, "lease.txt", LEASE.encode(), [*probes, ("case_name", None, None)])
    structure.main([str(tmp_path)])
    rows = table_rows(capsys.readouterr().out)
    assert ["pinpoint", "3", "0.3333", "0.3333"] in rows
    assert ["fields", "1", "1.0000", "0.0000"] in rows
    assert ["cases", "4", "0.5000", "0.2500"] in rows


def test_a_family_is_switched_off_though_its_doc_type_is_declared(tmp_path, capsys, monkeypatch):
    write_set(tmp_path, "lease.txt", LEASE.encode(), [("pinpoint", SEAM, ["1"])])
    read, chunk, every_family = structure.read_documents, structure.chunk_document, families.FAMILIES
    reads, chunked = [], []

    def declaring(*arguments):
        reads.append(arguments)
        return [structure.replace(source, doc_type="contract") for source in read(*arguments)]

    monkeypatch.setattr(structure, "read_documents", declaring)
    monkeypatch.setattr(structure, "chunk_document", lambda *given: chunked.append(chunk(*given)) or chunked[-1])
    structure.main([str(tmp_path), "--without-families"])
    assert [document.doc_type for document in chunked] == ["contract", None]
    assert len(reads) == 1
    assert every_family == families.FAMILIES
    assert ["contract (1)", "pinpoint", "1", *["1.0000", "0.0000"] * 2] in table_rows(capsys.readouterr().out)


def test_an_unreadable_file_is_named_and_passes_no_probe(tmp_path, capsys):
    write_set(tmp_path, "torn.pdf", b"%PDF-1.4 and no more", [("absent", SEAM, None)])
    structure.main([str(tmp_path), "--without-families"])
    printed = capsys.readouterr()
    assert "torn.pdf" in printed.err
    assert ["absent", "1", "0.0000", "0.0000"] in table_rows(printed.out)


@pytest.mark.parametrize(
    ("kind", "arguments", "message"),
    [
        ("colour", [], "unknown kind 'colour'"),
        ("whole", ["--sets", "deeds"], "no probe is in deeds"),
        ("whole", ["nowhere"], "nowhere holds no probes"),
    ],
)
def test_a_mistake_is_named(tmp_path, capsys, kind, arguments, message):
    write_set(tmp_path, "lease.txt", LEASE.encode(), [(kind, SEAM, None)])
    with pytest.raises(SystemExit) as stop:
        structure.main([str(tmp_path), *arguments])
    assert message in f"{stop.value} {capsys.readouterr().err}"
