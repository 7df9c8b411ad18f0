"""A DOCX as one document: its body, its notes, and then its comments, headers and footers, which are not content."""

from collections.abc import Iterator
from functools import partial

from lexchunk.config import Config
from lexchunk.model.source import SourceDocument
from lexchunk.readers.formats import FORMATS, HEAD_BYTES, identify, load
from lexchunk.readers.markup.colours import WHITE
from lexchunk.readers.markup.conventions import with_conventions
from lexchunk.readers.raw import UnreadableError
from lexchunk.readers.word.blocks import Block, Phrase, WordParagraph, WordTable
from lexchunk.readers.word.controls import fill_bound_controls
from lexchunk.readers.word.elements import RELATED, Element, W, children
from lexchunk.readers.word.formats import Formats
from lexchunk.readers.word.notes import Notes
from lexchunk.readers.word.numbering import Lists
from lexchunk.readers.word.package import Package, packed
from lexchunk.readers.word.palette import Backdrop, Palette, over_pictures
from lexchunk.readers.word.story import Story
from lexchunk.readers.word.styles import Styles
from lexchunk.readers.word.writer import BlockWriter

_MARGINS = {"header": "running_header", "footer": "running_footer"}


def read_docx(data: bytes, doc_id: str, config: Config, outer: Package | None = None) -> SourceDocument:
    package = Package(data, config, outer)
    fill_bound_controls(package)
    palette, notes = Palette(package), Notes(package)
    if palette.has_bar(package.document):
        advice = "save it as a PDF, in which the words that it covers can be left out"
        raise UnreadableError("covered_text", f"a black shape is drawn over the document's text: {advice}")
    styles = Styles(package, palette)
    new_story = partial(Story, Formats(styles, Lists(styles)), notes, partial(_embedded, package))
    margins = _margins(package)
    page = palette.of_page([root for _, root in margins])
    body = [
        block
        for root in children(package.document, "body")
        for block in new_story().read(root, page, over_pictures(root))
    ]
    writer = BlockWriter(body)
    writer.write_blocks(body)
    if not writer.layout.size and next(package.document.iter(W + "drawing", W + "pict"), None) is not None:
        raise UnreadableError("needs_ocr", "the document holds pictures and no text: run OCR on it first")
    story = new_story()
    for label, note in notes.cited:
        writer.write_note(label, story.read(note, page))
    if writer.layout.size:
        for comment in children(package.part("comments"), "comment"):
            writer.write_removed(" ".join(_lines(story.read(comment, Backdrop(WHITE)))), "comment")
        lines = {line: reason for reason, root in margins for line in _lines(new_story().read(root, page))}
        for line, reason in lines.items():
            if any(map(str.isalpha, line)):
                writer.write_removed(line, reason)
    return _finished(writer, doc_id)


def read_flat_docx(data: bytes, doc_id: str, config: Config) -> SourceDocument:
    return read_docx(packed(data, config), doc_id, config)


def _finished(writer: BlockWriter, doc_id: str) -> SourceDocument:
    text, marks = writer.layout.finish()
    looks = tuple(writer.layout.looks)
    return SourceDocument(doc_id, text, marks=with_conventions(text, marks, [], looks), looks=looks)


def _margins(package: Package) -> list[tuple[str, Element]]:
    parts = [part for part in package.related.values() if part[0] in _MARGINS and not package.depth]
    return [(_MARGINS[kind], root) for kind, path in parts if (root := package.parse(path)) is not None]


def _lines(blocks: list[Block]) -> Iterator[str]:
    for block in blocks:
        if isinstance(block, WordParagraph):
            yield block.text
        elif isinstance(block, WordTable):
            yield from _lines([inner for row in block.rows for cell in row.cells for inner in cell.blocks])


def _embedded(package: Package, chunk: Element) -> SourceDocument:
    """A SmartArt diagram's words, or an `altChunk`: a file that Word sets into the text when it opens the document."""
    _, path = package.related.get(chunk.get(RELATED + "id") or chunk.get(RELATED + "dm"), ("", ""))
    if chunk.tag != W + "altChunk":
        diagram, writer = package.parse(path), BlockWriter([])
        for paragraph in () if diagram is None else diagram.iter("{*}p"):
            writer.write_blocks([WordParagraph([Phrase("".join(paragraph.itertext("{*}t", with_tail=False)))])])
        return _finished(writer, path)
    data = package.read(path)
    if data is None:
        raise UnreadableError("corrupt", "a file that the DOCX embeds is missing from it: fetch it again")
    try:
        format = identify(path, data[:HEAD_BYTES])
        if format in ("docx", "zip"):
            return read_docx(data, path, package.config, package)
        if format not in FORMATS or not FORMATS[format].document:
            raise UnreadableError("unsupported_format", "Word can't show a file of this kind")
        return load(FORMATS[format].document)(data, path, package.config)  # type: ignore[no-any-return]
    except UnreadableError as error:
        raise UnreadableError(error.reason, f"the embedded file {path}: {error.message}") from None
