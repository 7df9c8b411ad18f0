"""Builds a document's text, one block a line, and notes where each mark falls in it."""

from __future__ import annotations

import re
from dataclasses import dataclass

from lexchunk.model.source import Mark, MarkKind

_SPACES = re.compile(r"[ \t\r\n\f]{2,}|[\t\r\n\f]")
_BLANK_LINE = re.compile(r"\n[ \t]*+\n")


@dataclass(slots=True)
class Range:
    """A mark that begins wherever the next text is written."""

    kind: MarkKind
    label: str | None
    start: int | None = None


class Layout:
    """With `keeps_lines`, line breaks stay and no blocks are marked, so the result is treated as plain text."""

    def __init__(self, *, keeps_lines: bool) -> None:
        self.keeps_lines = keeps_lines
        self.block: tuple[MarkKind, int] = ("paragraph", 0)
        """The kind and level of the block that text now written belongs to."""
        self.size = 0
        self._pieces: list[str] = []
        self._marks: list[Mark] = []
        self._waiting: list[Range] = []
        self._empty_pages: list[str | None] = []
        self._start: int | None = None
        self._written: tuple[MarkKind, int] = self.block
        self._line_start = 0
        self._gap = ""
        self._after_label = False

    def write(self, text: str) -> None:
        """Running text, in which any white space is one space."""
        words = text.strip()
        if text[:1].isspace():
            self.separate(" ")
        if words:
            self._append(_SPACES.sub(" ", words))
            self._gap = " " if text[-1].isspace() else ""

    def write_preformatted(self, text: str) -> None:
        if self.keeps_lines:
            if text:
                self._append(text)
            return
        for index, paragraph in enumerate(_BLANK_LINE.split(text)):
            if index:
                self.end_block()
            self.write(paragraph)

    def separate(self, gap: str) -> None:
        if self._gap in ("", " "):
            self._gap = gap

    def glue(self) -> None:
        if self._gap == " " and not self._after_label:
            self._gap = ""

    def break_line(self) -> None:
        if self.keeps_lines:
            self._gap = self._gap.strip(" \t") + "\n"
        elif self.block[0] == "paragraph" and (self._line_start == self.size or self._line_is_paragraph()):
            self.end_block()
        else:
            self.separate(" ")
        self._line_start = self.size

    def end_block(self) -> None:
        if self._after_label:
            self.separate(" ")
        elif self._start is not None:
            if not self.keeps_lines:
                self._marks.append(Mark(self._written[0], self._start, self.size, None, self._written[1]))
            self._start = None

    def hold_block(self) -> None:
        """What was just written is a label, such as `§ 1.2` or `(a)`, and the next block continues its line."""
        if self._start is not None:
            self._after_label = True
            self.separate(" ")

    def release_block(self) -> None:
        self._after_label = False

    def open(self, kind: MarkKind, label: str | None) -> Range:
        self._waiting.append(opened := Range(kind, label))
        return opened

    def close(self, opened: Range) -> None:
        if opened.start is not None:
            self._marks.append(Mark(opened.kind, opened.start, self.size, opened.label))
            return
        self._waiting.pop()  # Ranges nest, so it is the last.
        if opened.kind == "page":
            self._empty_pages.append(opened.label)

    def finish(self) -> tuple[str, list[Mark]]:
        self.release_block()
        self.end_block()
        return "".join(self._pieces), self._marks

    def _line_is_paragraph(self) -> bool:
        """Some pages end their paragraphs with a single `<br>`; a caption's short lines belong together."""
        return self.size - self._line_start > 100 and self._pieces[-1].rstrip("\"”’')").endswith((".", ":", ";", "?"))

    def _append(self, text: str) -> None:
        gap = self._gap
        if self._start is None:
            gap = "" if not self.size else "\n" if self._written[0] == self.block[0] == "row" else "\n\n"
            self._start = self._line_start = self.size + len(gap)
        self.size += len(gap)
        if self._waiting or self._empty_pages:
            for opened in self._waiting:
                opened.start = self.size
            self._marks += [Mark("page", self.size, self.size, label) for label in self._empty_pages[-1:]]
            self._waiting.clear()
            self._empty_pages.clear()
        self._pieces.append(gap + text)
        self.size += len(text)
        self._written, self._gap, self._after_label = self.block, "", False
