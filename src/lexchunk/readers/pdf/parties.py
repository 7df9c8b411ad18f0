"""The words that tell a caption's list of parties from a table or a column of prose."""

import re
from collections.abc import Sequence

from lexchunk.text.roles import ROLE_WORD

VERSUS = re.compile(r"[-–— ]*(?:vs?\.?|versus|against|and)[-–— ]*", re.IGNORECASE)
_PARTY_ROLE = re.compile(
    rf"""(?:[\w-]+[\ /-]){{0,2}} (?: {ROLE_WORD} | accused | prosecutor ) (?:s|\(s\))? [.,;]? (?:\W{{0,2}}\d\W?)?""",
    re.VERBOSE | re.IGNORECASE,
)
_LONGEST_ROLE = 50


def is_role(text: str) -> bool:
    """`Defendants-Appellees.`"""
    return len(text) < _LONGEST_ROLE and _PARTY_ROLE.fullmatch(text.strip(" ):§")) is not None


def is_caption(texts: Sequence[str]) -> bool:
    """The lines name the sides of a case: `Plaintiff,` and `v.`"""
    roles, versus = list(filter(is_role, texts)), list(filter(VERSUS.fullmatch, texts))
    return bool(roles and versus) or any(role[-1] in ".," for role in roles) or not {"v.", "vs."}.isdisjoint(versus)
