"""Writes a DOCX's blocks as text, with the marks and looks that its outline is found from."""

import re
from collections import Counter
from collections.abc import Iterable

from lexchunk.readers.markup.fonts import FLUSH, PLAIN, Font
from lexchunk.readers.markup.layout import Typesetter
from lexchunk.readers.word import tables
from lexchunk.readers.word.blocks import Block, Phrase, WordParagraph, WordTable

_LONGEST_HEADING = 200
_LONGEST_TITLE_WITH_A_STOP = 80
_LIST_ITEM_END = re.compile(r"[;,](?: and| or)?\Z")
_PAGE_AT_END = re.compile(r"(?:\d|\b[ivx]{1,6})\Z")
# Note markers, powers and the like are short. A longer passage was raised only to make it small.
_LONGEST_SCRIPT = 30
_BRACKETS = {"(": ")", "[": "]"}


class BlockWriter:
    def __init__(self, body: list[Block]) -> None:
        self.layout = Typesetter(keeps_lines=False)
        self._in_note = False
        # Contracts put whole clauses in Heading 2, for the sake of its numbering. Their short clauses are no headings.
        votes: Counter[tuple[str, int]] = Counter()
        for block in body:
            if isinstance(block, WordParagraph) and block.outline_level:
                votes[block.style, block.outline_level] += 1 if _is_clause(block.text) else -1
        self._clause_styles = {style for style, count in votes.items() if count > 0}

    def write_blocks(self, blocks: Iterable[Block]) -> None:
        for block in blocks:
            if isinstance(block, WordParagraph):
                self._write_paragraph(block)
            elif not isinstance(block, WordTable):
                self.layout.embed(block.text, block.marks, block.looks)
            elif (unwrapped := tables.as_blocks(block)) is not None:
                self.write_blocks(unwrapped)
            else:
                self._write_table(block)

    def write_note(self, label: str, blocks: list[Block]) -> None:
        layout, self._in_note = self.layout, True
        if blocks and isinstance(blocks[0], WordParagraph):
            blocks[0].spans = _after_label(blocks[0].spans, label)
        opened = layout.open("footnote", label or None)
        layout.block, layout.font, layout.setting = ("paragraph", 0), PLAIN, FLUSH
        layout.write(label)
        layout.hold_block()
        self.write_blocks(blocks)
        layout.force_end()
        layout.close(opened)

    def write_removed(self, text: str, reason: str) -> None:
        self._write_paragraph(WordParagraph([Phrase(text, Font(removed=reason))]))

    def _write_paragraph(self, paragraph: WordParagraph) -> None:
        layout, style = self.layout, paragraph.style
        layout.block = ("heading", paragraph.outline_level) if self._is_heading(paragraph) else ("paragraph", 0)
        layout.setting = paragraph.setting
        ranges = [layout.open("quotation")] if "quot" in style else []
        if style == "toc heading" or (style.startswith("toc ") and _PAGE_AT_END.search(paragraph.text)):
            ranges.append(layout.open("removed", "contents"))
        self._write_words(paragraph, marks_label=not self._in_note)
        if paragraph.spans or paragraph.label:
            layout.force_end()
        for opened in reversed(ranges):
            layout.close(opened)

    def _is_heading(self, paragraph: WordParagraph) -> bool:
        if self._in_note or not (paragraph.outline_level or paragraph.is_heading):
            return False
        is_for_clauses = (paragraph.style, paragraph.outline_level) in self._clause_styles
        return bool(paragraph.spans) and not is_for_clauses and not _is_clause(paragraph.text)

    def _write_table(self, table: WordTable) -> None:
        layout = self.layout
        layout.force_end()
        opened, headers = layout.open("table"), tables.header_rows(table)
        for index, row in enumerate(table.rows):
            cells, rest = tables.divide_row(row)
            layout.block, layout.setting = ("row", int(index < headers)), FLUSH
            for cell in cells:
                for paragraph in cell.blocks:
                    if isinstance(paragraph, WordParagraph):
                        layout.separate(" ")
                        self._write_words(paragraph, marks_label=False)
                for _ in range(cell.columns):
                    layout.next_cell()
            layout.force_end()
            self.write_blocks(rest)
        layout.close(opened)

    def _write_words(self, paragraph: WordParagraph, *, marks_label: bool) -> None:
        layout, label, spans = self.layout, paragraph.label, paragraph.spans
        anchors = [layout.open("anchor", name) for name in paragraph.anchors]
        if label:
            is_removed = spans and spans[0].font.removed != "struck" and all(span.font.removed for span in spans)
            layout.font = label.font._replace(removed=spans[0].font.removed) if is_removed else label.font
            if marks_label and label.level is not None:
                layout.write_label(label.text, label.level)
            else:
                layout.write(f"{label.text} ")
        if paragraph.title_spans:
            opened = layout.open("title")
            self._write_spans(spans[: paragraph.title_spans])
            layout.close(opened)
        self._write_spans(spans[paragraph.title_spans :])
        for opened in anchors:
            layout.close(opened)

    def _write_spans(self, spans: list[Phrase]) -> None:
        layout, link = self.layout, None
        if len(spans) > 2:
            _drop_brackets_round_markers(spans)
        for span in spans:
            if span.link != (link and link.label):
                if link:
                    layout.close(link)
                link = layout.open("link", span.link) if span.link else None
            text, layout.font, kind = span.text, span.font, span.kind
            if kind == "text":
                layout.write(text)
            elif len(text) > _LONGEST_SCRIPT:
                layout.write(f" {text} ")
            elif kind == "marker":
                layout.write_marker(text)
            elif kind == "raised":
                layout.write_raised(text)
            elif kind == "lowered":
                layout.write_lowered(text)
            elif kind == "break":
                layout.break_line()
        if link:
            layout.close(link)


def _is_clause(text: str) -> bool:
    is_sentence = len(text) > _LONGEST_TITLE_WITH_A_STOP and text.endswith((".", ":"))
    return is_sentence or len(text) > _LONGEST_HEADING or bool(_LIST_ITEM_END.search(text[-5:]))


def _drop_brackets_round_markers(spans: list[Phrase]) -> None:
    """A marker is written in brackets anyway, so the typed ones of `(1)` or `[1]` would be doubled."""
    for before, marker, after in zip(spans, spans[1:], spans[2:], strict=False):
        if marker.kind == "marker" and after.text and after.text[0] == _BRACKETS.get(before.text[-1:]):
            before.text, after.text = before.text[:-1], after.text[1:]


def _after_label(spans: list[Phrase], label: str) -> list[Phrase]:
    """A note's first words, less its label: Word's own, with any brackets or stop typed round it, or a typed one."""
    for index, span in enumerate(spans[:3]):
        is_typed = span.text.lstrip().startswith(label) and (span.kind == "raised" or not label.isalnum())
        if span.kind == "note_label" or (label and is_typed):
            own = Phrase(span.text.lstrip().removeprefix(label), span.font)
            first, *rest = [own, *spans[index + 1 :]] if own.text else spans[index + 1 :] or [own]
            first.text = re.sub(r"\A[.)\]](?!\S)", "", first.text)
            return [first, *rest]
        if span.text.strip(" (["):
            break
    return spans
