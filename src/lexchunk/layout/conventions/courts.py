"""How a family's courts head their papers, and say whose opinion follows."""

from __future__ import annotations

import re
from typing import NamedTuple


class Courts(NamedTuple):
    papers: re.Pattern[str] | None = None
    """The nouns that make a line of a caption the paper's title. A family without them seldom has a caption."""
    unprinted: tuple[tuple[re.Pattern[str], str], ...] = ()
    """How a court that doesn't print its name starts its decisions, and that name."""
    day_first: bool | None = None
    """How `03/04/2031` is read. If None, the style of the caption decides."""
    dates_decision: re.Pattern[str] | None = None
    """The words with which a sentence under the caption leads up to the date of the decision."""

    openings: tuple[re.Pattern[str], ...] = ()
    """The words that open an opinion; a family without them has no `opinion_part`. Each group may be left out, or be
    repeated with a number after its name:
    `judge` is the author, `stance` says `concurring` or `dissenting`, `court` says that it is the court's opinion,
    `apart` that it is not, and `vote` that the words may only record a vote. With only `judge`, the name is bare."""
    opening_hint: re.Pattern[str] | None = None
    """Found near the start of every such opening, and of few other lines."""
    parts_in_heads: tuple[tuple[re.Pattern[str], str], ...] = ()
    """A running head, and the `opinion_part` of the pages under it."""
    in_turn: bool = False
    """Judges give their opinions one after another, each under a bare name."""
    decides: bool = False
    """The document is a court's decision, so an opinion that nobody opens is the court's."""
    advisory: re.Pattern[str] | None = None
    """How a paper starts that only advises the court, and so has no `opinion_part`."""
