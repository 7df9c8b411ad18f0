"""The zip that holds a DOCX's parts, which relationships tie together."""

from __future__ import annotations

import io
import posixpath
import re
import zipfile
from contextlib import suppress
from functools import cache
from urllib.parse import unquote

from lxml import etree

from lexchunk.config import Config
from lexchunk.readers.limits import document_limit, too_deep, too_large, too_many_layers
from lexchunk.readers.markup.safe_xml import check_tags, parse_xml
from lexchunk.readers.raw import UnreadableError
from lexchunk.readers.streams import Watched, read_document
from lexchunk.readers.word.elements import KEY, Element, W, child
from lexchunk.readers.word.folding import folded

# The reader recurses. A table in a table adds three levels, and a text box about twelve.
_DEEPEST = 150
_USUAL_MAIN_PART = re.compile(r"word/document\d*\.xml")
_STRICT_NAMESPACE = re.compile(rb'"http://purl\.oclc\.org/ooxml/(wordprocessingml|officeDocument|drawingml)/')
# A third of the styles' part lists those that the document doesn't use.
_LATENT_STYLES = re.compile(rb"<w:lsdException [^/]{0,200}+/>(?:<w:lsdException [^/]{0,200}+/>)*+")
_FLAT = "{http://schemas.microsoft.com/office/2006/xmlPackage}"
_LONGEST_NAME = 1000


class Package:
    """All the parts that are read, with those of the documents embedded in it, count towards one limit on size."""

    def __init__(self, data: bytes, config: Config, outer: Package | None = None) -> None:
        self.config = config
        self._outer = outer
        self._folded: list[Element] = []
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
        self._room -= size
        if self._outer:
            self._outer.spend(size)
        elif self._room < 0:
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
        root, limit = self._tree(data), min(self.config.max_nesting, _DEEPEST)
        if _is_deeper_than(limit)(root):
            raise too_deep(limit)
        return root

    def properties(self, element: Element, name: str) -> Element | None:
        """The `pPr`, `rPr` or `tcPr` of an element, wherever it is kept."""
        key = element.get(KEY)
        return child(element, name) if key is None else self._folded[int(key)]

    def _tree(self, data: bytes) -> Element:
        check_tags(data, self.config)
        data = _LATENT_STYLES.sub(b"", data) if b"<w:styles " in data[:200] else data
        if shorter := folded(data, len(self._folded)):
            with suppress(UnreadableError):  # An error must name a place in the part as it was written.
                root = parse_xml(shorter, self.config)
                self._folded += root[-1]
                return root
        return parse_xml(data, self.config)


@cache
def _is_deeper_than(limit: int) -> etree.XPath:
    return etree.XPath(f"boolean({'/*' * (limit + 1)})", regexp=False)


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
