"""What an element means, and the vocabulary that says so for one publisher's markup."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Literal, NamedTuple

from lexchunk.readers.markup import elements
from lexchunk.readers.markup.elements import Element, name_of

Kind = Literal[
    "inline", "block", "skip", "line_break", "preformatted", "preformatted_inline", "heading", "division", "label",
    "title", "quotation", "table", "row", "line", "cell", "footnote", "marker", "fraction", "aside", "page", "part",
    "removed", "removed_inline", "caption", "unknown",
]  # fmt: skip


class Role(NamedTuple):
    """Most kinds give the mark of that name, with `label` and `level`. The others:

    | skip    | has no text but `before`                                                              |
    | label   | gives no mark if its own `label` is `bullet`, though the text still continues its line |
    | title   | is a division's heading, on a line of its own or run in with the text                 |
    | line    | is one paragraph, whatever blocks it holds                                            |
    | cell    | lies `level` columns after the cell before it, or with a `label` is glued to that one |
    | aside   | is printed in the margin: it is set after the text and removed, for the reason given  |
    | unknown | is inline or a block, as its place suggests                                           |
    | caption | is a line that gives the document field named by `label`                              |
    """

    kind: Kind
    label: str | None = None
    level: int = 0
    css: str = ""
    """How the element looks unless the document says otherwise."""
    before: str = ""
    after: str = ""
    """Text that the publisher's viewer adds. For a note, `before` is not empty if the viewer adds a marker."""


Rule = Role | Callable[[Element], Role | None]

INLINE, BLOCK, SKIP, LINE = Role("inline"), Role("block"), Role("skip"), Role("line")
LABEL, TITLE, QUOTATION = Role("label"), Role("title"), Role("quotation")
BULLET = Role("label", "bullet")
FOOTNOTE, MARKER, FRACTION = Role("footnote"), Role("marker"), Role("fraction")
TABLE, ROW, HEADER_ROW, CELL = Role("table"), Role("row"), Role("row", level=1), Role("cell")
CONTENTS, BOILERPLATE = Role("removed", "contents"), Role("removed", "boilerplate")
COMMENT = Role("aside", "comment")
FRONT_MATTER, SIDE_NOTE = Role("removed", "front_matter"), Role("aside", "side_note")
BOLD, ITALIC = Role("inline", css="font-weight:bold"), Role("inline", css="font-style:italic")
UNDERLINED = Role("inline", css="text-decoration:underline")
STRUCK = Role("inline", css="text-decoration:line-through !important")
RAISED, LOWERED = Role("inline", css="vertical-align:super"), Role("inline", css="vertical-align:sub")
QUOTED = Role("inline", before="“", after="”")
CALS_TABLE: dict[str, Rule] = {"row": ROW, "entry": CELL, "linebreak": Role("line_break")}


def division(kind: str) -> Role:
    return Role("division", kind)


def divisions(names: str) -> dict[str, Rule]:
    """Elements that are named after their kind."""
    return {name: division(name) for name in names.split()}


def heading(level: int) -> Role:
    return Role("heading", level=level)


def shown_as(text: str) -> Role:
    return Role("skip", before=text)


def cited_note(label: str | None) -> Role:
    """A note that stands where its marker is printed."""
    return Role("footnote", label, before=label or "")


_OURS: dict[str, Rule] = {
    elements.DIVISION: lambda element: Role("division", element.get("kind")),
    elements.LABEL: LABEL,
    elements.NOTE: lambda element: Role("footnote", element.get("label")),
    elements.MARKER: MARKER,
    elements.QUOTATION: QUOTATION,
    elements.STRUCK: STRUCK,
}
_TELLING = frozenset({"role", "id", "type", elements.DIVISION, elements.LABEL})
_SELECTOR = re.compile(r"(?:(?P<parent>[^/]+)/)?(?P<name>[^@]+)(?:@(?P<attribute>[^=]+)=(?P<value>.+))?")


