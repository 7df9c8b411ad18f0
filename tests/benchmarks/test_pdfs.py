import pytest

from benchmarks import pdfs, speed
from benchmarks.pdf_peers import PDF_PEERS
from tests.benchmarks.labelled import OTHER, SEAM, table_rows, write, write_set
from tests.readers.pdf.building import block, pdf

ONE_PAGE, TWO_PAGES = pdf(block(SEAM, y=500)), pdf(block(SEAM, y=500), block(OTHER, y=500))


@pytest.fixture
def data(tmp_path):
    probes = [("whole", SEAM, None), ("body", OTHER, None), ("absent", "Page 1", None), ("heading", SEAM, "Rent")]
    write_set(tmp_path / "filings", "short.pdf", ONE_PAGE, probes)
    probe = {"set": "pdf", "doc": "long.pdf", "kind": "furniture", "text": OTHER}
    write(tmp_path / "pages/probes.jsonl.gz", [probe, probe | {"doc": "a text, not a PDF"}])
    (tmp_path / "pages/pdf").mkdir()
    (tmp_path / "pages/pdf/long.pdf").write_bytes(TWO_PAGES)
    return tmp_path


def test_only_probes_of_the_text_are_scored(data, capsys):
    pdfs.main([str(data), "--peers"])
    printed = capsys.readouterr().out
    assert "2 PDFs, 3 pages" in printed
    assert table_rows(printed)[2:-1] == [
        ["filings: absent", "1", "1.000"],
        ["filings: body", "1", "0.000"],
        ["filings: whole", "1", "1.000"],
        ["pages: furniture", "1", "0.000"],
    ]


def test_longer_pdfs_can_be_left_out(data, capsys):
    pdfs.main([str(data), "--peers", "--most-pages", "1"])
    assert "furniture" not in capsys.readouterr().out
    with pytest.raises(SystemExit, match="2"):
        pdfs.main([str(data), "--peers", "--most-pages", "0"])


def test_a_parser_that_fails_passes_no_probe(data, capsys):
    passes, _ = pdfs.score(lambda path: 1 / 0, pdfs.labelled_pdfs(data))
    assert list(passes.values()) == [[False]] * 4
    assert "long.pdf" in capsys.readouterr().err


@pytest.mark.parametrize("name", PDF_PEERS)
def test_a_peer_reads_every_page(data, name):
    pytest.importorskip(PDF_PEERS[name].package)
    text = " ".join(PDF_PEERS[name].parser()(data / "pages/pdf/long.pdf").split())
    assert "The tenant paid the rent" in text
    assert "A jury heard the evidence" in text


def test_the_job_is_timed_as_a_multiple_of_pdfium(data, capsys):
    (data / "torn.PDF").write_bytes(b"%PDF-1.4 and no more")
    speed.main([str(data), "--pdfs"])
    printed = capsys.readouterr().out
    assert "3 PDFs, 3 pages" in printed
    bare, job = table_rows(printed)[2:]
    assert float(job[2]) > float(bare[2]) == 1
