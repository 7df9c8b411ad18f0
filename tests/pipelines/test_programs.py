"""Turning OCR on or off, or installing LibreOffice, redoes only the documents concerned."""

import shutil
from dataclasses import replace

import pytest

from lexchunk.model.rows import Failure
from lexchunk.pipelines.cli import main
from lexchunk.pipelines.driver import survey
from lexchunk.pipelines.work import units
from lexchunk.readers.tesseract import ocr_version
from tests.pipelines.support import InProcess, doc_ids, jsonl, reasons, records, run, tables, text_on, zipped


@pytest.fixture
def scans(src, monkeypatch):
    """Text files stand in for PDFs: `scan` is wholly scanned, and `mixed` has one scanned page."""
    real = units.parse_safely

    def parse(raw, config):
        document = real(raw, config)
        if "scan" in raw.name and not config.ocr:
            return Failure(raw.source, raw.locator, raw.name, "needs_ocr", "the PDF has no text")
        if "scan" in raw.name or ("mixed" in raw.name and config.ocr):
            return replace(document, text=f"{document.text}\n{text_on('the scan')}", ocr_pages=(2,))
        return replace(document, scanned_pages=int("mixed" in raw.name))

    monkeypatch.setattr(units, "parse_safely", parse)
    monkeypatch.setattr(survey, "ocr_version", lambda: "tesseract 5")
    files = {f"{name}.txt": text_on(name) for name in ("plain", "mixed", "scan")}
    for name, text in files.items():
        (src / name).write_text(text)
    (src / "a.zip").write_bytes(zipped(files))
    (src / "b.jsonl").write_bytes(jsonl(records("b", 20)))


def test_turning_ocr_on_or_off_redoes_only_what_needs_it(scans, src, out, tmp_path, monkeypatch):
    run(src, out)
    without, runner = tables(out), InProcess()
    report = run(src, out, ocr=True, runner=runner)
    assert (report["processed_documents"], report["errors"], report["warnings"]) == (4, 0, {})
    assert [piece.name for unit in runner.units for piece in unit.pieces()] == ["a.zip", "mixed.txt", "scan.txt"]
    run(src, tmp_path / "fresh", ocr=True)
    assert tables(out) == tables(tmp_path / "fresh")
    assert run(src, out, ocr=True)["processed_documents"] == 0
    monkeypatch.setattr(survey, "ocr_version", lambda: "tesseract 6")
    assert run(src, out, ocr=True)["processed_documents"] == 4
    report = run(src, out)
    assert (report["processed_documents"], report["changes"]["removed"]) == (2, 6)
    assert tables(out) == without


def test_the_summary_names_the_files_with_scanned_pages(scans, src, out, capsys):
    run(src, out)
    assert main(["run", str(src), "--output", str(out)]) == 0
    names = "".join(f"  {src}/{name}.txt\n" for name in ("a.zip/mixed", "a.zip/scan", "mixed", "scan"))
    assert f"in 4 files, which --ocr would read:\n{names}" in capsys.readouterr().out


def test_without_tesseract_the_flag_stops_before_any_work(src, out, capsys, monkeypatch):
    (src / "a.txt").write_text(text_on("costs"))
    monkeypatch.setenv("PATH", str(src))
    ocr_version.cache_clear()
    assert main(["run", str(src), "--output", str(out), "--ocr"]) == 2
    assert "install tesseract-ocr" in capsys.readouterr().err
    assert not out.exists()


@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
def test_a_refused_file_is_read_once_libreoffice_is_installed_and_stays_when_it_goes(src, out, monkeypatch):
    (src / "a.txt").write_text(text_on("costs"))
    (src / "b.rtf").write_text(r"{\rtf1\ansi The motion is denied.\par}")

    def run_without():
        with monkeypatch.context() as patch:
            patch.setenv("PATH", str(src))
            return run(src, out)

    run_without()
    assert reasons(out) == ["unsupported_format"]
    assert run(src, out)["processed_documents"] == 1
    run_without()
    assert (doc_ids(out), reasons(out)) == (["a.txt", "b.rtf"], [])
