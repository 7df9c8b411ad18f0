"""Whether a font is bold or italic, and what the characters of a symbol font show."""

import ctypes
import re
import struct
from contextlib import closing, suppress
from typing import NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from lexchunk.readers.pdf import native
from lexchunk.readers.pdf.words import BOLD, ITALIC
from lexchunk.text.symbols import is_symbol_font, symbol_text

_BOLD_NAME = re.compile(r"(?i:bold|black|heavy|demi)|[-,]Bd|[-,]B$|[-,]BI$|CMBX|-Medi(?!um)")
_ITALIC_NAME = re.compile(r"(?i:ital|obli|kursiv|slant)|It(?:MT)?$|[-,]B?I$|CMTI")
_REGULAR_NAME = re.compile(r"(?i:regular|roman|book|light|arial|helvetica|courier|calibri)")
_NOT_FAMILY = re.compile(
    r"^[A-Z]{6}\+|[-,].*|(?i:(?:semi|demi|extra)?bold|italic|oblique|regular|medium|light|black)|PS|MT|[ _]"
    r"|(?<=^CM)(?:R|BX|TI|SL|CSC)+\d+"
)
"""`ABCDEF+TimesNewRomanPS-BoldMT` and `Times New Roman,Italic` are one family, as are TeX's `CMR10` and `CMBX12`."""
_UNMAPPED_SYMBOLS = re.compile("[!-~’\uf021-\uf0ff]+")
_ITALIC_FLAG, _FORCE_BOLD_FLAG = 1 << 6, 1 << 18
_BOLD_WEIGHT = 600
_MAC_STYLE_OFFSET = 44
_MISSING = b"<< /Type /Font /BaseFont /Missing /FirstChar 72 /Widths [0] /FontDescriptor << /Flags %d >> >>"
_TWO_LETTERS = b"""%%PDF-1.4
1 0 obj << /Pages << /Count 1 /Kids [2 0 R] >> >> endobj
2 0 obj << /Type /Page /MediaBox [0 0 9 9] /Resources << /Font << /A %b /B %b >> >> /Contents 3 0 R >> endobj
3 0 obj << >> stream\nBT /A 9 Tf (H) Tj /B 9 Tf (H) Tj ET\nendstream endobj trailer << /Root 1 0 R >>"""
"""A PDF with an `H` in each of two fonts."""
_SANS_FLAGS, _SERIF_FLAGS = 32, 34


class PdfFont(NamedTuple):
    name: str
    style: int
    has_symbols: bool
    family: int
    """From 1, in the order in which the document first uses each."""

    def shown(self, text: str) -> str:
        """pdfium has already mapped the symbols that it knows, such as `±`. The rest are ASCII or private."""
        return _UNMAPPED_SYMBOLS.sub(lambda match: symbol_text(self.name, match[0]), text)


class Fonts:
    """One document's fonts."""

    def __init__(self) -> None:
        self._known: dict[tuple[str, int], PdfFont] = {}
        self._families: dict[str, int] = {}

    def at(self, address: int) -> PdfFont:
        font, name, length = ctypes.c_void_p(address), ctypes.create_string_buffer(128), ctypes.c_size_t()
        native.function("FPDFFont_GetBaseFontName")(font, name, ctypes.c_size_t(len(name)))
        native.function("FPDFFont_GetFontData")(font, None, ctypes.c_size_t(), ctypes.byref(length))
        key = name.value.decode("latin-1"), length.value  # An address may be used again on a later page.
        if key not in self._known:
            family = self._families.setdefault(_NOT_FAMILY.sub("", key[0]).lower(), len(self._families) + 1)
            style = _style(ctypes.cast(font, raw.FPDF_FONT), *key)
            self._known[key] = PdfFont(key[0], style, is_symbol_font(key[0]), family)
        return self._known[key]


def reset_substitutes() -> None:
    """For a font that it lacks, pdfium uses one of two that stretch, and measures letters as it last drew them.

    So a plain letter is drawn in each, or a word's box would depend on which documents were read before.
    """
    with closing(pdfium.PdfDocument(_TWO_LETTERS % (_MISSING % _SANS_FLAGS, _MISSING % _SERIF_FLAGS))) as document:
        document[0].render().close()


def _style(font: raw.FPDF_FONT, name: str, length: int) -> int:
    named = BOLD * bool(_BOLD_NAME.search(name)) | ITALIC * bool(_ITALIC_NAME.search(name))
    if named or _REGULAR_NAME.search(name):
        return named
    if raw.FPDFFont_GetIsEmbedded(font) == 1 and (embedded := _true_type_style(font, length)) is not None:
        return embedded
    flags = max(0, raw.FPDFFont_GetFlags(font))
    is_bold = flags & _FORCE_BOLD_FLAG or raw.FPDFFont_GetWeight(font) >= _BOLD_WEIGHT
    return BOLD * bool(is_bold) | ITALIC * bool(flags & _ITALIC_FLAG)


def _true_type_style(font: raw.FPDF_FONT, length: int) -> int | None:
    """What the font file's `head` table says. Printer drivers give fonts names such as `CIDFont+F2`."""
    data = (ctypes.c_uint8 * length)()
    raw.FPDFFont_GetFontData(font, data, length, ctypes.c_size_t())
    directory = bytes(memoryview(data)[:512])
    if directory[:4] in (b"\0\1\0\0", b"true", b"OTTO") and (entry := directory.find(b"head")) > 0:
        with suppress(struct.error):
            (table,) = struct.unpack_from(">I", directory, entry + 8)
            (bits,) = struct.unpack_from(">H", data, table + _MAC_STYLE_OFFSET)
            return BOLD * bool(bits & 1) | ITALIC * bool(bits & 2)
    return None
