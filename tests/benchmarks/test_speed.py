import pytest

import lexchunk
from benchmarks import inputs, speed
from tests.benchmarks.labelled import LEASE, OTHER, SEAM, table_rows, write


@pytest.fixture
def data(tmp_path):
    write(tmp_path / "corpus/a.jsonl.gz", [{"text": text} for text in (LEASE, OTHER, SEAM)])
    return tmp_path


@pytest.mark.parametrize("kind", inputs.WRITTEN)
def test_each_format_holds_the_median_document(data, kind):
    inputs.lay_out(data, kind, "small", data / "small")
    (path,) = (data / "small").iterdir()
    (document,) = lexchunk.chunk_file(path)
    assert SEAM in " ".join(document.text.split())


def test_copies_have_ids_of_their_own(data):
    assert inputs.lay_out(data, "JSONL", "4", data / "four").startswith("12 JSONL")
    assert len({document.doc_id for document in lexchunk.chunk_file(data / "four/0.jsonl.gz")}) == 12


def test_a_command_is_timed_beside_its_peer(data, capsys, monkeypatch):
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")
    speed.main([str(data), "--only", "search", "verify", "--sizes", "large"])
    search, verify = table_rows(capsys.readouterr().out)[2:]
    assert float(search[6]) == pytest.approx(float(search[2]) / float(search[5]), abs=0.02)
    assert (verify[0], verify[4:]) == ("verify", ["", "", ""])


def test_a_format_with_no_files_is_named(data):
    with pytest.raises(SystemExit, match="nothing to time as PDF"):
        inputs.lay_out(data, "PDF", "large", data / "none")