@dataclass(slots=True)
class _Case:
    parent: str | None
    attribute: str | None
    value: str | None
    rule: Rule

    def holds(self, element: Element) -> bool:
        if self.attribute and (element.get(self.attribute) or "").lower() != self.value:
            return False
        return not self.parent or name_of(element.getparent()) == self.parent


class CitedAs(NamedTuple):
    """Where a document may declare how it is cited, and how that is spelt."""

    paths: str
    """As for a field. The first value of each is taken, and they are joined by `|`."""
    pattern: str = "(.+)"
    """Must match the start of that."""
    template: str = "{0}"
    """Is given the pattern's groups."""


@dataclass(frozen=True)
class Vocabulary:
    """One publisher's markup.

    A key of `rules` is a list of selectors, in lower case but for an attribute's name: `name`, `parent/name`,
    `name@attribute=value` or `.class`. A value is a role, or a function that gives an element's role or None.
    Classes are tried first, then the selectors with a condition, and then the `base` vocabulary.
    """

    rules: Mapping[str, Rule]
    base: Vocabulary | None = None
    recognises: Callable[[Element], bool] | None = None
    """Given the root."""
    prepare: Callable[[Element], None] | None = None
    """Rewrites the tree, where structure is implied by order or by a neighbour."""
    by_attributes: Callable[[Element], Role | None] | None = None
    """Asked first about any element that has a `role`, an `id`, a `type` or an attribute of our own."""
    fields: Mapping[str, str] = field(default_factory=dict)
    """For a document field, the paths from the root that may hold it, best first: `meta/title meta/name/@value`."""
    citations: Sequence[CitedAs] = ()
    """Best first."""
    doc_type: str | Callable[[Element], str | None] | None = None

    def role_of(self, element: Element) -> Role | None:
        """None for an element that the vocabulary doesn't know."""
        names = element.keys()
        if self._by_attributes and not _TELLING.isdisjoint(names) and (role := self._by_attributes(element)):
            return role
        for case in self._cases_of(element.tag, element.get("class") if "class" in names else ""):
            if not (case.parent or case.attribute) or case.holds(element):
                role = case.rule if isinstance(case.rule, Role) else case.rule(element)
                if role:
                    return role
        return None

    def knows(self, name: str) -> bool:
        return name in self._cases

    @cached_property
    def _cases_of(self) -> Callable[[object, str], list[_Case]]:
        """Those for a tag and its classes."""

        def cases(tag: object, classes: str) -> list[_Case]:
            keys = [*(f".{name}" for name in classes.lower().split()), elements.local_name(tag)]
            return [case for key in keys for case in self._cases.get(key, ())]

        return lru_cache(4096)(cases)

    @cached_property
    def _by_attributes(self) -> Callable[[Element], Role | None] | None:
        return self.by_attributes or (self.base._by_attributes if self.base else None)

    @cached_property
    def _cases(self) -> dict[str, list[_Case]]:
        cases = defaultdict(list)
        for selectors, rule in (self.rules if self.base else {**self.rules, **_OURS}).items():
            for match in filter(None, map(_SELECTOR.fullmatch, selectors.split())):
                cases[match["name"]].append(_Case(match["parent"], match["attribute"], match["value"], rule))
        for own in cases.values():
            own.sort(key=lambda case: not (case.parent or case.attribute))
        for name, inherited in self.base._cases.items() if self.base else ():
            cases[name] += inherited
        return dict(cases)


def in_namespace(*pieces: str) -> Callable[[Element], bool]:
    """The root's namespace has one of these in it."""
    return lambda root: any(piece in root.tag.rpartition("}")[0].lower() for piece in pieces)


def with_root(names: str, holding: str = "") -> Callable[[Element], bool]:
    """The root has one of these names and, if some are given, holds an element with one of those."""

    def recognises(root: Element) -> bool:
        wanted = (f"{{*}}{name}" for name in holding.split())
        return name_of(root) in names.split() and (not holding or next(root.iter(*wanted), None) is not None)

    return recognises
