"""Walks a tree of markup, without recursion, and lays its text out by each element's role and style."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Any

from lxml import etree

from lexchunk.model.source import MarkKind
from lexchunk.readers.limits import too_deep
from lexchunk.readers.markup.css.computed import Style, cascaded
from lexchunk.readers.markup.css.counters import Counters
from lexchunk.readers.markup.css.styles import Styles
from lexchunk.readers.markup.elements import Element, all_text, name_of, short_text
from lexchunk.readers.markup.fields import caption_value
from lexchunk.readers.markup.layout import Layout, Range
from lexchunk.readers.markup.mathml import one_line
from lexchunk.readers.markup.roles import BLOCK, INLINE, Role, Vocabulary
from lexchunk.readers.markup.tables import plan_table
from lexchunk.readers.markup.writer import Writer

_INLINE_KINDS = frozenset(
    {"inline", "skip", "line_break", "preformatted_inline", "marker", "fraction", "page", "removed_inline"}
)
_OUTLINE_KINDS = frozenset({"heading", "division", "footnote", "part"})
# These have a heading on a line of its own. The heading of a smaller unit may run in with its text.
_LARGE_UNITS = frozenset(
    {"book", "title", "subtitle", "division", "subdivision", "part", "subpart", "chapter", "subchapter", "article"}
    | {"section", "rule", "crossheading", "schedule", "annex", "appendix"}
)
# `Article 54` is a heading though no words follow it, while `54.` starts a paragraph.
_NAMES_ITS_UNIT = re.compile(r"[^\W\d]{4,}+(?: \S++){0,2}(?<!\.)")
_CAPTION_REACH = 2000
_LONGEST_SCRIPT = 60
_LEVELS_A_DIVISION = 10


@dataclass(slots=True)
class _Frame:
    """An element that is open, and what holds for the text inside it."""

    role: Role
    style: Style
    block: tuple[MarkKind, int] = ("paragraph", 0)
    unit: str | None = None
    """The kind of the innermost division."""
    depth: int = 0
    """How many divisions are open."""
    is_one_block: bool = False
    is_outside_outline: bool = False
    """In a quotation, a note, a row or removed text, nothing opens a section."""
    is_mixed: bool = False
    holds_label: bool = False
    opened: Range | None = None
    after: str = ""


class Walker:
    def __init__(self, layout: Layout, vocabulary: Vocabulary, styles: Styles, max_nesting: int, is_xml: bool) -> None:
        self.layout = layout
        self.caption: dict[str, Any] = {}
        self.page_breaks: list[int] = []
        self._writer = Writer(layout, is_xml=is_xml)
        self._role_of = vocabulary.role_of
        self._styles = styles
        self._counters = Counters()
        self._max_nesting = max_nesting
        self._is_xml = is_xml
        self._frames = [_Frame(BLOCK, styles.initial)]
        self._planned: dict[Element, Role] = {}
        self._postponed: list[tuple[Element, Style]] = []
        self._label_stands_alone = False
        self._line_breaks = 0

    @property
    def wraps_plain_text(self) -> bool:
        """Most of the text is preformatted, or is in short lines that each end with a `<br>`."""
        size = self.layout.size
        return self._writer.preformatted > 0.6 * size or (self._line_breaks >= 20 and size < 90 * self._line_breaks)

    def walk(self, root: Element) -> None:
        self._postponed.append((root, self._styles.initial))
        for top, style in self._postponed:  # grows as we go
            self._frames[0].style = style
            events = etree.iterwalk(top, events=("start", "end"))
            for event, element in events:
                if event == "start":
                    if not self._enter(element, element is top):
                        events.skip_subtree()
                    elif text := element.text:
                        self._text(text)
                else:
                    self._leave()
                    if (text := element.tail) and element is not top:
                        self._text(text)

    def _enter(self, element: Element, is_top: bool) -> bool:
        """Whether the element's content is to be read now."""
        frames, layout = self._frames, self.layout
        parent = frames[-1]
        if len(frames) > self._max_nesting:
            raise too_deep(self._max_nesting)
        role = self._role(element, parent)
        is_inline = role.kind in _INLINE_KINDS
        style = self._styles.of(element, parent.style, role.css, is_inline=is_inline)
        frame = _Frame(
            INLINE, style, parent.block, parent.unit, parent.depth, parent.is_one_block, parent.is_outside_outline
        )
        frame.is_mixed = parent.is_mixed
        frames.append(frame)
        if style.is_absent or (not is_top and self._postpones(element, role, parent)):
            return False
        if role.kind == "inline" and style.is_block:
            role, is_inline = role._replace(kind="block"), False
        frame.role, frame.after = role, role.after
        if not is_inline and role.kind != "cell":
            frame.is_mixed = False
            self._break(parent)
        if style.page_break == "before":
            self.page_breaks.append(layout.size)
        if role.kind not in ("inline", "block") and not self._begin(element, frame, parent):
            return False
        if style.counts or self._styles.generates:
            self._generate(element, frame)
        if role.before and role.kind != "footnote":
            self._write_before(role.before, frame)
        if style.script and (text := short_text(element, _LONGEST_SCRIPT)) and not self._holds_marker(element):
            self._use(style).write_script(one_line(element) if len(element) else element.text or text, style)
            frame.is_mixed = True
            return False
        if element.tag == "page" and style.is_preformatted:  # EDGAR's page break, which the parser took for a tag
            layout.write_preformatted("<PAGE>" if layout.keeps_lines else "")
        return True

    def _role(self, element: Element, parent: _Frame) -> Role:
        role = (self._planned and self._planned.pop(element, None)) or self._role_of(element)
        if role is None:
            among_words = parent.is_mixed or parent.role.kind in ("inline", "heading", "title", "label", "cell")
            return INLINE if not self._is_xml or among_words or (element.tail or "").strip() else BLOCK
        kind = role.kind
        if kind == "table" and not parent.is_one_block:
            self._planned.update(plan_table(element, self._role_of))
            return self._planned.pop(element)
        if kind == "caption" and parent.is_mixed and name_of(element) not in ("p", "h4", "div"):
            return INLINE  # "the <court>Tax Court</court> held"
        if kind in _OUTLINE_KINDS and (
            self._writer.note if kind in ("footnote", "part") else parent.is_outside_outline
        ):
            return role._replace(kind="line" if kind == "heading" else "block", before="")
        return role

    def _postpones(self, element: Element, role: Role, parent: _Frame) -> bool:
        """A note in mid-sentence must not cut the sentence, so it is set after the text."""
        is_in_text = parent.is_mixed or parent.is_one_block or parent.is_outside_outline or bool(role.before)
        if role.kind != "aside" and not (role.kind == "footnote" and is_in_text):
            return False
        if role.before:
            self._use(parent.style).write_marker(role.before, parent.style)
        self._postponed.append((element, parent.style))
        return True

    def _begin(self, element: Element, frame: _Frame, parent: _Frame) -> bool:
        layout, role, style = self.layout, frame.role, frame.style
        match role.kind:
            case "skip":
                if role.before:
                    self._text(role.before)
                return False
            case "marker":
                self._use(style).write_marker(role.label or short_text(element, 20) or "", style)
                frame.is_mixed = True
                return short_text(element, 20) is None
            case "fraction":
                numerator, slash, denominator = (role.label or all_text(element)).replace("⁄", "/").partition("/")
                if slash:
                    self._use(style).layout.write_fraction(numerator, denominator)
                return not slash
            case "line_break" if parent.is_one_block:
                layout.separate(" ")
            case "line_break":
                self._line_breaks += parent.is_mixed
                layout.break_line()
            case "label":
                return self._begin_label(element, frame)
            case "title":
                self._begin_title(element, frame, parent)
            case "heading" | "row" | "line":
                frame.is_one_block = True
                frame.is_outside_outline |= role.kind == "row"
                if not parent.is_one_block and role.kind != "line":
                    level = role.level + (_LEVELS_A_DIVISION * frame.depth if role.kind == "heading" else 0)
                    frame.block = layout.block = (role.kind, level)
            case "cell" if role.label:
                layout.glue(ahead=True)
            case "cell":
                layout.separate(" ")
                for _ in range(role.level if frame.block[0] == "row" else 0):
                    layout.next_cell()
            case "division":
                self._end_lone_label()
                frame.opened, frame.unit, frame.depth = layout.open("division", role.label), role.label, frame.depth + 1
            case "table" if not parent.is_one_block:
                layout.release_block()
                layout.end_block()
                frame.opened = layout.open("table")
            case "footnote":
                frame.is_outside_outline = True
                get = element.get
                self._writer.open_note(role.label or get("label") or get("data-label") or get("marker") or get("n"))
            case "page" | "part":
                frame.opened = layout.open(role.kind, role.label)
            case "quotation":
                frame.opened, frame.is_outside_outline = layout.open("quotation"), True
            case "removed" | "removed_inline" | "aside" if role.label:
                frame.opened, frame.is_outside_outline = layout.open("removed", role.label), True
            case "caption" if role.label and role.label not in self.caption and layout.size < _CAPTION_REACH:
                if value := caption_value(role.label, element, is_in_case=bool(self.caption)):
                    self.caption[role.label] = value
                    frame.opened = layout.open("removed", role.label)
        return True

    def _begin_label(self, element: Element, frame: _Frame) -> bool:
        if self._writer.awaits_label:
            self._use(frame.style).write_marker(all_text(element), frame.style)
            return False
        self._end_lone_label()
        frame.is_one_block = True
        if not frame.is_outside_outline and not frame.role.label:
            frame.opened = self.layout.open("label")
        return True

    def _begin_title(self, element: Element, frame: _Frame, parent: _Frame) -> None:
        """A small unit's heading runs in if punctuation parts it from the text: `(a) In general.—The term`."""
        self._label_stands_alone, frame.is_one_block = False, True
        following = element.getnext()
        is_before_text = following is not None and (self._role_of(following) or BLOCK).kind != "division"
        is_punctuated = frame.role.after or all_text(element).endswith((".", "—", ":"))
        if frame.is_outside_outline or parent.is_one_block:
            frame.holds_label = bool(is_punctuated and name_of(element.getparent()) not in _LARGE_UNITS)
        elif is_punctuated and is_before_text and frame.unit not in _LARGE_UNITS and frame.unit:
            frame.opened, frame.holds_label = self.layout.open("title"), True
        else:
            frame.block = self.layout.block = ("heading", _LEVELS_A_DIVISION * frame.depth or 1)
            frame.after = frame.after.removesuffix("—")

    def _generate(self, element: Element, frame: _Frame) -> None:
        """Writes a list item's number, and what the style sheet puts before and after the element."""
        counters, style, depth = self._counters, frame.style, len(self._frames)
        if style.counts:
            counters.count(element, style.values, depth)
        matched = self._styles.matched.get(element)
        before, after, marker = map(cascaded, matched[1:]) if matched else ({}, {}, {})
        texts = []
        if style.values.get("display") == "list-item":
            texts.append(
                counters.generated(marker["content"], element) if "content" in marker else counters.item_label(style)
            )
        if "content" in before and before.get("display") != "none":
            counters.count(element, before | {"display": ""}, depth + 1)
            texts.append(counters.generated(before["content"], element))
        frame.after += counters.generated(after.get("content", ""), element) * (after.get("display") != "none")
        for text in filter(None, texts) if style.is_visible else ():
            if (
                self._writer.awaits_label
                or frame.role.kind in _INLINE_KINDS
                or "counter" not in before.get("content", "counter")
            ):
                self._text(text)
                continue
            opened = (
                None if frame.is_outside_outline else self._use(style).layout.open("label", None, counters.list_depth)
            )
            self._use(style).layout.write(text)
            if opened:
                self.layout.close(opened)
            self.layout.hold_block()
            frame.holds_label = True

    def _write_before(self, text: str, frame: _Frame) -> None:
        if text.isspace() or text.startswith("* "):
            self._text(text)
        else:
            self.layout.prefix += text

    def _holds_marker(self, element: Element) -> bool:
        return any((self._role_of(each) or INLINE).kind in ("marker", "page") for each in element.iterdescendants())

    def _leave(self) -> None:
        frames, layout = self._frames, self.layout
        frame = frames.pop()
        parent, kind = frames[-1], frame.role.kind
        if frame.after:
            layout.resume()
            self._use(frame.style).layout.write(frame.after)
        if frame.opened is not None:
            layout.close(frame.opened)
        if self._counters.deepest > len(frames):
            self._counters.leave(len(frames) + 1)
        if kind in _INLINE_KINDS:
            parent.is_mixed |= frame.is_mixed
        elif kind == "label" or (kind == "title" and frame.holds_label):
            self._hold(frame, parent)
        elif kind != "cell":
            self._end_block(frame, parent)
        if frame.style.page_break == "after":
            self.page_breaks.append(layout.size)

    def _hold(self, frame: _Frame, parent: _Frame) -> None:
        """The next text continues the line of this label or run-in title, unless their unit ends first."""
        is_number = frame.role.kind == "label" and frame.opened is not None and not parent.is_one_block
        self._label_stands_alone = is_number and bool(_NAMES_ITS_UNIT.fullmatch(self.layout.before().strip()))
        self.layout.hold_block()
        parent.holds_label = parent.role.kind not in ("title", "heading")

    def _end_block(self, frame: _Frame, parent: _Frame) -> None:
        layout, kind = self.layout, frame.role.kind
        if frame.holds_label or kind in ("footnote", "division", "heading", "title"):
            if kind == "division":
                self._end_lone_label()
            if not self._label_stands_alone:
                layout.release_block()
        if kind == "footnote":
            self._writer.close_note()
        elif kind == "quotation":
            self._writer.quotation_end = layout.size
        self._break(parent)
        layout.block = parent.block

    def _end_lone_label(self) -> None:
        if self._label_stands_alone:
            self._label_stands_alone = False
            self.layout.end_as_heading(_LEVELS_A_DIVISION * self._frames[-1].depth or 1)

    def _break(self, parent: _Frame) -> None:
        """A row or a heading is one block, whatever is inside it."""
        parent.is_mixed = False
        if parent.is_one_block:
            self.layout.separate(" ")
        else:
            self.layout.end_block()

    def _use(self, style: Style) -> Writer:
        self.layout.font, self.layout.setting = style.font, style.setting
        return self._writer

    def _text(self, text: str) -> None:
        frame = self._frames[-1]
        style = frame.style
        if not style.is_visible or style.is_shrunk:
            text = " "
        if not text.isspace():
            frame.is_mixed |= frame.role.kind != "page"
            if self._label_stands_alone and frame.role.kind != "page":
                self._end_lone_label()
        elif not style.is_preformatted:
            self.layout.separate(" ")
            return
        if frame.role.kind == "page":
            self._use(style).layout.write(text)
        else:
            self._use(style).write(text, style)
