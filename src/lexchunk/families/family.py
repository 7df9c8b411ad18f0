"""A family: one kind of document, as data that the layout's mechanisms take."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from lexchunk.layout.conventions.courts import Courts
from lexchunk.layout.conventions.furniture import Furniture
from lexchunk.layout.conventions.naming import Naming
from lexchunk.layout.conventions.numbering import Numbering
from lexchunk.layout.draft import Pass
from lexchunk.layout.passes import USUAL_PASSES
from lexchunk.model.stages import Habits


class Family(NamedTuple):
    name: str
    """As the weights of the guess know it."""
    doc_type: str | None
    shape: Callable[[str], int] | None = None
    """A weight for how the whole text is laid out, where that says more than its words. From 4 up, it decides."""
    furniture: Furniture = Furniture()
    courts: Courts = Courts()
    numbering: Numbering = Numbering()
    naming: Naming = Naming()
    habits: Habits = Habits()
    passes: tuple[Pass, ...] = USUAL_PASSES
