"""The characters that need special care, and how a chunk spells them."""

import re

HYPHENS = "-‐‑"
SOFT_HYPHEN = "\xad"
"""Also stands in for any other invisible character inside a word."""

# Joiners (U+200C, U+200D) are not here: Persian, Indic scripts and emoji need them.
INVISIBLE = "\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u061c\u180e\u200b\u200e\u200f\u202a-\u202e\u2060-\u2064\u2066-\u206f\ufeff"  # noqa: E501
LINE_ENDS = "\r\v\x85\u2028\u2029"
ODD_SPACES = "\x1c-\x1f\xa0\u1680\u2000-\u200a\u202f\u205f\u3000"
LIGATURES = {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "ﬅ": "st", "ﬆ": "st"}

_GAP = re.compile("   *+")  # the two literal spaces let the engine skip to each run
_SPACED_DOTS = re.compile(r"\. \. \.(?: \.)*")


def final_text(text: str) -> str:
    """A slice of a paragraph as a chunk shows it."""
    if not text.isascii():
        text = text.replace(SOFT_HYPHEN, "")
        for ligature in LIGATURES:
            if ligature in text:
                text = text.replace(ligature, LIGATURES[ligature])
    text = _GAP.sub(" ", text).strip()
    if ". . ." in text:
        text = _SPACED_DOTS.sub(lambda dots: dots[0].replace(" ", ""), text.replace(" . . .", ". . ."))
    return text
