"""A family: one kind of document, as data that the layout's mechanisms take."""

from __future__ import annotations

from typing import NamedTuple

from lexchunk.layout.conventions.courts import Courts
from lexchunk.layout.conventions.furniture import Furniture
from lexchunk.layout.conventions.numbering import Numbering
from lexchunk.layout.draft import Pass
from lexchunk.layout.passes import USUAL_PASSES


class Family(NamedTuple):
    doc_type: str | None
    furniture: Furniture = Furniture()
    courts: Courts = Courts()
    numbering: Numbering = Numbering()
    passes: tuple[Pass, ...] = USUAL_PASSES
