"""Settings of OCR."""

from dataclasses import dataclass

from lexchunk.settings.fields import setting


@dataclass(frozen=True, kw_only=True)
class OcrSettings:
    # A run redoes only the documents that need OCR when this changes, so it is kept out of the general fingerprint.
    ocr: bool = setting(False, "read scanned and garbled PDF pages with Tesseract", affects_rows=False)
