"""The words of a paragraph: its runs, with their fields, symbols, equations, note markers and text boxes."""

import re
from collections.abc import Iterator

from lexchunk.readers.markup.colours import blacked_out
from lexchunk.readers.word import elements
from lexchunk.readers.word.blocks import Phrase, PhraseKind
from lexchunk.readers.word.elements import KEY, MATH, OFF, RELATED, WRAPPERS, Element, W, child, chosen
from lexchunk.readers.word.equations import equation_text
from lexchunk.readers.word.fields import Field, computed_result, symbol
from lexchunk.readers.word.notes import Notes
from lexchunk.readers.word.numbering import List, ListCounter, Lists
from lexchunk.readers.word.styles import RunFormat, RunFormats
from lexchunk.text.symbols import symbol_text

_RUN, _RUN_PROPERTIES, _TEXT = W + "r", W + "rPr", W + "t"
_UNREAD = (W + "proofErr", W + "bookmarkEnd")
_CHARACTERS = {W + "tab": " ", W + "ptab": " ", W + "noBreakHyphen": "-"}
_REFERENCES = {W + "footnoteReference": "footnote", W + "endnoteReference": "endnote"}
_EQUATIONS = (MATH + "oMath", MATH + "oMathPara")
_DRAWINGS = (W + "drawing", W + "pict", W + "object")
# A note's number or a power is short. Longer text that is shifted up or down was only being fitted to its line.
_SHIFTED_SCRIPT = re.compile(r"\s*+(?:[\W\d]{1,4}|\w)\s*+")
_SCRIPTS = ("raised", "lowered")
_LONGEST_SPAN = 5000


