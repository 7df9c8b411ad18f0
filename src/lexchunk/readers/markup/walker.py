"""Walks a tree of markup, without recursion, and lays its text out by each element's role and style."""

from typing import Any

from lxml import etree

from lexchunk.model.source import MarkKind
from lexchunk.readers.limits import too_deep
from lexchunk.readers.markup.colours import BAR
from lexchunk.readers.markup.css.computed import CssStyle
from lexchunk.readers.markup.css.counters import Counters
from lexchunk.readers.markup.css.styles import PageStyles
from lexchunk.readers.markup.elements import Element, all_text, name_of, rewrite, short_text
from lexchunk.readers.markup.fields import caption_value
from lexchunk.readers.markup.frames import OpenElement, Scope
from lexchunk.readers.markup.guessing import guess_role, with_display
from lexchunk.readers.markup.layout import Typesetter
from lexchunk.readers.markup.links import inner_links
from lexchunk.readers.markup.mathml import one_line
from lexchunk.readers.markup.roles import BLOCK, INLINE, Role, Vocabulary
from lexchunk.readers.markup.tables import EMPTY_CELL, plan_table
from lexchunk.readers.markup.units import Units
from lexchunk.readers.markup.writer import TreeWriter

_INLINE_KINDS = frozenset(
    {"inline", "skip", "line_break", "preformatted_inline", "marker", "fraction", "page", "removed_inline"}
)
_PLAIN_KINDS = frozenset({"inline", "block", "preformatted", "preformatted_inline"})
_DEPENDENT_KINDS = frozenset({"unknown", "table", "caption", "footnote", "part", "heading", "division"})
_READ_WHOLE = frozenset({"skip", "marker", "fraction", "page"})
_UNIT_KINDS = frozenset({"footnote", "division", "heading", "title"})
_CAPTION_REACH = 2000
_LONGEST_MARKER = 20
_LONGEST_SCRIPT = 60


