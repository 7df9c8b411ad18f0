"""What a family prints at the edges of its pages."""

from __future__ import annotations

import re
from typing import NamedTuple


class Furniture(NamedTuple):
    running_head: re.Pattern[str] | None = None
    """A head that is furniture even if it is on one page only."""
    first_page_heads: tuple[str, ...] = ()
    """How those start that may stand at the top of the first page, where the others are titles."""
    scrambled_head: re.Pattern[str] | None = None
    """What two heads that were printed over one another come out as."""
    exhibit_legends: bool = True
    """It may have been filed as an exhibit, with the legends that a securities filing adds. An opinion has none."""
