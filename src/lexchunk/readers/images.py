"""TIFF, PNG and JPEG scans. Each is wrapped as a PDF, so that it is read, and shown, as a scanned PDF is."""

import io
import warnings
from collections.abc import Iterator
from contextlib import closing

import pypdfium2 as pdfium
from PIL import Image, ImageOps, ImageSequence, UnidentifiedImageError

from lexchunk.config import Config
from lexchunk.model.source import SourceDocument
from lexchunk.readers.limits import document_limit, too_large
from lexchunk.readers.pdf import read_pdf
from lexchunk.readers.pdf.native import PDFIUM
from lexchunk.readers.raw import UnreadableError
from lexchunk.readers.streams import Watched

_MOST_LARGEST_PAGES = 200
"""All of a file's pages together may have this many times the pixels that one may have."""
_SUBFILE_TYPE, _THUMBNAIL = 254, 1
_USUAL_INCHES, _FEWEST_INCHES, _MOST_INCHES = 11, 1, 20


def read_image(data: bytes, doc_id: str, config: Config) -> SourceDocument:
    if not config.ocr:
        with Watched(io.BytesIO()).reading("image"):
            count = sum(1 for _ in _pages(data, config))
        raise UnreadableError("needs_ocr", f"the image has no text on its {count} page(s): run again with --ocr")
    try:
        return read_pdf(as_pdf(data, config), doc_id, config)
    except UnreadableError as error:
        raise UnreadableError(error.reason, error.message.replace("the PDF", "the image")) from None


def as_pdf(data: bytes, config: Config) -> bytes:
    size, saved = 0, []
    with Watched(io.BytesIO()).reading("image"):
        for page in _pages(data, config):
            saved.append(_one_page(page))
            if (size := size + len(saved[-1])) > 10 * document_limit(config):
                raise too_large(config)
    with PDFIUM, closing(pdfium.PdfDocument.new()) as whole:
        for one in saved:
            with closing(pdfium.PdfDocument(one)) as document:
                whole.import_pages(document)
        return _saved(whole)


def _pages(data: bytes, config: Config) -> Iterator[Image.Image]:
    """Not yet decoded. A photograph's later frames, and a TIFF's thumbnails, are no pages."""
    limit, total = document_limit(config), 0
    too_many = UnreadableError("too_large", "the image has too many pixels: shrink or split it (see --max-document-mb)")
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        warnings.filterwarnings("error", "Corrupt EXIF.*Expecting to read")  # A TIFF's later pages are cut off.
        try:
            image = Image.open(io.BytesIO(data), formats=("TIFF", "PNG", "JPEG"))
        except Image.DecompressionBombError:
            raise too_many from None
        except UnidentifiedImageError:
            raise ValueError("it is no TIFF, PNG or JPEG that can be opened") from None
        for page in ImageSequence.Iterator(image) if image.format == "TIFF" else [image]:
            total += page.width * page.height
            if page.width * page.height > limit or total > _MOST_LARGEST_PAGES * limit:
                raise too_many
            if not (page.tell() and page.getexif().get(_SUBFILE_TYPE, 0) & _THUMBNAIL):
                yield page


def _one_page(page: Image.Image) -> bytes:
    grey = _grey(ImageOps.exif_transpose(page))
    # A fax has two resolutions. A camera gives none, or one that would make the page a yard long.
    across, down = (float(dpi) for dpi in page.info.get("dpi", (0, 0)))
    if not (across > 0 and down > 0 and _FEWEST_INCHES < max(grey.width / across, grey.height / down) < _MOST_INCHES):
        across = down = max(grey.size) / _USUAL_INCHES
    width, height = 72 * grey.width / across, 72 * grey.height / down
    with PDFIUM, closing(pdfium.PdfDocument.new()) as document, closing(pdfium.PdfBitmap.from_pil(grey)) as bitmap:
        picture, sheet = pdfium.PdfImage.new(document), document.new_page(width, height)
        picture.set_bitmap(bitmap)
        picture.set_matrix(pdfium.PdfMatrix().scale(width, height))
        sheet.insert_obj(picture)
        sheet.gen_content()
        return _saved(document)  # Only saving compresses the picture.


def _grey(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I;16"):
        return image.convert("I").point(lambda value: value / 256).convert("L")
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return image.convert("L")


def _saved(document: pdfium.PdfDocument) -> bytes:
    document.save(data := io.BytesIO())
    return data.getvalue()
