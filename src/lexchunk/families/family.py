"""A family: one kind of document, as data that the layout's mechanisms take."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import NamedTuple

from lexchunk.layout.conventions.courts import Courts
from lexchunk.layout.conventions.furniture import Furniture
from lexchunk.layout.conventions.naming import Naming
from lexchunk.layout.conventions.numbering import Numbering
from lexchunk.layout.draft import Pass
from lexchunk.layout.passes import USUAL_PASSES
from lexchunk.model.stages import Habits


class Sign(NamedTuple):
    """Wording that speaks for a family, in a text that is in lower case, with single spaces between its words."""

    weight: int
    wording: str | re.Pattern[str]
    """Phrases with `|` between them, or a pattern. Phrases are many times quicker to look for."""
    within: int = 4000
    """How far into the text it may stand."""
    times: int = 1
    """How often it must be found. A sign that must recur is looked for in the middle of the text too."""


class Family(NamedTuple):
    doc_type: str | None
    signs: tuple[Sign, ...] = ()
    title: re.Pattern[str] | None = None
    """How a line starts that is the title of such a document. The first title in a text weighs heavily."""
    shape: Callable[[str], int] | None = None
    """A weight for how the whole text is laid out, where that says more than its words."""
    furniture: Furniture = Furniture()
    courts: Courts = Courts()
    numbering: Numbering = Numbering()
    naming: Naming = Naming()
    habits: Habits = Habits()
    passes: tuple[Pass, ...] = USUAL_PASSES
