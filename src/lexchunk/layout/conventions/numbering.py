"""How a family cites its numbered provisions."""

from __future__ import annotations

import re
from typing import NamedTuple

RECITAL_TITLES = r"recitals?|whereas|w ?i ?t ?n ?e ?s ?s ?e ?t ?h|preamble|background"
CLOSINGS = ("dated this ", "respectfully submitted", "end of terms", "end of the terms", "passed and adopted")
"""Those of `Numbering.closings` that every family has."""


class Numbering(NamedTuple):
    sign: str | None = None
    """What stands before a bare number in a citation. `¶` says that only numbered paragraphs are cited, and that any
    sections in the text are another document's. None leaves it to the look of each count."""
    cites_letters: bool = False
    """A clause may be numbered `IV.` or `A.`, where in other documents those only number headings."""
    closings: tuple[str, ...] = ()
    """The words, in lower case, that end the recitals or start the signatures, and so every open section."""
    opening: re.Pattern[str] | None = None
    """How the first sentence of such a document starts. It ends the sections of one that is bound in before it."""
    relief: re.Pattern[str] | None = None
    """How the prayer or the order starts. With no heading of its own, it is no part of the discussion above it."""
    amended_titles: tuple[str, ...] = ()
    """A section with such a title holds an amendment's own paragraphs, which are not its subsections."""
