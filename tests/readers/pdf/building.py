"""Builds small PDFs. Places are in points from the page's bottom left, as in a content stream."""

import io
import textwrap
import zlib

import numpy as np
import pypdfium2 as pdfium

from lexchunk import Config
from lexchunk.chunking import chunk_document
from lexchunk.readers.pdf import read_pdf

SCAN = "q 612 0 0 792 0 0 cm BI /W 1 /H 1 /CS /G /BPC 8 /F /AHx ID 80> EI Q\n"
FONTS = {"F": "Helvetica", "B": "Helvetica-Bold", "I": "Helvetica-Oblique", "C": "Courier"}
PROSE = (
    "The tenant shall keep the premises in good repair and shall give them up at the end of the term in the state in "
    "which they were let. The landlord may enter on two days of notice to see that this has been done. If the tenant "
    "fails to make a repair that is due, the landlord may make it and recover the cost as rent. Nothing in this clause "
    "obliges the tenant to make good any damage that is caused by fire or by flood. "
)


def line(text, y, x=72, size=12, matrix="1 0 0 1", font="F", state=""):
    escaped = text.replace("\\", "\\\\").replace("(", r"\(").replace(")", r"\)")
    return f"q BT {state} /{font} {size} Tf {matrix} {x} {y} Tm ({escaped}) Tj ET Q\n"


def runs(y, *parts, x=72):
    """One line of (text, font, size, rise) runs, each starting where the last ended."""
    shown = (f"/{font} {size} Tf {rise} Ts ({text}) Tj" for text, font, size, rise in parts)
    return f"q BT {x} {y} Td {' '.join(shown)} ET Q\n"


def block(text, y=700, x=72, width=80, size=11, pitch=14, font="F"):
    """The drawing of each line of a wrapped paragraph."""
    return [line(row, y - pitch * n, x, size, font=font) for n, row in enumerate(textwrap.wrap(text, width))]


def rule(x0, y0, x1, y1):
    return f"{x0} {y0} m {x1} {y1} l S\n"


def stream(content, entries=""):
    return f"<< {entries} /Length {len(content)} >>\nstream\n{content}\nendstream"


def form(content, entries=""):
    """It has the page's resources."""
    return stream(content, f"/Subtype /Form /BBox [0 0 612 792] {entries}")


def pdf(*pages, trailer="", entries="", catalog="", resources="", more=()):
    """The smallest PDF with these content streams. pdfium rebuilds the missing table of offsets.

    The objects in `more` are numbered from 100.
    """
    fonts = "".join(
        f"/{key} << /Type /Font /Subtype /Type1 /BaseFont /{name} /Encoding /WinAnsiEncoding >>"
        for key, name in FONTS.items()
    )
    kids = " ".join(f"{3 + 2 * n} 0 R" for n in range(len(pages)))
    objects = [f"<< /Type /Catalog /Pages 2 0 R {catalog} >>", f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} >>"]
    for n, content in enumerate(map("".join, pages)):
        page = f"/MediaBox [0 0 612 792] {entries} /Resources << /Font << {fonts} >> {resources} >>"
        page += f" /Contents {4 + 2 * n} 0 R"
        objects += [f"<< /Type /Page /Parent 2 0 R {page} >>", stream(content)]
    body = "".join(f"{n} 0 obj\n{text}\nendobj\n" for n, text in [*enumerate(objects, 1), *enumerate(more, 100)])
    return f"%PDF-1.4\n{body}trailer\n<< /Root 1 0 R {trailer} >>\n%%EOF".encode("cp1252")


def scanned(data, rotation=0):
    """The PDF, printed to images at 200 dpi."""
    scan, saved = pdfium.PdfDocument.new(), io.BytesIO()
    for page in pdfium.PdfDocument(data):
        bitmap = page.render(scale=200 / 72, grayscale=True, rotation=rotation)
        size = np.array((bitmap.width, bitmap.height)) * 72 / 200
        image, copy = pdfium.PdfImage.new(scan), scan.new_page(*size)
        image.set_bitmap(bitmap)
        image.set_matrix(pdfium.PdfMatrix().scale(*size))
        copy.insert_obj(image)
        copy.gen_content()
    scan.save(saved)
    return saved.getvalue()


def picture_of(content, scale=1.5):
    """The drawing of a scan of that content."""
    pixels = pdfium.PdfDocument(pdf(content))[0].render(scale=scale, grayscale=True).to_numpy()
    size, packed = f"/W {pixels.shape[1]} /H {pixels.shape[0]}", zlib.compress(pixels.tobytes(), 1).hex()
    return f"q 612 0 0 792 0 0 cm BI {size} /CS /G /BPC 8 /F [/AHx /Fl] ID {packed}> EI Q\n"


def with_ocr_layer(content):
    return picture_of(content) + f"q 3 Tr {''.join(content)} Q\n"


def read(data, **settings):
    return read_pdf(data, "a.pdf", Config(**settings))


def chunked(data, **settings):
    return chunk_document(read(data, **settings), Config(**settings))


def lines(document):
    return [document.text[look.start : look.end] for look in document.looks]


def words(document):
    return " ".join(" ".join(lines(document)).split())


def marked(document, kind, label=...):
    return [document.text[m.start : m.end] for m in document.marks if m.kind == kind and label in (..., m.label)]
