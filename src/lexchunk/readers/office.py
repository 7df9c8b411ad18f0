"""RTF, Word 97-2003, WordPerfect and OpenDocument files, which LibreOffice turns into DOCX for our own reader."""

import io
import zipfile

from lxml import etree

from lexchunk.config import Config
from lexchunk.model.source import SourceDocument
from lexchunk.readers.libreoffice import has_libreoffice, to_docx
from lexchunk.readers.limits import document_limit, too_large
from lexchunk.readers.markup.safe_xml import parse_xml
from lexchunk.readers.raw import UnreadableError
from lexchunk.readers.stored_fields import store_odt, store_wordml, stored_doc, stored_rtf
from lexchunk.readers.streams import Watched
from lexchunk.readers.word.document import read_docx

_PROTECTED = "the file is password-protected: save a copy without its password"


def read_rtf(data: bytes, doc_id: str, config: Config) -> SourceDocument:
    # LibreOffice reads as much as there is. Only binary data, which is rare, may hold a brace that counts for nothing.
    bare = data.replace(b"\\\\", b"").replace(b"\\{", b"").replace(b"\\}", b"")
    if bare.count(b"{") > bare.count(b"}") and b"\\bin" not in bare:
        raise UnreadableError("truncated", "the Rich Text file is cut short: fetch it again")
    return _converted(stored_rtf(data), doc_id, config, "a Rich Text", "rtf", "Rich Text Format")


def read_doc(data: bytes, doc_id: str, config: Config) -> SourceDocument:
    """All of Office's older files have one container, in which the names of the streams tell them apart."""
    if "EncryptedPackage".encode("utf-16-le") in data:
        raise UnreadableError("encrypted", _PROTECTED)
    if "WordDocument".encode("utf-16-le") not in data:
        message = "this Office file is cut short, or is no Word 97-2003 document: save it as DOCX, CSV, PDF or .eml"
        raise UnreadableError("unsupported_format", message)
    return _converted(stored_doc(data), doc_id, config, "a Word 97-2003", "doc", "MS Word 97")


def read_wpd(data: bytes, doc_id: str, config: Config) -> SourceDocument:
    if any(data[12:14]):  # the header's key
        raise UnreadableError("encrypted", _PROTECTED)
    # From version 6 on, the header gives the file's size.
    if data[10:11] == b"\2" and len(data) < int.from_bytes(data[20:24], "little"):
        raise UnreadableError("truncated", "the WordPerfect file is cut short: fetch it again")
    return _converted(data, doc_id, config, "a WordPerfect", "wpd", "WordPerfect")


def read_wordml(data: bytes, doc_id: str, config: Config) -> SourceDocument:
    # Parsing it here applies our limits, and leaves LibreOffice no entity to expand or fetch.
    store_wordml(root := parse_xml(data, config))
    plain = etree.tostring(root, encoding="utf-8", xml_declaration=True)
    return _converted(plain, doc_id, config, "a Word 2003 XML", "xml", "MS Word 2003 XML")


def read_odt(data: bytes, doc_id: str, config: Config) -> SourceDocument:
    source = Watched(io.BytesIO(data), len(data))
    with source.reading("OpenDocument"), zipfile.ZipFile(source) as archive:
        if sum(entry.file_size for entry in archive.infolist()) > document_limit(config):
            raise too_large(config)
        if b"encryption-data" in archive.read("META-INF/manifest.xml"):
            raise UnreadableError("encrypted", _PROTECTED)
        parts = {name: archive.read(name) for name in archive.namelist()}
    with zipfile.ZipFile(stored := io.BytesIO(), "w") as archive:
        for name, part in parts.items():
            if name in ("content.xml", "styles.xml"):
                store_odt(root := parse_xml(part, config))
                part = etree.tostring(root, encoding="utf-8", xml_declaration=True)
            archive.writestr(name, part)
    return _converted(stored.getvalue(), doc_id, config, "an OpenDocument", "odt", "writer8")


def _converted(
    data: bytes, doc_id: str, config: Config, kind: str, extension: str, import_filter: str
) -> SourceDocument:
    if not has_libreoffice():
        message = f"this is {kind} file: install LibreOffice, with soffice on the PATH, or save it as DOCX or PDF"
        raise UnreadableError("unsupported_format", message)
    converted = to_docx(data, extension, import_filter, config)
    if converted is None:
        message = f"LibreOffice Writer can't open this as {kind} file: it is damaged, cut short or password-protected"
        raise UnreadableError("corrupt", message)
    return read_docx(converted, doc_id, config)
