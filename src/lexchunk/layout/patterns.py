"""Builds patterns that Python's `re` rejects quickly.

It passes over an alternative at a glance only if that starts with a plain character or a set of them.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from itertools import groupby


def any_case(words: Iterable[str]) -> str:
    """Matches any of the lower-case words in any case, and the longest first."""
    ordered = sorted(words, key=lambda word: (word[0], -len(word), word))
    groups = ((first, "|".join(re.escape(word[1:]) for word in own)) for first, own in groupby(ordered, lambda w: w[0]))
    return f"(?:{'|'.join(f'[{first}{first.upper()}](?i:{rests})' for first, rests in groups)})"
