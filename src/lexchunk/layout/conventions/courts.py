"""How a family's courts say whose opinion follows."""

from __future__ import annotations

import re
from typing import NamedTuple


class Courts(NamedTuple):
    opening: re.Pattern[str] | None = None
    """The words that open an opinion. Its groups are `stance`, `heading`, and `bare` for a name alone."""
    parts_in_heads: tuple[tuple[re.Pattern[str], str], ...] = ()
    """A running head, and the `opinion_part` of the pages under it."""
