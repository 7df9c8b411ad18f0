import io
import shutil

import pytest
from PIL import Image, ImageDraw, ImageFont

from tests.readers.samples import outcomes, read, read_one
from tests.readers.test_mail import mail

needs_tesseract = pytest.mark.skipif(not shutil.which("tesseract"), reason="needs Tesseract")
LINES = ["The tenant shall pay the rent on the first day.", "The landlord shall keep the roof in good repair."]


def scan(line, size=(1200, 400)):
    image = Image.new("L", size, "white")
    ImageDraw.Draw(image).text((100, 150), line, font=ImageFont.load_default(40), fill="black")
    return image


def saved(format, first, *others, **options):
    data = io.BytesIO()
    first.save(
        data, format, **({"save_all": True, "append_images": others} if others else {}), **{"dpi": (200, 200)} | options
    )
    return data.getvalue()


TIFF = saved("TIFF", *(scan(line).convert("1", dither=0) for line in LINES), compression="group4")


def test_without_ocr_an_image_is_scanned_pages():
    failure = read_one("fax.tif", TIFF)
    assert (failure.reason, failure.doc_id) == ("needs_ocr", "fax.tif")
    assert failure.message == "the image has no text on its 2 page(s): run again with --ocr"


@needs_tesseract
def test_a_scan_reads_the_same_as_tiff_and_as_pdf():
    tiff = read_one("fax", TIFF, ocr=True)
    assert ([page.strip() for page in tiff.text.split("\f")][:2], tiff.ocr_pages) == (LINES, (1, 2))
    pdf = read_one("a.pdf", saved("PDF", *(scan(line).convert("1", dither=0) for line in LINES)), ocr=True)
    assert (tiff.text, tiff.looks) == (pdf.text, pdf.looks)


def turned():
    exif = Image.Exif()
    exif[0x0112] = 6
    return saved("JPEG", scan(LINES[0]).rotate(90, expand=True), exif=exif, dpi=(1, 1))


def transparent():
    image = Image.new("RGBA", (1200, 400))
    image.putalpha(scan(LINES[0]).point(lambda value: 255 - value))
    return saved("PNG", image)


def deep():
    return saved("PNG", scan(LINES[0]).convert("I").point(lambda value: value * 200 + 5000).convert("I;16"))


def fax():
    return saved("TIFF", scan(LINES[0]).resize((1200, 200)), dpi=(200, 100))


@needs_tesseract
@pytest.mark.parametrize("make", [turned, transparent, deep, fax])
def test_an_attached_image_is_read_as_it_is_shown(make):
    message = mail()
    message.add_attachment(make(), "image", "png", filename="scan.png", disposition="inline", cid="<unused>")
    assert read("a.eml", message.as_bytes(), ocr=True)[1].text.strip() == LINES[0]


@pytest.mark.parametrize("ocr", [False, True])
def test_refusals(ocr):
    large = saved("PNG", Image.new("1", (2000, 2000)))
    assert outcomes(read("a.png", large, ocr=ocr, max_document_mb=1)) == ["too_large"]
    for data in (b"", b"text", TIFF[:-150]):
        assert read_one("a.tif", data, ocr=ocr).reason in ("corrupt", "truncated")
