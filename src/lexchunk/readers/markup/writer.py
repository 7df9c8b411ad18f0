"""Writes the text of a tree's elements: as it is, raised, as a note's label, or after a quotation."""

import re

from lexchunk.readers.markup.colours import blacked_out
from lexchunk.readers.markup.css.computed import CssStyle
from lexchunk.readers.markup.layout import Range, Typesetter
from lexchunk.readers.markup.roles import Role
from lexchunk.text import scripts
from lexchunk.text.symbols import symbol_text

_NOTE_LABEL = re.compile(
    r"\s*+[\[(]?(?:fn\s?)?(\*?\d{1,4}|[*†‡]{1,4}|[a-z]|[ivx]{1,6})[\])]?\.?(?:\s|\Z)", re.IGNORECASE
)
_PARAGRAPH_BREAK = re.compile(r"\S[ \t]*+\n[ \t]*+\n\s*+\S")
_ENDS_A_QUOTATION = re.compile(r"\s*+[.;,”’\")]++(?:\s++(?:and|or))?\s*+")
_BASE64 = re.compile(r"\s*+(?:data:[\w/+.-]++;base64,)?(?:[A-Za-z0-9+/]{60,}+\s*+)++[A-Za-z0-9+/]*+={0,2}\s*+")
_SHORTEST_DATA = 200


class TreeWriter:
    def __init__(self, layout: Typesetter, *, is_xml: bool) -> None:
        self.layout = layout
        self.note: Range | None = None
        """The note that is open."""
        self.awaits_label = False
        self.quotation_end = -1
        self._is_xml = is_xml
        self._preformatted = self._line_breaks = 0

    @property
    def wraps_plain_text(self) -> bool:
        """Most of the text is preformatted, or is in short lines that each end with a `<br>`."""
        size = self.layout.size
        return self._preformatted > 0.6 * size or (self._line_breaks >= 20 and size < 90 * self._line_breaks)

    def write(self, text: str, style: CssStyle) -> None:
        layout = self.layout
        layout.font, layout.setting = style.font, style.setting
        if style.symbol_font:
            text = symbol_text(style.symbol_font, text)
        if style.font.is_covered:
            text = blacked_out(text)
        if self.awaits_label and not text.isspace():
            text = self._write_note_label(text)
        if layout.size == self.quotation_end and _ENDS_A_QUOTATION.fullmatch(text):
            layout.resume()
            text = text.lstrip()
        if len(text) > _SHORTEST_DATA and _BASE64.fullmatch(text):
            return  # an image or a file, embedded
        if style.is_preformatted or (self._is_xml and "\n" in text and _PARAGRAPH_BREAK.search(text)):
            self._preformatted += len(" ".join(text.split())) if "\n" in text else 0
            layout.write_preformatted(text)
        else:
            layout.write(text)

    def write_marker(self, text: str, style: CssStyle) -> None:
        """Text that is declared to refer to notes. At the start of a note it is that note's label."""
        if self._opens_note(text):
            self.write(text, style)
            return
        self._use(style)
        for label in scripts.note_labels(text) or filter(None, [text.strip("[]() ")]):
            self.layout.write_marker(label)

    def write_script(self, text: str, style: CssStyle) -> None:
        text = symbol_text(style.symbol_font, text)
        self._use(style)
        if style.script == "lowered":
            self.layout.write_lowered(text)
        elif self._opens_note(text):
            self.write(text, style)
        else:
            self.layout.write_raised(text)

    def write_fraction(self, text: str, style: CssStyle) -> bool:
        """False if the text is no fraction."""
        numerator, slash, denominator = text.replace("⁄", "/").partition("/")
        if slash:
            self._use(style).write(scripts.fraction(numerator, denominator, self.layout.before()))
        return bool(slash)

    def write_label(self, label: str, style: CssStyle, level: int | None) -> None:
        """An item's automatic number, which is marked as a label if it has a level."""
        if level is None:
            self._use(style).write(label)
            self.layout.hold_block()
        else:
            self._use(style).write_label(label, level)

    def write_before(self, text: str) -> None:
        if text.isspace():
            self.layout.separate(" ")
        else:
            self.layout.prefix += text

    def write_after(self, text: str, style: CssStyle, *, is_pair: bool) -> None:
        """What the viewer adds round an empty element is left out."""
        if is_pair and self.layout.prefix:
            self.layout.prefix = ""
        elif text:
            self.layout.resume()
            self._use(style).write(text)

    def break_line(self, *, is_one_block: bool, is_after_words: bool) -> None:
        if is_one_block:
            self.layout.separate(" ")
        else:
            self._line_breaks += is_after_words
            self.layout.break_line()

    def begin_cell(self, role: Role, *, is_in_row: bool) -> None:
        if role.label:
            self.layout.glue(ahead=True)
            return
        self.layout.separate(" ")
        for _ in range(role.level * is_in_row):
            self.layout.next_cell()

    def open_note(self, label: str | None) -> None:
        self.note = self.layout.open("footnote", label and label.strip(" .[]()"))
        self.awaits_label = True

    def close_note(self) -> None:
        if self.note:
            self.layout.close(self.note)
        self.note, self.awaits_label = None, False

    def _use(self, style: CssStyle) -> Typesetter:
        self.layout.font, self.layout.setting = style.font, style.setting
        return self.layout

    def _opens_note(self, label: str) -> bool:
        """The Federal Register sets the notes for `¹³ ¹⁴` in one element, with a paragraph for each."""
        if self.note and not self.awaits_label and not self.layout.before() and _NOTE_LABEL.fullmatch(label):
            self.close_note()
            self.open_note(None)
        return self.awaits_label

    def _write_note_label(self, text: str) -> str:
        """Starts the note with its label, printed in `text` or only declared, and gives the rest of `text`."""
        self.awaits_label = False
        note, match = self.note, _NOTE_LABEL.match(text)
        if note is None:
            return text
        if match and match[1].isalpha() and match[1] == match[0].strip() and match.end() < len(text):
            match = None  # "A later case…"
        if match and note.label in (None, "", match[1]):
            note.label, printed, text = match[1], match[0], text[match.end() :]
        elif note.label:
            printed = note.label
        else:
            return text
        self.layout.write(printed)
        self.layout.hold_block()
        return text