class Walker:
    def __init__(
        self, layout: Typesetter, vocabulary: Vocabulary, styles: PageStyles, max_nesting: int, is_xml: bool
    ) -> None:
        self.layout = layout
        self.writer = TreeWriter(layout, is_xml=is_xml)
        self.caption: dict[str, Any] = {}
        self.page_breaks: list[int] = []
        self._units = Units(layout)
        self._role_of = vocabulary.role_of
        self._styles = styles
        self._counters = Counters()
        self._max_nesting = max_nesting
        self._is_xml = is_xml
        self._frames = [OpenElement(BLOCK, styles.initial, Scope())]
        self._planned: dict[Element, Role] = {}
        self._links: dict[Element, list[tuple[MarkKind, str]]] = {}
        self._postponed: list[tuple[Element, CssStyle]] = []

    def walk(self, root: Element) -> None:
        layout, planned, self._links = self.layout, self._planned, inner_links(root)
        named = {*self._links, *self._styles.matched}
        self._postponed.append((root, self._styles.initial))
        for top, style in self._postponed:  # grows as we go
            self._frames[0].style = style
            events = etree.iterwalk(top, events=("start", "end"))
            for event, element in events:
                if event != "start":
                    self._leave()
                    text = element.tail if element is not top else None
                elif (role := planned.pop(element, None)) is EMPTY_CELL and element not in named:
                    text = next(events)[1].tail
                elif self._enter(element, role, element is top):
                    text = element.text
                else:
                    events.skip_subtree()
                    continue
                if text and (layout.is_open or layout.keeps_lines or not text.isspace()):
                    self._text(text)

    def _enter(self, element: Element, role: Role | None, is_top: bool) -> bool:
        """Whether the element's content is to be read now. It has a `role` already if its table gave it one."""
        frames = self._frames
        parent = frames[-1]
        if len(frames) > self._max_nesting:
            raise too_deep(self._max_nesting)
        role = role or self._role_of(element)
        if role is None or role.kind in _DEPENDENT_KINDS:
            role = self._in_context(element, role, parent)
        style = self._styles.of(element, parent.style, role.css, role.kind in _INLINE_KINDS)
        if role.kind in _READ_WHOLE and len(element) and self._clear_concealed(element, role, style):
            role = self._role_of(element) or INLINE
        if style.display or parent.style.display:
            role = with_display(element, role, style, parent)
        frames.append(frame := OpenElement(INLINE, style, parent.scope, parent.is_mixed))
        kind = role.kind
        if style.is_absent or (kind in ("footnote", "aside") and not is_top and self._postpones(element, role, parent)):
            return False
        frame.role, frame.after = role, role.after
        if kind not in _INLINE_KINDS or (kind == "skip" and style.display == "block"):
            frame.is_inline = frame.is_mixed = False
            if kind != "cell":
                self._break(parent)
        elif style.has_gap_before:
            self.layout.separate(" ")
        if style.page_break == "before":
            self.page_breaks.append(self.layout.size)
        if element in self._links and kind != "marker":
            frame.links = [self.layout.open(*each) for each in self._links[element]]
        if kind not in _PLAIN_KINDS and not self._begin(element, frame, parent):
            return False
        if style.counts or self._styles.generates:
            self._generate(element, frame)
        if role.before and kind != "footnote":
            self.writer.write_before(role.before)
        if style.is_preformatted and element.tag == "page":  # EDGAR's page break, which the parser took for a tag
            self.layout.write_preformatted("<PAGE>" if self.layout.keeps_lines else "")
        return not (style.script and self._write_script(element, frame))

    def _in_context(self, element: Element, role: Role | None, parent: OpenElement) -> Role:
        if role is None or role.kind == "unknown":
            return guess_role(element, parent) if self._is_xml else INLINE
        kind = role.kind
        if kind == "table" and not parent.scope.is_one_block:
            self._planned.update(plan_table(element, self._role_of))
            return self._planned.pop(element)
        if kind == "caption" and parent.is_mixed and name_of(element) not in ("p", "h4", "div"):
            return INLINE  # "the <court>Tax Court</court> held"
        if kind in ("footnote", "part") and self.writer.note:
            return role._replace(kind="block", before="")
        if kind in ("heading", "division") and parent.scope.is_outside_outline:
            return role._replace(kind="line" if kind == "heading" else "block")
        return role

    def _postpones(self, element: Element, role: Role, parent: OpenElement) -> bool:
        """A note in mid-sentence must not cut the sentence, so it is set after the text."""
        is_in_text = parent.is_mixed or parent.scope.is_one_block or parent.scope.is_outside_outline
        if role.kind == "footnote" and not is_in_text and not role.before:
            return False
        if role.before:
            self.writer.write_marker(role.before, parent.style)
        self._postponed.append((element, parent.style))
        return True

    def _begin(self, element: Element, frame: OpenElement, parent: OpenElement) -> bool:
        layout, writer, role, scope = self.layout, self.writer, frame.role, frame.scope
        match role.kind:
            case "division":
                self._units.begin_division(frame)
            case "label" if not writer.awaits_label:
                self._units.begin_label(frame)
            case "label" | "marker":
                text = role.label if role.label and role.kind == "marker" else short_text(element, _LONGEST_MARKER)
                writer.write_marker(text or "", frame.style)
                frame.is_mixed = True
                return text is None
            case "title":
                following = element.getnext()
                is_before_text = following is not None and (self._role_of(following) or BLOCK).kind != "division"
                self._units.begin_title(element, frame, is_before_text=is_before_text)
            case "cell":
                writer.begin_cell(role, is_in_row=scope.block[0] == "row")
            case "heading" | "row" | "line":
                if not scope.is_one_block and role.kind != "line":
                    layout.block = scope.heading(role.level) if role.kind == "heading" else ("row", role.level)
                frame.scope = (scope.outside_outline() if role.kind == "row" else scope).as_one_block(layout.block)
            case "skip":
                if role.before:
                    self._text(role.before)
                return False
            case "fraction":
                return not writer.write_fraction(role.label or all_text(element), frame.style)
            case "line_break":
                writer.break_line(is_one_block=scope.is_one_block, is_after_words=parent.is_mixed)
            case "table" if not scope.is_one_block:
                self._units.end_lone_label()
                layout.force_end()
                frame.opened = layout.open("table")
            case "footnote":
                frame.scope, get = scope.outside_outline(), element.get
                writer.open_note(role.label or get("label") or get("data-label") or get("marker") or get("n"))
            case "page" | "part":
                frame.opened = layout.open(role.kind, role.label)
            case "quotation" | "removed" | "removed_inline" | "aside" if role.label or role.kind == "quotation":
                frame.scope = scope.outside_outline()
                frame.opened = layout.open("quotation" if role.kind == "quotation" else "removed", role.label)
            case "caption" if role.label and role.label not in self.caption and layout.size < _CAPTION_REACH:
                value = caption_value(role.label, element, is_in_case=bool(self.caption))
                if value and not self._concealed_in(element, frame.style):
                    self.caption[role.label] = value
                    frame.opened = layout.open("removed", role.label)
        return True

    def _generate(self, element: Element, frame: OpenElement) -> None:
        """Writes a list item's number, and what the style sheet puts before and after the element."""
        style, counters = frame.style, self._counters
        label, before, after = counters.enter(element, style, self._styles.matched.get(element), len(self._frames))
        if not style.is_visible:
            return
        if label and (self.writer.awaits_label or frame.is_inline):
            self._text(label)
        elif label:
            self.writer.write_label(label, style, None if frame.scope.is_outside_outline else counters.list_depth)
            frame.holds_label = True
        if before:
            self._text(before)
        frame.after += after

    def _write_script(self, element: Element, frame: OpenElement) -> bool:
        """False if the element is too long to be raised text, or holds what is hidden or has a role of its own."""
        if not short_text(element, _LONGEST_SCRIPT) or not frame.style.is_visible or frame.style.is_shrunk:
            return False
        if len(element):
            kinds = {(self._role_of(each) or INLINE).kind for each in element.iterdescendants()}
            if "marker" in kinds or "page" in kinds or self._concealed_in(element, frame.style):
                return False
        self.writer.write_script(one_line(element) if len(element) else element.text, frame.style)
        frame.is_mixed = True
        return True

    def _concealed_in(self, element: Element, style: CssStyle) -> dict[Element, CssStyle]:
        """The elements in it that are hidden, struck or blacked out where it is not, or the reverse."""
        styles = {element: style}
        for each in element.iterdescendants():
            styles[each] = self._styles.of(each, styles[each.getparent()], (self._role_of(each) or INLINE).css, True)
        return {each: own for each, own in styles.items() if _concealment(own) != _concealment(style)}

    def _clear_concealed(self, element: Element, role: Role, style: CssStyle) -> bool:
        """A formula, a marker or a page's label is read in one piece, so what is concealed in it must go first."""
        is_read = bool(role.before) and element.tag != "select" if role.kind == "skip" else short_text(element, 200)
        concealed = self._concealed_in(element, style) if is_read else {}
        for each, own in concealed.items():
            rewrite(each, "span", BAR * (own.font.is_covered and not own.is_absent))
        return bool(concealed)

    def _leave(self) -> None:
        frames, layout = self._frames, self.layout
        frame = frames.pop()
        parent, role = frames[-1], frame.role
        if frame.after or (role.before and not frame.is_inline):
            self.writer.write_after(frame.after, frame.style, is_pair=bool(role.before))
        if frame.opened is not None:
            layout.close(frame.opened)
        for opened in frame.links:
            layout.close(opened)
        if self._counters.deepest > len(frames):
            self._counters.leave(len(frames) + 1)
        if frame.is_inline:
            parent.is_mixed |= frame.is_mixed
            if frame.style.has_gap_after:
                layout.separate(" ")
        elif role.kind == "label" or (role.kind == "title" and frame.holds_label):
            self._units.hold(frame, parent)
        elif role.kind != "cell":
            if frame.holds_label or role.kind in _UNIT_KINDS:
                self._units.release(frame)
            if role.kind == "footnote":
                self.writer.close_note()
            elif role.kind == "quotation":
                self.writer.quotation_end = layout.size
            self._break(parent)
            layout.block = parent.scope.block
        if frame.style.page_break == "after":
            self.page_breaks.append(layout.size)

    def _break(self, parent: OpenElement) -> None:
        """A row or a heading is one block, whatever is inside it."""
        parent.is_mixed = False
        if parent.scope.is_one_block:
            self.layout.separate(" ")
        else:
            self.layout.end_block()

    def _text(self, text: str) -> None:
        frame = self._frames[-1]
        style = frame.style
        if not style.is_visible or style.is_shrunk or (text.isspace() and not style.is_preformatted):
            self.layout.space(text)
        elif frame.role.kind == "page":
            self.layout.font = style.font
            self.layout.write(text)
        else:
            frame.is_mixed |= not text.isspace()
            if self._units.lone_label:
                self._units.end_lone_label()
            self.writer.write(text, style)


def _concealment(style: CssStyle) -> tuple[object, ...]:
    return style.is_absent, style.is_visible, style.is_shrunk, style.font.removed, style.font.is_covered
