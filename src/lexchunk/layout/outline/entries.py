"""What the outline is built from: an entry for each place where a section may begin or end."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from lexchunk.layout.labels import ITEM, Label, Reading, Value

_SHOWN, _SHOWN_IN_COUNT = 0.7, 0.5
"""How sure the scorer must be of a title for it to leave the text for `section_path`; less, if its number counts."""


class Title(NamedTuple):
    words: str
    printed: str
    """With its label, as `section_path` shows it."""
    end: int
    """The offset at which the section's text begins."""
    runs_in: bool
    sureness: float


@dataclass(slots=True, eq=False)
class Entry:
    passage: int
    start: int
    label: Label | None = None
    title: Title | None = None
    """Also one that is only possible."""
    has_title: bool = False
    """Its title is likelier than not."""
    is_heading: bool = False
    """Besides, the title has its lines to itself."""
    stretch: int = -1
    """Its number in `Draft.nesting`."""
    strength: float = 0
    """What speaks for it, apart from the count."""
    indent: float = 0
    list_level: int = 0
    level: int = 0
    """That of a heading, if markup declares it."""
    ends: str = ""
    """What may end there: `all`, or all within a `schedule` or a `part`."""

    # What stands round it.
    is_chained: bool = False
    """It follows another label in its passage, as in `(b)(1)`."""
    after_lead_in: bool = False
    after_heading: bool = False
    is_introduced: bool = False
    """Its lead-in announces a quotation."""
    in_quotation: bool = False
    opens_quotation: bool = False

    # Of a division that markup declares.
    label_start: int = 0
    division_end: int = 0
    division_kind: str = ""

    def set_title(self, title: Title) -> None:
        self.title, self.has_title = title, title.sureness >= 0.5
        self.is_heading = self.has_title and not title.runs_in


UNNUMBERED = Reading("", ITEM, ())


@dataclass(slots=True, eq=False)
class Node:
    """An entry as one reading of the document takes it."""

    entry: Entry
    style: str = ""
    tier: int = ITEM
    value: Value = ()
    parent: Node | None = None
    counted_under: Node | None = None
    """The numbered section that its count lies in."""
    previous: Node | None = None
    """The one before it in its count."""
    is_quoted: bool = False
    before: Node | None = None
    """The node that the reading took last before it."""
    label: Label | None = None
    """None for a heading whose number fits no count."""
    restarts: bool = False
    """Its count is the second of its style under one section."""

    # Known once the search is over.
    title: Title | None = None
    """Its entry's, if that is sure enough to show."""
    following: Node | None = None
    skips: bool = False
    """Its number shows that one or more are missing before it."""
    end: int = 0
    has_text: bool = False

    @property
    def is_continued(self) -> bool:
        """Its count has a next label, with none missing between."""
        return self.following is not None and not self.following.skips

    def settle_title(self) -> None:
        title = self.entry.title
        least = _SHOWN_IN_COUNT if self.previous or self.following or self.entry.is_chained else _SHOWN
        self.title = title if title and title.sureness >= least else None


def ancestors(node: Node) -> list[Node]:
    above = []
    while node.parent:
        node = node.parent
        above.append(node)
    return above


def runs(nodes: Sequence[Node]) -> Iterator[list[Node]]:
    """Each count, from its first label to its last."""
    for node in nodes:
        if not node.previous:
            run = [node]
            while (following := run[-1].following) is not None:
                run.append(following)
            yield run
