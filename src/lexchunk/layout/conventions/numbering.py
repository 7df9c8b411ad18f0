"""How a family numbers and ends its sections."""

from __future__ import annotations

from typing import NamedTuple


class Numbering(NamedTuple):
    closings: tuple[str, ...] = ()
    """The words that start the signatures, which are no part of the last clause."""
