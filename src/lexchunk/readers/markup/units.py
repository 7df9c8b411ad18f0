"""Sets a unit's label and heading: on a line of their own, or run in with its first words."""

import re

from lexchunk.readers.markup.elements import Element, all_text, name_of
from lexchunk.readers.markup.frames import OpenElement, Scope
from lexchunk.readers.markup.layout import Typesetter

# These have a heading on a line of its own. The heading of a smaller unit may run in with its text.
_LARGE_UNITS = frozenset(
    {"book", "title", "subtitle", "division", "subdivision", "part", "subpart", "chapter", "subchapter", "article"}
    | {"section", "rule", "crossheading", "schedule", "annex", "appendix", None}
)
# `Article 54` is a heading though no words follow it, while `54.` and `Sec. 54.` start a paragraph.
_NAMES_ITS_UNIT = re.compile(r"[^\W\d]{4,}+(?: \S++){0,2}(?<![.)])")


class Units:
    def __init__(self, layout: Typesetter) -> None:
        self._layout = layout
        self.lone_label: Scope | None = None
        """Set while the last thing written is a label that is a heading by itself, unless a title follows."""

    def begin_division(self, frame: OpenElement) -> None:
        self.end_lone_label()
        scope, kind = frame.scope, frame.role.label
        frame.scope = Scope(scope.block, kind, scope.depth + 1, scope.is_one_block)
        frame.opened = self._layout.open("division", kind)

    def begin_label(self, frame: OpenElement) -> None:
        self.end_lone_label()
        scope = frame.scope
        frame.scope = scope.as_one_block(scope.block)
        if not scope.is_outside_outline and not frame.role.label:
            frame.opened = self._layout.open("label")

    def begin_title(self, element: Element, frame: OpenElement, *, is_before_text: bool) -> None:
        """A small unit's heading runs in if punctuation parts it from the text: `(a) In general.—The term`."""
        self.lone_label = None
        scope, block = frame.scope, frame.scope.block
        is_punctuated = bool(frame.after) or all_text(element).endswith((".", "—", ":"))
        if scope.is_outside_outline or scope.is_one_block:
            frame.holds_label = is_punctuated and name_of(element.getparent()) not in _LARGE_UNITS
        elif is_punctuated and is_before_text and scope.unit not in _LARGE_UNITS:
            frame.opened, frame.holds_label = self._layout.open("title"), True
        else:
            block = self._layout.block = scope.heading(0 if scope.depth else 1)
            frame.after = frame.after.removesuffix("—")
        frame.scope = scope.as_one_block(block)

    def hold(self, frame: OpenElement, parent: OpenElement) -> None:
        """The next text continues the line of this label or run-in title, unless their unit ends first."""
        is_number = frame.role.kind == "label" and frame.opened is not None and not parent.scope.is_one_block
        if is_number and _NAMES_ITS_UNIT.fullmatch(self._layout.before().strip()):
            self.lone_label = parent.scope
        self._layout.hold_block()
        parent.holds_label = parent.role.kind not in ("title", "heading")

    def release(self, frame: OpenElement) -> None:
        if frame.role.kind == "division":
            self.end_lone_label()
        if not self.lone_label:
            self._layout.release_block()

    def end_lone_label(self) -> None:
        if self.lone_label:
            self._layout.force_end(self.lone_label.heading())
            self.lone_label = None
