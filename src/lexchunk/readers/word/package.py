"""The zip that holds a DOCX's parts, which relationships tie together."""

from __future__ import annotations

import io
import posixpath
import re
import zipfile
from urllib.parse import unquote

from lxml import etree

from lexchunk.config import Config
from lexchunk.readers.limits import document_limit, too_deep, too_large, too_many_layers
from lexchunk.readers.markup.parsers import parse_xml
from lexchunk.readers.raw import UnreadableError
from lexchunk.readers.streams import Watched, read_document
from lexchunk.readers.word.elements import KEY, Element, W

# The reader recurses. A table in a table adds three levels, and a text box about twelve.
_DEEPEST = 150
_USUAL_MAIN_PART = re.compile(r"word/document\d*\.xml")
_STRICT_NAMESPACE = re.compile(rb'"http://purl\.oclc\.org/ooxml/(wordprocessingml|officeDocument|drawingml)/')
_FLAT = "{http://schemas.microsoft.com/office/2006/xmlPackage}"
_LONGEST_NAME = 1000


class Package:
    """All the parts that are read, with those of the documents embedded in it, count towards one limit on size."""

    def __init__(self, data: bytes, config: Config, outer: Package | None = None) -> None:
        self.config = config
        self._keys: dict[bytes, bytes] = {}
        self._outermost: Package = outer._outermost if outer else self
        self.depth: int = outer.depth + 1 if outer else 0
        self._room = document_limit(config)
        if self.depth > config.max_archive_depth:
            raise too_many_layers(config)
        self._source = Watched(io.BytesIO(data), len(data))
        with self._source.reading("DOCX"):
            self._archive = zipfile.ZipFile(self._source)
        self._entries = {entry.filename.replace("\\", "/").lower(): entry for entry in self._archive.infolist()}
        named = [path for kind, path in self.relationships("").values() if kind == "officeDocument"]
        main = next(iter(named or filter(_USUAL_MAIN_PART.fullmatch, self._entries)), "")
        self.document: Element = self.parse(main)
        if self.document is None or self.document.tag != W + "document":
            raise UnreadableError("unsupported_format", "this is a zip file with no Word document in it")
        self.related = self.relationships(main)

    def relationships(self, path: str) -> dict[str, tuple[str, str]]:
        """By id, the kind and path of each part that the part at `path` refers to. Outside links are left out."""
        folder, name = posixpath.split(path)
        root = self.parse(posixpath.join(folder, "_rels", f"{name}.rels"))
        return {
            item.get("Id"): (
                item.get("Type", "").rpartition("/")[2],
                posixpath.normpath(posixpath.join("/", folder, unquote(item.get("Target", "")))).lstrip("/").lower(),
            )
            for item in (() if root is None else root)
            if item.get("TargetMode") != "External"
        }

    def part(self, kind: str) -> Element | None:
        """The document's `styles`, `numbering`, `footnotes` or the like."""
        return self.parse(next((path for found, path in self.related.values() if found == kind), f"word/{kind}.xml"))

    def spend(self, size: int) -> None:
        self._outermost._room -= size
        if self._outermost._room < 0:
            raise too_large(self.config)

    def read(self, path: str) -> bytes | None:
        entry = self._entries.get(path)
        if entry is None:
            return None
        self.spend(entry.file_size)
        with self._source.reading("DOCX"):
            return read_document(self._archive.open(entry), self.config)

    def parse(self, path: str) -> Element | None:
        data = self.read(path)
        if not data:
            return None
        if b"purl.oclc.org" in data[:4096]:
            data = _STRICT_NAMESPACE.sub(rb'"http://schemas.openxmlformats.org/\1/2006/', data)
        if b"</w:r>" in data and b"<![CDATA[" not in data:
            data = self._keyed(self._keyed(data, b"w:pPr"), b"w:rPr")
        root, limit = parse_xml(data, self.config), min(self.config.max_nesting, _DEEPEST)
        if root.xpath(f"boolean({'/*' * (limit + 1)})"):
            raise too_deep(limit)
        return root

    def _keyed(self, data: bytes, name: bytes) -> bytes:
        """Gives a `KEY` to each element of that name. Comparing their bytes is far quicker than reading them all."""
        opening, closing, keys = b"<%s>" % name, b"</%s>" % name, self._keys
        first, *rest = data.split(opening)
        pieces = [first]
        for piece in rest:
            content, is_closed, _ = piece.partition(closing)
            if is_closed and (content := name + content) not in keys:
                keys[content] = b'<%s %s="%d">' % (name, KEY.encode(), len(keys))
            pieces += (keys[content] if is_closed else opening, piece)
        return b"".join(pieces)


def packed(flat: bytes, config: Config) -> bytes:
    """The zip for what Word saves as a "Word XML Document", in which each part is an element."""
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        parts = {part.get(_FLAT + "name", "").strip("/"): part for part in parse_xml(flat, config)}
        for name, part in parts.items():
            if (root := part.find(f"{_FLAT}xmlData/*")) is not None and 0 < len(name) < _LONGEST_NAME:
                archive.writestr(name, etree.tostring(root, encoding="utf-8", with_tail=False))
                if data.tell() > document_limit(config):
                    raise too_large(config)
    return data.getvalue()
