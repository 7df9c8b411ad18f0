"""Builds a document's text, one block a line, and notes where each mark falls in it and how each block looks."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from lexchunk.model.source import Look, Mark, MarkKind, shifted
from lexchunk.readers.markup.colours import BAR, blacked_out
from lexchunk.readers.markup.fonts import FLUSH, PLAIN, Font, Setting, describe_block
from lexchunk.text import scripts

# Chinese and Japanese put no space between words, so a line may end anywhere in the source.
_UNSPACED = re.compile("[\u2e80-\u312f\u3190-\u9fff\uf900-\ufaff\ufe30-\ufe4f\uff00-\uff9f\U00020000-\U0003ffff]")
_BREAK_IN_WORDS = re.compile(r"(?<=(\S))[ \t]*+\n\s*+(?=(\S))")
_BLANK_LINE = re.compile(r"\n[ \t]*+\n")
_OVER_A_DENOMINATOR = re.compile(r"\s*+[/⁄]\s*+(?:\d|\Z)")
_OPENS_SECTION = re.compile(r"(?:Sec\.|Section|§)\s?\d[\w.-]*\.\s+[A-Z(]")
_LONGEST_CAPTION_LINE = 100


@dataclass(slots=True, eq=False)
class Range:
    """A mark that begins wherever the next text is written."""

    kind: MarkKind
    label: str | None
    level: int = 0
    start: int | None = None


class Typesetter:
    """With `keeps_lines`, line breaks stay and no blocks are marked, so the result is treated as plain text."""

    def __init__(self, *, keeps_lines: bool, line_break: str = " ") -> None:
        self.keeps_lines = keeps_lines
        self._line_gap = line_break
        """Stands for a line break inside a block."""
        self.block: tuple[MarkKind, int] = ("paragraph", 0)
        """The kind and level of the block that text now written belongs to. A row at level 1 is a header row."""
        self.font = PLAIN
        """That of the text now written. The looks, the emphasis marks and the removed ranges follow from it."""
        self.setting = FLUSH
        """That of the next block to begin."""
        self.prefix = ""
        """Goes in front of the next words, in whatever block they are: an opening quotation mark."""
        self.size = 0
        self.looks: list[Look] = []
        self._faces = {"": 0}
        self._pieces: list[str] = []
        self._marks: list[Mark] = []
        self._waiting: list[Range] = []
        self._empty: dict[object, Range] = {}
        """The anchors, and the last page, that were closed empty. They mark where the next text starts."""
        self._start: int | None = None
        self.is_open = False
        """A block has begun, and has not ended."""
        self._written: tuple[MarkKind, int] = self.block
        self._set: Setting = FLUSH
        self._runs: list[tuple[int, int, Font]] = []
        """For each change of font in this block: where the text before it ends, where its own starts, and the font."""
        self._numerator: tuple[int, str] | None = None
        """The last piece, if it is a raised number that a slash would make a numerator: its index, and the number."""
        self._line_start = 0
        self._line_break = self._wrapped_at = -1
        self._gap = ""
        self._after_label = self._is_glued = False

    def write(self, text: str) -> None:
        """Running text, in which any white space is one space."""
        if self._numerator and _OVER_A_DENOMINATOR.match(text):
            self._lower_numerator(*self._numerator)
            text = "/" + text.lstrip()[1:].lstrip()
        words = text.strip()
        if text[:1].isspace():
            self.space(text[: len(text) - len(text.lstrip())])
        if words:
            if "\n" in words or "\t" in words or "\r" in words or "\f" in words:
                if not words.isascii() and _UNSPACED.search(words):
                    words = _BREAK_IN_WORDS.sub(_joined_up, words)
                words = words.replace("\n", " ").replace("\t", " ").replace("\r", " ").replace("\f", " ")
            while "  " in words:
                words = words.replace("  ", " ")
            self._append(words)
            if text[-1].isspace():
                self.space(text[len(text.rstrip()) :])

    def space(self, white: str) -> None:
        if "\n" in white:
            self._wrapped_at = self.size
        if self.is_open and not self._gap:
            self._gap = " "

    def write_preformatted(self, text: str) -> None:
        if self.keeps_lines:
            if text:
                self._append(text)
            return
        for index, paragraph in enumerate(_BLANK_LINE.split(text)):
            if index:
                self.end_block()
            self.write(paragraph)

    def write_label(self, label: str, level: int = 0) -> None:
        """A block's number or letter, as printed. What is written next continues its line."""
        opened = self.open("label", None, level)
        self.write(label)
        self.close(opened)
        self.hold_block()

    def write_marker(self, label: str) -> None:
        """A reference to the note with this label."""
        self.glue()
        self._append(written := scripts.marker(label))
        if not self.font.is_covered:
            self._marks.append(Mark("marker", self.size - len(written), self.size, label))

    def write_raised(self, text: str, *, may_be_marker: bool = True) -> None:
        """A whole stretch of raised text: a power, an ordinal's ending, a numerator or, by its form, a note marker."""
        words, before = text.strip(), self.before()
        if not words or self.font.is_covered:
            self.write(text)
            return
        if text[0].isspace():
            self.separate(" ")
        labels = scripts.note_labels(words, before) if may_be_marker else []
        for label in labels:
            self.write_marker(label)
        if not labels:
            self.write(scripts.raised(words, before))
        if words.isdecimal() and not (before[-1:].isalpha() and scripts.is_power(words, before)):
            self._numerator = (len(self._pieces) - 1, words)
        if text[-1].isspace():
            self.separate(" ")

    def write_lowered(self, text: str) -> None:
        self.write(" " * text[:1].isspace() + scripts.lowered(text, self.before()) + " " * text[-1:].isspace())

    def before(self) -> str:
        """The last words of the block so far, with the space that is due after them."""
        if self._start is None or not self.is_open:
            return ""
        return "".join(piece[-40:] for piece in self._pieces[-3:])[self._start - self.size :] + self._gap

    def separate(self, gap: str) -> None:
        if self.is_open and self._gap in ("", " "):
            self._gap = gap

    def next_cell(self) -> None:
        """Ends a cell of a row. An empty cell keeps its tab, so that the cells after it stay under their headers."""
        self._gap = self._gap.strip(" ") + "\t"

    def glue(self, *, ahead: bool = False) -> None:
        """Drops the space that is due and, if `ahead`, any more that comes before the next words."""
        self._is_glued = ahead
        if self._gap == " " and not self._after_label:
            self._gap = ""

    def break_line(self) -> None:
        if self.keeps_lines:
            self._gap = self._gap.strip(" \t") + "\n"
        elif self.block[0] == "paragraph" and (self._line_start == self.size or self._line_is_paragraph()):
            self.end_block()
        else:
            self.separate(self._line_gap)
        self._line_start = self._line_break = self._wrapped_at = self.size

    def end_block(self) -> None:
        if self._after_label:
            self.separate(" ")
        else:
            self.is_open, self._gap, self._numerator = False, self._gap.strip("\t"), None

    def force_end(self, block: tuple[MarkKind, int] | None = None) -> None:
        """Ends the block even after a label, and gives it this kind and level if there is one."""
        self._written, self._after_label = block or self._written, False
        self.end_block()

    def resume(self) -> None:
        """What is written next is glued to the last block, though that has ended: the `”.` after quoted paragraphs."""
        if self._start is not None and not self.is_open and self._written[0] != "row":
            self.is_open, self.block, self._gap = True, self._written, ""
        self.glue()

    def embed(self, text: str, marks: Iterable[Mark], looks: Iterable[Look]) -> None:
        """Adds a document that is laid out already, after a blank line."""
        self.force_end()
        if not text:
            return
        self.block = ("paragraph", 0)
        self._append(text)
        self._start, self.is_open, self._runs = None, False, []
        shift = self.size - len(text)
        self._marks += shifted(marks, shift)
        self.looks += [look._replace(start=look.start + shift, end=look.end + shift) for look in looks]

    def hold_block(self) -> None:
        """What was just written is a label, such as `§ 1.2` or `(a)`, and the next block continues its line."""
        if self.is_open:
            self._after_label = True
            self.separate(" ")

    def release_block(self) -> None:
        self._after_label = False

    def open(self, kind: MarkKind, label: str | None = None, level: int = 0) -> Range:
        self._waiting.append(opened := Range(kind, label, level))
        return opened

    def close(self, opened: Range) -> None:
        """A range in which nothing was written gives no mark, but for a page or an anchor."""
        if opened.start is not None:
            self._marks.append(Mark(opened.kind, opened.start, self.size, opened.label, opened.level))
            return
        self._waiting.remove(opened)
        if opened.kind in ("page", "anchor"):
            self._empty[opened.kind == "page" or opened.label] = opened

    def finish(self) -> tuple[str, list[Mark]]:
        self._mark_block()
        return "".join(self._pieces), self._marks

    def _line_is_paragraph(self) -> bool:
        """Some pages end their paragraphs with a single `<br>`; a caption's short lines belong together."""
        is_long = self.size - self._line_start > _LONGEST_CAPTION_LINE
        return is_long and self._pieces[-1].rstrip("\"”’')").endswith((".", ":", ";", "?"))

    def _starts_paragraph(self, text: str) -> bool:
        """A line break also parts a bold title from its text, and a code's section from the note above it."""
        if self.keeps_lines or self.block[0] != "paragraph" or self._start is None or not self.is_open:
            return False
        is_under_bold = not self.font.bold and all(font.bold for _, _, font in self._runs)
        is_under_title = is_under_bold and self.size - self._start < _LONGEST_CAPTION_LINE and not text[0].islower()
        return is_under_title or (_OPENS_SECTION.match(text) is not None and self._pieces[-1][-1] in ".)]")

    def _append(self, text: str) -> None:
        if self.font.is_covered:
            text = blacked_out(text)
            if text == BAR and self.is_open and self._gap in ("", " ") and self._pieces[-1].endswith(BAR):
                self._gap = ""
                return
        if self._line_break == self.size and self._starts_paragraph(text):
            self.end_block()
        gap, end = self._gap, self.size
        if self.prefix:
            text, self.prefix = self.prefix + text, ""
        if gap == " " and (self._is_glued or (self._after_label and self._pieces[-1].endswith("—"))):
            gap = ""
        elif gap == " " and self._wrapped_at == end and not self._after_label:
            gap = "" if _UNSPACED.match(text) and _UNSPACED.match(self._pieces[-1][-1]) else gap
        if not self.is_open:
            self._mark_block()
            self.is_open = True
            empty_cells = "\t" * gap.count("\t") if self.block[0] == "row" else ""
            gap = "" if not end else "\n" if self._written[0] == self.block[0] == "row" else "\n\n"
            self._start = self._line_start = end + len(gap)
            gap += empty_cells
            self._set = self.setting
        self.size += len(gap)
        if not self._runs or self._runs[-1][2] != self.font:
            self._runs.append((end, self.size, self.font))
        if self._waiting or self._empty:
            for opened in self._waiting:
                opened.start = self._start if opened.kind == "table" else self.size
            self._marks += [Mark(each.kind, self.size, self.size, each.label) for each in self._empty.values()]
            self._waiting.clear()
            self._empty.clear()
        self._pieces.append(gap + text)
        self.size += len(text)
        self._written, self._gap, self._numerator = self.block, "", None
        self._after_label = self._is_glued = False

    def _lower_numerator(self, index: int, number: str) -> None:
        """`7<sup>1</sup>/<sub>2</sub>` shows only at its slash that the 1 was neither a marker nor a power."""
        piece = self._pieces[index]
        written = piece.lstrip()
        start = self.size - len(written)
        follows_word = written == piece and index and self._pieces[index - 1][-1].isalnum()
        number = " " * bool(follows_word) + number
        self._pieces[index] = piece.removesuffix(written) + number
        old_end, self.size, self._gap = self.size, start + len(number), ""
        ending_here = []
        while self._marks and self._marks[-1].end == old_end:
            ending_here.append(self._marks.pop())
        self._marks += [mark._replace(end=self.size) for mark in ending_here if mark.kind != "marker"]

    def _mark_block(self) -> None:
        start, self._start = self._start, None
        if start is None:
            return
        if not self.keeps_lines:
            kind, level = self._written
            is_row = kind == "row"
            self._marks.append(
                Mark(kind, start, self.size, "header" if is_row and level else None, level * (not is_row))
            )
        font, marks = describe_block(self._runs, self.size)
        self._runs = []
        self._marks += [mark for mark in marks if mark.kind == "removed"] if self.keeps_lines else marks
        if (font != PLAIN or self._set != FLUSH) and not self.keeps_lines:
            face = self._faces.setdefault(font.face, len(self._faces))
            self.looks.append(Look(start, self.size, *font[:4], *self._set, font=face, colour=font.colour))


def _joined_up(line_break: re.Match[str]) -> str:
    return "" if all(map(_UNSPACED.match, line_break.groups())) else line_break[0]