class Runs:
    """Reads the paragraphs of one story in order, since a field may run on from one to the next."""

    def __init__(self, lists: Lists, notes: Notes, counter: ListCounter) -> None:
        self.open_fields: list[Field] = []
        self.bookmarks: list[str] = []
        """Those that no paragraph has taken yet."""
        self._lists, self._notes, self._counter = lists, notes, counter
        self._link: str | None = None
        self._marked_next: tuple[str, str] | None = None
        """A note whose mark is the next text."""

    def begin(self, formats: RunFormats, place: tuple[List, int] | None, outline_level: int) -> None:
        """Starts a paragraph, whose words and text boxes are then gathered in `spans` and `boxes`."""
        self._formats, self._place, self._outline_level = formats, place, outline_level
        self.spans: list[Phrase] = []
        self.boxes: list[Element] = []
        self._is_fitted = False
        """The latest text is shifted up or down, but is no superscript or subscript."""

    def read(self, parent: Element) -> None:
        known = self._formats.known
        for element in parent:
            tag = element.tag
            if tag == _TEXT and (key := element.get(KEY)):  # a run that was folded
                format, text = known.get(key) or self._formats.of(element), element.text or ""
                self._add(symbol_text(format.symbol_font, text) if format.symbol_font else text, format)
            elif tag == _RUN:
                self._read_run(element, self._formats.of(element) if element.get(KEY) else self._formats.plain)
            elif tag not in _UNREAD:
                self._read_other(element, tag)

    def _read_other(self, element: Element, tag: str) -> None:
        if tag == W + "bookmarkStart":
            self.bookmarks.append(element.get(W + "name", ""))
        elif tag == W + "hyperlink":
            self._link = None if element.get(RELATED + "id") else element.get(W + "anchor")
            self.read(element)
            self._link = None
        elif tag in WRAPPERS:
            self.read(chosen(element))
        elif tag == W + "fldSimple":
            self.open_fields.append(Field(code=[element.get(W + "instr", "")]))
            self._begin_result()
            self.read(element)
            self._end_field(self._formats.of(next(element.iterchildren(_RUN, _TEXT), element)))
        elif tag in _EQUATIONS:
            for text in element.iter("{*}t"):
                format = self._formats.of(text if text.get(KEY) else text.getparent())
                if format.is_hidden or format.font.removed or format.font.is_covered:
                    text.text = blacked_out(text.text or "") * (format.font.is_covered and not format.is_hidden)
            self._add_computed(equation_text(element), self._formats.plain._replace(in_capitals=False))

    def _read_run(self, run: Element, format: RunFormat) -> None:
        for element in run:
            tag = element.tag
            if tag == _TEXT and not element.get(KEY):
                text = element.text or ""
                self._add(symbol_text(format.symbol_font, text) if format.symbol_font else text, format)
            elif tag == _RUN_PROPERTIES:
                format = self._formats.with_properties(elements.properties_of(element))
            elif tag in _CHARACTERS:
                self._add(_CHARACTERS[tag], format)
            else:
                self._read_special(element, tag, format)

    def _read_special(self, element: Element, tag: str, format: RunFormat) -> None:
        if tag == W + "fldChar":
            self._step_field(element, format)
        elif tag == W + "instrText" and self.open_fields:
            self.open_fields[-1].code.append(element.text or "")
        elif tag in (W + "br", W + "cr"):
            self._add(" ", format, "break")
            if element.get(W + "type") == "page":
                self._notes.end_page()
        elif tag == W + "lastRenderedPageBreak":
            self._notes.end_page()
        elif tag == W + "sym":
            shown = symbol(element.get(W + "font", ""), element.get(W + "char", ""))
            self._add(shown, format._replace(in_capitals=False))
        elif tag in _REFERENCES and element.get(W + "customMarkFollows", "0") not in OFF:
            self._marked_next = _REFERENCES[tag], element.get(W + "id")
        elif tag in _REFERENCES:
            self._cite(_REFERENCES[tag], element.get(W + "id"), None, format)
        elif tag in (W + "footnoteRef", W + "endnoteRef"):
            self.spans.append(Phrase("", format.font, "note_label"))
        elif tag == W + "ruby" and (base := child(element, "rubyBase")) is not None:
            self.read(base)
        elif tag in _DRAWINGS and not format.is_hidden:
            self.boxes += _text_boxes(element)
        elif tag in WRAPPERS:
            self._read_run(chosen(element), format)

    def _add(self, text: str, format: RunFormat, kind: PhraseKind | None = None) -> None:
        if self._marked_next and text.strip():
            note, self._marked_next = self._marked_next, None
            self._cite(*note, text.strip(), format)
            return
        font, own_kind, is_shifted, is_hidden, in_capitals, _ = format
        link, spans = self._link, self.spans
        if self.open_fields:
            inner = self.open_fields[-1]
            inner.has_result = inner.has_result or not inner.in_code
            if inner.hides:
                inner.code.append(text if inner.in_code else "")
                return
            font, link = (font._replace(removed=inner.removed), None) if inner.removed else (font, inner.link or link)
        if is_hidden or not text:
            return
        self._is_fitted = is_shifted and (self._is_fitted or not spans or not _SHIFTED_SCRIPT.fullmatch(text))
        kind = kind or ("text" if self._is_fitted else own_kind)
        if font.is_covered:
            text, kind = blacked_out(text), "text"
        elif in_capitals:
            text = text.upper()
        # Word divides runs anywhere, even between the digits of a raised 12.
        last = spans[-1] if spans else None
        if last and last.kind == kind and last.link == link and len(last.text) < _LONGEST_SPAN:
            is_alike = last.font == font if kind == "text" else kind in _SCRIPTS and last.font.removed == font.removed
            if is_alike:
                last.text += text
                return
        spans.append(Phrase(text, font, kind, link))

    def _add_computed(self, text: str, format: RunFormat) -> None:
        """A 7 and then a built half are `7 1/2`."""
        follows_digit = self.spans and self.spans[-1].text[-1:].isdigit()
        self._add(f" {text}" if follows_digit and text[:1].isdigit() else text, format)

    def _cite(self, kind: str, note_id: str, mark: str | None, format: RunFormat) -> None:
        if label := self._notes.cite(kind, note_id, mark, is_shown=not format.is_hidden):
            self._add(label, format._replace(in_capitals=False), "marker")

    def _step_field(self, element: Element, format: RunFormat) -> None:
        step = element.get(W + "fldCharType")
        if step == "begin":
            self.open_fields.append(Field(child(element, "ffData")))
        elif step == "separate" and self.open_fields:
            self._begin_result()
        elif step == "end":
            self._end_field(format)

    def _begin_result(self) -> None:
        self.open_fields[-1].begin_result(self.open_fields[-2] if len(self.open_fields) > 1 else None)

    def _end_field(self, format: RunFormat) -> None:
        if self.open_fields and not (done := self.open_fields.pop()).has_result:
            shown = computed_result(done, self._lists, self._counter, self._place, self._outline_level)
            self._add_computed(shown, format)


def _text_boxes(drawing: Element) -> Iterator[Element]:
    """The boxes and SmartArt diagrams that lie in no other box, and in no shape that is hidden."""
    shapes = list(elements.content_of(drawing))
    if any(shape.tag.endswith("}docPr") and shape.get("hidden", "0") not in OFF for shape in shapes):
        return
    for shape in shapes:
        if shape.tag == W + "txbxContent" or shape.tag.endswith("/diagram}relIds"):
            yield shape
        elif "visibility:hidden" not in shape.get("style", ""):
            yield from _text_boxes(shape)
