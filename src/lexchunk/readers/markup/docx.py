"""DOCX: the document as it reads with its tracked changes accepted, with its numbering, headings, tables and notes."""

from __future__ import annotations

import io
import re
import zipfile
from collections.abc import Iterator

from lxml import etree

from lexchunk.config import Config
from lexchunk.model.source import SourceDocument
from lexchunk.readers.limits import document_limit, too_large
from lexchunk.readers.markup.conventions import with_conventions
from lexchunk.readers.markup.docx_styles import Numbering, Styles, attribute, child
from lexchunk.readers.markup.layout import Layout
from lexchunk.readers.markup.numerals import numeral
from lexchunk.readers.markup.parsers import parse_xml
from lexchunk.readers.markup.vocabulary import Element, name_of
from lexchunk.readers.raw import UnreadableError
from lexchunk.readers.streams import Watched, read_document

_NOT_SHOWN = frozenset({"del", "movefrom", "fallback", "ppr", "rpr", "sdtpr", "sectpr", "tblpr", "trpr", "tcpr"})
_CHARACTERS = {"tab": " ", "ptab": " ", "nobreakhyphen": "-"}
_NOTE_STYLES = {"footnote": "1", "endnote": "i"}
_MAIN_PART = re.compile(r"word/document\d*\.xml")
_LONGEST_HEADING = 200
_LONGEST_ROW = 1500


def read_docx(data: bytes, doc_id: str, config: Config) -> SourceDocument:
    parts = _read_parts(data, config)
    writer = _Writer(parts)
    writer.write_blocks(parts["document"])
    writer.write_notes()
    text, marks = writer.layout.finish()
    if not text and next(parts["document"].iter("{*}drawing", "{*}pict"), None) is not None:
        raise UnreadableError("needs_ocr", "the document holds pictures and no text: run OCR on it first")
    if next(parts["document"].iter("{*}altChunk"), None) is not None:
        raise UnreadableError("unsupported_format", "the DOCX embeds other files: open it in Word and save it again")
    return SourceDocument(doc_id, text, marks=with_conventions(text, marks, []))


def _read_parts(data: bytes, config: Config) -> dict[str, Element]:
    source = Watched(io.BytesIO(data), len(data))
    with source.reading("DOCX"), zipfile.ZipFile(source) as archive:
        names = archive.namelist()
        main = next(filter(_MAIN_PART.fullmatch, names), None)
        if main is None:
            raise UnreadableError("unsupported_format", "this is a zip file with no Word document in it")
        paths = {name: f"word/{name}.xml" for name in ("styles", "numbering", "footnotes", "endnotes")}
        paths = {name: path for name, path in paths.items() if path in names} | {"document": main}
        if sum(archive.getinfo(path).file_size for path in paths.values()) > document_limit(config):
            raise too_large(config)
        contents = {name: read_document(archive.open(path), config) for name, path in paths.items()}
    return {name: parse_xml(content, config) for name, content in contents.items()}


def _shown(root: Element, *, stop_at: tuple[str, ...] = ()) -> Iterator[tuple[str, Element]]:
    """The elements under `root` that a reader sees, without those under any named in `stop_at`."""
    events = etree.iterwalk(root, events=("start",))
    next(events)
    for _, element in events:
        name = name_of(element)
        if name in _NOT_SHOWN or (name == "r" and _is_hidden(element)):
            events.skip_subtree()
            continue
        if name in stop_at:
            events.skip_subtree()
        yield name, element


def _is_hidden(run: Element) -> bool:
    vanish = child(child(run, "rPr"), "vanish")
    return vanish is not None and attribute(vanish, "val") not in ("0", "false")


