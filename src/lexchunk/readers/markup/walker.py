"""Walks a tree of markup, without recursion, and lays its text out by each element's role."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Any

from lxml import etree

from lexchunk.model.source import Mark, MarkKind
from lexchunk.readers.content import Content
from lexchunk.readers.limits import too_deep
from lexchunk.readers.markup.conventions import caption_value, with_conventions
from lexchunk.readers.markup.layout import Layout, Range
from lexchunk.readers.markup.numerals import numeral, whole_number
from lexchunk.readers.markup.vocabulary import (
    BLOCK,
    INLINE,
    SKIP,
    Element,
    Role,
    is_html,
    name_of,
    page_break_side,
    role_of,
    short_text,
)

_BLOCK_KINDS = frozenset(
    {"block", "preformatted", "heading", "row", "line", "list", "item", "footnote", "part", "removed", "caption"}
)
_NOTE_LABEL = re.compile(r"\s*+[\[(]?(?:fn\s?)?(\d{1,4}|[*†‡]{1,4}|[a-z]|[ivx]{1,6})[\])]?\.?(?:\s|\Z)", re.IGNORECASE)
_PARAGRAPH_BREAK = re.compile(r"\S[ \t]*+\n[ \t]*+\n\s*+\S")
_CAPTION_REACH = 2000


def lay_out_tree(root: Element, max_nesting: int, *, is_xml: bool) -> Content:
    walker = _Walker(Layout(keeps_lines=False), max_nesting, is_xml)
    walker.walk(root)
    if walker.wraps_plain_text:
        walker = _Walker(Layout(keeps_lines=True), max_nesting, is_xml)
        walker.walk(root)
    text, marks = walker.layout.finish()
    first_page = root.get("firstpage") or walker.first_page
    if first_page and any(mark.kind == "page" for mark in marks):
        marks.append(Mark("page", 0, 0, first_page))
    return Content(text, with_conventions(text, marks, walker.page_breaks), **walker.caption)


@dataclass(slots=True)
class _Frame:
    """An element that is open, and what holds for the text inside it."""

    role: Role
    block: tuple[MarkKind, int] = ("paragraph", 0)
    is_preformatted: bool = False
    is_mixed: bool = False
    in_note: bool = False
    in_removed: bool = False
    is_one_block: bool = False
    opened: Range | None = None
    number: int = 0


class _Walker:
    def __init__(self, layout: Layout, max_nesting: int, is_xml: bool) -> None:
        self.layout = layout
        self.caption: dict[str, Any] = {}
        self.page_breaks: list[int] = []
        self.first_page: str | None = None
        self._max_nesting = max_nesting
        self._is_xml = is_xml
        self._frames = [_Frame(BLOCK)]
        self._postponed: list[Element] = []
        self._unlabelled: Range | None = None
        self._preformatted = self._line_breaks = 0

    @property
    def wraps_plain_text(self) -> bool:
        """Most of the text is preformatted, or is in short lines that each end with a `<br>`."""
        size = self.layout.size
        return self._preformatted > 0.6 * size or (self._line_breaks >= 20 and size < 90 * self._line_breaks)

    def walk(self, root: Element) -> None:
        self._postponed.append(root)
        for top in self._postponed:  # grows as we go
            events = etree.iterwalk(top, events=("start", "end"))
            for event, element in events:
                if event == "start":
                    if self._enter(element, is_top=element is top):
                        self._text(element.text)
                    else:
                        events.skip_subtree()
                else:
                    self._leave(element)
                    if element is not top:
                        self._text(element.tail)

    def _enter(self, element: Element, *, is_top: bool) -> bool:
        """Whether the element's content is to be read now."""
        parent = self._frames[-1]
        if len(self._frames) > self._max_nesting:
            raise too_deep(self._max_nesting)
        role = self._role(element, parent)
        if role.kind == "footnote" and parent.is_mixed and not is_top:
            self._postponed.append(element)  # A note in mid-sentence must not cut the sentence.
            role = SKIP
        frame = _Frame(role, parent.block, parent.is_preformatted, in_note=parent.in_note)
        frame.in_removed = parent.in_removed or role.kind == "removed"
        frame.is_one_block = parent.is_one_block or role.kind in ("heading", "row", "line")
        frame.is_mixed = parent.is_mixed if role is INLINE else False
        self._frames.append(frame)
        if role.kind == "skip":
            return False
        if role.kind in _BLOCK_KINDS:
            self._break(parent)
        if page_break_side(element) == "before":
            self.page_breaks.append(self.layout.size)
        self.first_page = self.first_page or element.get("data-firstpage")
        if role is not INLINE and role is not BLOCK:
            self._begin(element, frame, parent)
        if element.tag == "page" and frame.is_preformatted:  # EDGAR's page break, which the parser took for a tag
            self.layout.write_preformatted("<PAGE>" if self.layout.keeps_lines else "")
        return True

    def _role(self, element: Element, parent: _Frame) -> Role:
        role = role_of(element, len(self._frames), is_xml=self._is_xml)
        if role is None:
            among_words = parent.is_mixed or parent.role.kind in ("inline", "heading", "label", "cell", "marker")
            return INLINE if not self._is_xml or among_words or (element.tail or "").strip() else BLOCK
        if role.kind == "item" and not parent.in_note and _lists_notes(element.getparent()):
            parent.number += 1
            return Role("footnote", str(parent.number))
        if parent.in_note and role.kind in ("footnote", "heading", "part"):
            return BLOCK
        if parent.in_removed and role.kind == "heading":  # an entry in a table of contents
            return BLOCK
        if role.kind in ("label", "block", "heading", "caption") and parent.is_mixed and not is_html(element):
            return INLINE  # "the <court>Tax Court</court> held"
        return role

    def _begin(self, element: Element, frame: _Frame, parent: _Frame) -> None:
        layout, role = self.layout, frame.role
        match role.kind:
            case "heading" | "row" if not parent.is_one_block:
                frame.block = layout.block = (role.kind, role.level)
            case "preformatted" | "preformatted_inline":
                frame.is_preformatted = True
            case "line_break" if parent.is_one_block:
                layout.separate(" ")
            case "line_break":
                self._line_breaks += parent.is_mixed
                layout.break_line()
            case "cell":
                layout.separate("\t" if parent.role.kind == "row" else " ")
            case "marker":
                layout.glue()
            case "list":
                frame.number = whole_number(element.get("start"), 1) - 1
            case "item" if parent.role.kind == "list" and element.getparent().tag == "ol":
                parent.number = whole_number(element.get("value"), parent.number + 1)
                layout.write(numeral(parent.number, element.getparent().get("type") or "1") + ".")
                layout.hold_block()
            case "footnote":
                label = role.label or element.get("label") or element.get("data-label") or element.get("marker")
                frame.opened = self._unlabelled = layout.open("footnote", label and label.strip(" .[]()"))
                frame.in_note = True
            case "page" | "part" | "removed":
                frame.opened = layout.open(role.kind, role.label)
            case "removed_inline":
                frame.opened = layout.open("removed", role.label)
            case "caption" if role.label and role.label not in self.caption and layout.size < _CAPTION_REACH:
                # Any web page may have a `class="date"`: it is a filing date only under a case's name.
                is_case = (
                    role.label != "date_filed"
                    or self.caption
                    or "decisiondate" in (name_of(element), element.get("class"))
                )
                if is_case and (value := caption_value(role.label, short_text(element, 400) or "")):
                    self.caption[role.label] = value
                    frame.opened = layout.open("removed", role.label)

    def _leave(self, element: Element) -> None:
        frame = self._frames.pop()
        parent, kind = self._frames[-1], frame.role.kind
        if frame.opened is not None:
            self.layout.close(frame.opened)
        if kind == "footnote":
            self._unlabelled = None
        if kind == "label":
            self.layout.hold_block()
        elif kind in _BLOCK_KINDS:
            if not frame.in_note or kind == "footnote":
                self.layout.release_block()
            self._break(parent)
            self.layout.block = parent.block
        elif kind == "inline":
            parent.is_mixed |= frame.is_mixed
        if page_break_side(element) == "after":
            self.page_breaks.append(self.layout.size)

    def _break(self, parent: _Frame) -> None:
        """A row or a heading is one block, whatever is inside it."""
        parent.is_mixed = False
        if parent.is_one_block:
            self.layout.separate(" ")
        else:
            self.layout.end_block()

    def _text(self, text: str | None) -> None:
        if not text:
            return
        frame = self._frames[-1]
        if not text.isspace():
            frame.is_mixed = True
            if self._unlabelled is not None and frame.role.kind != "page":
                text = self._write_note_label(self._unlabelled, text)
        if frame.is_preformatted or (self._is_xml and _PARAGRAPH_BREAK.search(text)):
            self._preformatted += len(" ".join(text.split()))
            self.layout.write_preformatted(text)
        else:
            self.layout.write(text)

    def _write_note_label(self, note: Range, text: str) -> str:
        """Starts the note with its label, printed in `text` or only declared, and gives the rest of `text`."""
        self._unlabelled = None
        match = _NOTE_LABEL.match(text)
        if match and match[1].isalpha() and match[1] == match[0].strip() and match.end() < len(text):
            match = None  # "A later case…"
        if match and note.label in (None, match[1]):
            note.label, printed, text = match[1], match[0], text[match.end() :]
        elif note.label:
            printed = note.label
        else:
            return text
        self.layout.write(printed)
        self.layout.hold_block()
        return text


def _lists_notes(parent: Element | None) -> bool:
    """`<section class="footnotes"><ol><li>`, as Markdown converters write notes."""
    if parent is None or parent.tag != "ol":
        return False
    holders = (parent, parent.getparent())
    return any(holder is not None and "footnotes" in (holder.get("class") or "").split() for holder in holders)
