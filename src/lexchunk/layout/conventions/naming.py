"""How a family's documents state their own title and parties."""

from __future__ import annotations

import re
from typing import NamedTuple


class Naming(NamedTuple):
    """The patterns are searched in the front of the text, which has a line for each printed line or column.

    For the forms of a title, a line end stands before the first line too, since that is quicker to find than `^`.
    """

    stated: tuple[re.Pattern[str], ...] = ()
    """Forms that beat a title line, best first, each with a group `title`: `This Act may be cited as …`."""
    kinds: re.Pattern[str] | None = None
    """The nouns that speak for a line as the title: `Agreement`, `Lease`."""
    fallbacks: tuple[re.Pattern[str], ...] = ()
    """Forms for a document with no title line: `This Supply Agreement is made …`."""
    party_lists: re.Pattern[str] | None = None
    """The words before a list of the parties: `by and between`."""
    party_label: re.Pattern[str] | None = None
    """A line that names a party, in the group `party`: `From: Ann Lane`."""
    publisher: re.Pattern[str] | None = None
    """Failing those, the words around a name that may be the `we` of the text: `At Acme, we …`."""
    dated: re.Pattern[str] | None = None
    """The words that lead up to the document's own date: `is made as of`."""
    needs_title: bool = False
    """Parties are looked for only under a title."""
