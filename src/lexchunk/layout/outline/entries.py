"""What the outline is built from: an entry for each place where a section may begin."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

from lexchunk.layout.labels import ITEM, Label, Value

UNDECLARED = -99
"""The outerness of a heading to which markup gives no level: less than that of any that has one."""


class Evidence(IntEnum):
    """How much speaks for some words being a title."""

    NONE = 0
    POSSIBLE = 1
    """They could be a sentence just as well."""
    WORDING = 2
    TYPE = 3
    """Their type sets them apart, or the contents list them."""
    DECLARED = 4


class Prominence(NamedTuple):
    """How a heading is set. The greater of two lies further out."""

    outerness: int = UNDECLARED
    """The negative of a level that markup declares."""
    size: int = 0
    capitals: bool = False
    bold: bool = False
    underlined: bool = False
    upright: bool = True


_PLAIN = Prominence()


class Title(NamedTuple):
    evidence: Evidence
    words: str
    printed: str
    """With its label, as `section_path` shows it."""
    end: int
    """The offset at which the section's text begins."""
    runs_in: bool = False


@dataclass(slots=True, eq=False)
class Entry:
    passage: int
    start: int
    label: Label | None = None
    title: Title | None = None
    prominence: Prominence = _PLAIN
    strength: float = 0
    """What speaks for the label, apart from the count."""
    indent: float = 0
    list_level: int = 0

    # What stands round it.
    is_chained: bool = False
    """It follows another label in its passage, as in `(b)(1)`."""
    after_lead_in: bool = False
    after_heading: bool = False
    after_division: bool = False
    """A unit that markup declares has begun or ended since the last entry."""
    is_introduced: bool = False
    """Its lead-in announces a quotation."""
    in_quotation: bool = False
    opens_quotation: bool = False
    is_quoted: bool = False
    """The count took it for a label of quoted matter."""

    label_start: int = 0
    division_end: int = 0
    division_kind: str = ""

    @property
    def has_title(self) -> bool:
        """A title that stands without its neighbours' help."""
        return self.title is not None and self.title.evidence >= Evidence.WORDING

    @property
    def is_heading(self) -> bool:
        """Its title has its lines to itself."""
        return self.title is not None and not self.title.runs_in


@dataclass(slots=True, eq=False)
class Node:
    """An entry that is a section."""

    entry: Entry
    style: str = ""
    tier: int = ITEM
    value: Value = ()
    counted_under: Node | None = None
    previous: Node | None = None
    """The one before it in its count."""
    skips: bool = False
    """Its number shows that one or more are missing before it."""
    resumes: bool = False
    """Its count runs on from under another heading."""
    is_quoted: bool = False
    before: Node | None = None
    """The node read last before it, of any count."""

    # Known once the count is settled.
    following: Node | None = None
    parent: Node | None = None
    end: int = 0
    has_text: bool = False
    is_adrift: bool = False
    """It is an item of something other than the section that it lies in, so it can't be cited through that."""
    follows_opening: bool = False
    """It comes between the opening of an instrument that is bound in and that instrument's first numbered section."""

    @property
    def is_continued(self) -> bool:
        """Its count has a next label, with none missing between."""
        return self.following is not None and not self.following.skips


def runs(nodes: Sequence[Node]) -> Iterator[list[Node]]:
    """Each count, from its first label to its last."""
    for node in nodes:
        if not node.previous:
            run = [node]
            while (following := run[-1].following) is not None:
                run.append(following)
            yield run
