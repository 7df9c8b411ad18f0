"""Rewrites a file so that LibreOffice's DOCX shows what the file last showed.

LibreOffice works fields out again, whatever its settings say: a letter's date would become today's, its FILENAME our
temporary path, and a cross-reference an error message.
"""

import io
import re
import struct

from lxml import etree

from lexchunk.readers.markup.colours import blacked_out
from lexchunk.readers.markup.elements import Element, name_of, wrap
from lexchunk.readers.word.fields import STORED

# LibreOffice is left these fields, which give the same text on any day.
_LIVE = "(?i:FORM|SYMBOL|EQ|HYPERLINK|INCLUDEPICTURE|SHAPE|EMBED|XE|TC)"
_RTF_CODE = re.compile(rb"\\fldinst(?:[\s{}]|\\[a-z]++-?\d*+)*+(?=[A-Za-z=])(?!%s)" % _LIVE.encode())
_COCOA_HIGHLIGHT = re.compile(rb"\\cb(?=\d)")
_WORD_2003 = "{http://schemas.microsoft.com/office/word/2003/wordml}"
# LibreOffice reads no highlight in Word 2003 XML.
_BLACK_ON_BLACK = "//w:r[w:rPr[w:highlight/@w:val='black' or w:shd/@w:fill='000000'][not(w:color/@w:val='FFFFFF')]]/w:t"

# In a .doc: where its header points to the fields of the body, headers, notes, comments and text boxes ([MS-DOC] 2.5.6)
_FIELD_TABLES = (0x11A, 0x122, 0x12A, 0x132, 0x21A, 0x262, 0x272)
_FIELD_BEGIN, _UNKNOWN_TYPE = 0x13, 63
# TOC, INDEX, EQ, MACROBUTTON, AUTONUM…, SYMBOL, EMBED, INCLUDEPICTURE, FORM…, CONTROL, HYPERLINK, LISTNUM, SHAPE
_LIVE_TYPES = frozenset({13, 8, 49, 51, 52, 53, 54, 57, 58, 67, 70, 71, 83, 87, 88, 90, 91, 95})

_TEXT, _STYLE, _TABLE = (f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}" for name in ("text", "style", "table"))
_BACKGROUND = "{urn:oasis:names:tc:opendocument:xmlns:xsl-fo-compatible:1.0}background-color"
_LINK = "{http://www.w3.org/1999/xlink}"
_ODT_FIELD = re.compile(
    r"(?:\w+-)?(?:date|time|count|input)|(?:sender|author|editing|database)-(?!display).+|(?:file|template)-name|chapter"
    r"|variable-[gs]et|user-(?:field-get|defined)|sequence|expression|table-formula|(?:conditional|hidden)-text"
    r"|title|subject|keywords|description|(?:initial-)?creator|printed-by|page-number|(?:bookmark|reference|sequence|note)-ref"
)


def stored_rtf(data: bytes) -> bytes:
    if b"\\cocoartf" in data[:200]:  # Only a Mac shows `\cb`, with which it highlights.
        data = _COCOA_HIGHLIGHT.sub(rb"\\highlight", data)
    return _RTF_CODE.sub(rb"\g<0> %s " % STORED.encode(), data)


def store_wordml(root: Element) -> None:
    for field in root.iter(_WORD_2003 + "fldSimple"):
        if not re.match(_LIVE, code := field.get(_WORD_2003 + "instr", "").strip()):
            field.set(_WORD_2003 + "instr", f"{STORED} {code}")
    for code in root.iter(_WORD_2003 + "instrText"):
        if not re.match(_LIVE, (code.text or "").strip()):
            code.text = f"{STORED} {code.text}"
    for text in root.xpath(_BLACK_ON_BLACK, namespaces={"w": _WORD_2003.strip("{}")}):
        text.text = blacked_out(text.text or "")


def stored_doc(data: bytes) -> bytes:
    """Gives each field a type that LibreOffice doesn't know. A damaged file is left for it to judge."""
    import olefile  # Only this format needs it.

    file = io.BytesIO(data)
    try:
        container = olefile.OleFileIO(file, write_mode=True)
        header = container.openstream("WordDocument").read(0x280)
        name = f"{header[11] >> 1 & 1}Table"
        table = bytearray(container.openstream(name).read())
        for start, size in (struct.unpack_from("<II", header, place) for place in _FIELD_TABLES):
            # There are n + 1 positions of four bytes, and then n marks of two.
            for at in range(start + (size // 6 + 1) * 4, min(start + size, len(table)) - 1, 2):
                if table[at] & 0x1F == _FIELD_BEGIN and table[at + 1] not in _LIVE_TYPES:
                    table[at + 1] = _UNKNOWN_TYPE
        container.write_stream(name, bytes(table))
    except (OSError, ValueError, IndexError, struct.error):
        return data
    return file.getvalue()


def store_odt(root: Element) -> None:
    """Makes fields plain text, and takes out what is hidden, which LibreOffice would export as if it showed."""
    for element in list(root.iter(_TEXT + "*")):
        name, get = name_of(element), element.get
        is_conditional = name == "hidden-text" or get(_TEXT + "display") == "condition"
        if name == "hidden-paragraph" and _is_hidden(element):
            next(element.iterancestors(_TEXT + "p", _TEXT + "h"), element).tag = "dropped"
        elif get(_TEXT + "display") == "none" or (is_conditional and _is_hidden(element)):
            element.tag = "dropped"
        elif _ODT_FIELD.fullmatch(name):
            target = get(_TEXT + "ref-name") if name == "bookmark-ref" else None
            element.attrib.clear()
            element.tag = _TEXT + ("a" if target else "span")
            element.attrib.update({_LINK + "href": f"#{target}", _LINK + "type": "simple"} if target else {})
    etree.strip_elements(root, "dropped", with_tail=False)
    _box_shaded_sections(root)


def _box_shaded_sections(root: Element) -> None:
    """The export loses a section's background, and white words on it would seem hidden. It keeps a cell's."""
    shaded = set()
    for properties in root.iter(_STYLE + "section-properties"):
        if properties.get(_BACKGROUND, "transparent") not in ("transparent", "#ffffff"):
            properties.tag, style = _STYLE + "table-cell-properties", properties.getparent()
            style.set(_STYLE + "family", "table-cell")
            shaded.add(style.get(_STYLE + "name"))
    for section in list(root.iter(_TEXT + "section")):
        if (name := section.get(_TEXT + "style-name")) in shaded:
            section.tag = _TABLE + "table-cell"
            section.set(_TABLE + "style-name", name)
            table = wrap([wrap([section], _TABLE + "table-row")], _TABLE + "table")
            table.insert(0, root.makeelement(_TABLE + "table-column"))


def _is_hidden(element: Element) -> bool:
    """A file stores what its conditions came to. Where it doesn't, only a plain `1` or `true` is known to hold."""
    condition = element.get(_TEXT + "condition", "").rpartition(":")[2].strip().lower()
    return bool(element.get(_TEXT + "is-hidden", "true" if condition in ("1", "true") else "") == "true")