class _Writer:
    def __init__(self, parts: dict[str, Element]) -> None:
        self.layout = Layout(keeps_lines=False)
        self._styles = Styles(parts.get("styles"))
        self._numbering = Numbering(parts.get("numbering"), self._styles)
        self._notes = {
            (kind, attribute(note, "id")): note for kind in _NOTE_STYLES for note in parts.get(f"{kind}s", ())
        }
        self._cited: list[tuple[str | None, Element]] = []
        self._note_counts = dict.fromkeys(_NOTE_STYLES, 0)
        self._text_boxes: list[Element] = []

    def write_blocks(self, root: Element) -> None:
        stack = [_shown(root, stop_at=("p", "tr"))]
        while stack:
            name, element = next(stack[-1], ("", None))
            if element is None:
                stack.pop()
            elif name == "p":
                self._write_paragraph(element)
            elif name == "tr" and _is_table_row(element):
                self._write_row(element)
            elif name == "tr":
                stack.append(_shown(element, stop_at=("p", "tr")))
            stack += [_shown(box, stop_at=("p", "tr")) for box in reversed(self._text_boxes)]
            self._text_boxes.clear()

    def write_notes(self) -> None:
        for label, note in self._cited:
            opened = self.layout.open("footnote", label)
            self.layout.block = ("paragraph", 0)
            self.layout.write(label or "")
            self.layout.hold_block()
            self.write_blocks(note)
            self.layout.release_block()
            self.layout.end_block()
            self.layout.close(opened)

    def _write_paragraph(self, paragraph: Element) -> None:
        style = self._styles.of(child(paragraph, "pPr"))
        text = _text_of(paragraph, _LONGEST_HEADING)
        # Contracts put whole clauses in Heading 2, for the sake of its numbering.
        is_heading = style.level and text is not None and not (len(text) > 80 and text.rstrip()[-1:] in ".;:")
        self.layout.block = ("heading", style.level) if is_heading else ("paragraph", 0)
        removed = self.layout.open("removed", "table_of_contents") if style.name.startswith("toc ") else None
        self._write_runs(paragraph)
        if removed:
            self.layout.close(removed)
        if not _is_deleted(paragraph):
            self.layout.end_block()

    def _write_row(self, row: Element) -> None:
        self.layout.end_block()
        self.layout.block = ("row", 0)
        for name, element in _shown(row, stop_at=("p",)):
            if name == "tc":
                self.layout.separate("\t")
            elif name == "p":
                self.layout.separate(" ")
                self._write_runs(element)
        self.layout.end_block()

    def _write_runs(self, paragraph: Element) -> None:
        layout = self.layout
        label = None if _is_deleted(paragraph) else self._numbering.next_label(child(paragraph, "pPr"))
        if label:
            layout.write(f"{label} ")
        for name, element in _shown(paragraph, stop_at=("txbxcontent",)):
            if name == "t":
                layout.write(element.text or "")
            elif name in _CHARACTERS:
                layout.write(_CHARACTERS[name])
            elif name in ("br", "cr"):
                layout.break_line()
            elif name in ("footnotereference", "endnotereference"):
                self._cite(name.removesuffix("reference"), element)
            elif name == "txbxcontent":
                self._text_boxes.append(element)

    def _cite(self, kind: str, reference: Element) -> None:
        note = self._notes.pop((kind, attribute(reference, "id")), None)
        if note is None:
            return
        self.layout.glue()
        label = None
        # A custom mark, such as an asterisk, is ordinary text in both the body and the note.
        if attribute(reference, "customMarkFollows") not in ("1", "true"):
            self._note_counts[kind] += 1
            label = numeral(self._note_counts[kind], _NOTE_STYLES[kind])
            self.layout.write(label)
        self._cited.append((label, note))


def _text_of(root: Element, limit: int) -> str | None:
    text = ""
    for count, (name, element) in enumerate(_shown(root)):
        text += (element.text or "") if name == "t" else ""
        if len(text) > limit or count > limit or name == "tbl":
            return None
    return text


def _is_table_row(row: Element) -> bool:
    """Rather than a frame round paragraphs."""
    return _text_of(row, _LONGEST_ROW) is not None


def _is_deleted(paragraph: Element) -> bool:
    """A tracked change removes the paragraph's end, so what is left of it joins the next."""
    properties = child(child(paragraph, "pPr"), "rPr")
    return child(properties, "del") is not None or child(properties, "moveFrom") is not None
