import shutil
import subprocess
import textwrap

import numpy as np
import pytest

from lexchunk.errors import UsageError
from lexchunk.readers import tesseract
from lexchunk.readers.pdf.hocr import OcrWord
from lexchunk.readers.pdf.ocr_markers import with_markers
from lexchunk.readers.pdf.ocr_mending import mended
from lexchunk.readers.raw import UnreadableError
from tests.readers.pdf.building import PROSE, SCAN, block, chunked, line, marked, pdf, read, rule, runs, scanned, words

needs_tesseract = pytest.mark.skipif(not shutil.which("tesseract"), reason="Tesseract is not installed")
SMALL = "/CropBox [20 430 500 760]"


@needs_tesseract
def test_a_scan_of_pleading_paper():
    rows = textwrap.wrap(PROSE, 60)
    content = [line(str(n + 1), 730 - 24 * n, 40) for n in range(11)] + ["60 430 m 60 760 l S\n"]
    content += [line(row, 730 - 24 * n) for n, row in enumerate(rows)]
    content += [runs(730 - 24 * len(rows), ("The jury awarded damages.", "F", 12, 0), ("23", "F", 8, 4))]
    document = read(scanned(pdf(content, entries=SMALL)), ocr=True)
    assert words(document) == PROSE + "The jury awarded damages.[23]"
    assert [mark.level for mark in document.marks if mark.label == "line_number"] == list(range(1, 12))
    assert (document.ocr_pages, document.scanned_pages, marked(document, "marker")) == ((1,), 0, ["[23]"])


@needs_tesseract
def test_a_crooked_scan_that_lies_on_its_side():
    crooked = pdf([".9998 .02 -.02 .9998 12 0 cm\n", *block(PROSE, width=70)], entries="/CropBox [50 590 500 740]")
    (chunk,) = chunked(scanned(crooked, rotation=90), ocr=True, window=9).chunks
    assert chunk.text == PROSE.strip()
    assert chunk.boxes[0].bottom - chunk.boxes[0].top > 0.7 > chunk.boxes[0].right - chunk.boxes[0].left


@pytest.fixture
def failing_tesseract(monkeypatch):
    """The images that it was asked to read."""
    images = []

    def recognise(image, dpi, segmentation):
        images.append(image)
        raise subprocess.TimeoutExpired("tesseract", tesseract.PAGE_SECONDS)

    monkeypatch.setattr(tesseract, "ocr_version", str)
    monkeypatch.setattr(tesseract, "recognise", recognise)
    return images


def test_only_scanned_pages_are_tried_and_one_that_fails_stays_unread(failing_tesseract, caplog):
    data = pdf(block(PROSE), SCAN, "", entries=SMALL)
    assert read(data, ocr=True) == read(data)
    assert (len(failing_tesseract), read(data).scanned_pages) == (1, 1)
    assert "a.pdf: page 2 was not read" in caplog.text


def test_a_scan_that_ocr_cannot_read_is_refused(failing_tesseract):
    with pytest.raises(UnreadableError, match="OCR could not read it"):
        read(pdf(SCAN, entries=SMALL), ocr=True)


def test_without_tesseract_the_error_says_how_to_install_it(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(UsageError, match="apt-get install tesseract-ocr"):
        tesseract.ocr_version.__wrapped__()


@needs_tesseract
def test_the_type_and_signs_of_a_scan():
    content = [line("III.", 730, font="B"), line("Standard of Review", 730, 108, font="B"), *block(PROSE, width=70)]
    content += [line("Damages Claimed", 590), rule(72, 588, 170, 588), line("See Compl. ¶¶ 4-9 and (¶ 7) for it.", 560)]
    document = read(scanned(pdf(content, entries="/CropBox [50 540 500 750]")), ocr=True)
    assert words(document) == f"III. Standard of Review {PROSE}Damages Claimed See Compl. ¶¶ 4-9 and (¶ 7) for it."
    looks = document.looks
    assert ([look for look in looks if look.bold], [look for look in looks if look.underlined]) == (
        [looks[0]],
        [looks[-2]],
    )


@pytest.mark.parametrize(
    ("misread", "expected"),
    [
        ("and | would go", "and I would go"),
        ("see /d. at 4", "see Id. at 4"),
        ("Alder Vv. Birch", "Alder v. Birch"),
        ("Vv.", "v."),
        ("e Rent is due", "• Rent is due"),
        ("x | Y and 3/d", "x | Y and 3/d"),
    ],
)
def test_common_misreadings_are_mended(misread, expected):
    found = [OcrWord(text, 50 * n, 0, 50 * n + 40, 20, 20, 28, 90) for n, text in enumerate(misread.split())]
    assert " ".join(word.text for word in mended(np.full((30, 300), 255), found)) == expected


def test_a_thin_raised_one_that_was_read_as_a_quotation_mark_opens_its_note():
    pixels = np.full((60, 300), 255, np.uint8)
    pixels[14:27, 20:23] = pixels[18:40, 40:100] = 0
    ((label, word),) = with_markers(
        pixels, 200, [[OcrWord("'", 20, 14, 23, 27, 40, 28, 80), OcrWord("See", 40, 18, 100, 40, 40, 28, 95)]]
    )
    assert (label.text, word.text, label.baseline < word.baseline) == ("1", "See", True)


def test_every_installed_language_is_used(monkeypatch):
    listed = b"List of available languages in data (6):\nchi_sim\nchi_sim_vert\ndeu\neng\nosd\nscript/Latin\n"
    monkeypatch.setattr(tesseract, "_run", lambda *arguments: listed)
    assert tesseract._languages.__wrapped__() == "eng+chi_sim+deu"
