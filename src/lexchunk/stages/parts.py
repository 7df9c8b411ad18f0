"""Stage 3's working records: unwrapped blocks, and the groups of them that become paragraphs."""

from __future__ import annotations

from dataclasses import dataclass

from lexchunk.model.outline import ROOT
from lexchunk.model.stages import Paragraph

# How a part is attached to the one before it.
FLOW = "the rest of a sentence"
ITEM = "a list item, quotation or row"
LINE = "a line that is no sentence"
REPLY = "a reply to a question"
BREAK = "a small paragraph"


@dataclass(slots=True)
class Part:
    """An unwrapped block, and what is known of it."""

    paragraph: Paragraph
    kind: str
    size: int
    """About how long its final text is."""
    section: int = ROOT
    opens_section: bool = False
    opens_turn: bool = False
    is_reply: bool = False
    """It answers the question before it, or comes between the two as an objection does."""
    term: str | None = None
    """The term that it defines."""
    table: int | None = None
    """For a row, where its table starts, if markup declared one."""
    joint: str | None = None


@dataclass(slots=True)
class Group:
    """Parts that will be one paragraph."""

    parts: list[Part]
    size: int

    def add(self, part: Part, joint: str) -> None:
        part.joint = joint
        self.parts.append(part)
        self.size += part.size + 1

    def absorb(self, other: Group) -> None:
        other.parts[0].joint = BREAK
        self.parts += other.parts
        self.size += other.size + 1
