"""Stage 1: one spelling for line ends, spaces, invisible characters, ligatures and ellipses.

`normalize` keeps the text's length, so offsets need no translating. What changes the length waits for `final_text`.
"""

from __future__ import annotations

import re

from lexchunk.source import SourceDocument
from lexchunk.stages.records import Normalized

SOFT_HYPHEN = "\xad"
"""Also stands in for any other invisible character inside a word."""

# Joiners (U+200C, U+200D) are not here: Persian, Indic scripts and emoji need them.
INVISIBLE = "\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u061c\u180e\u200b\u200e\u200f\u202a-\u202e\u2060-\u2064\u2066-\u206f\ufeff"  # noqa: E501
LINE_ENDS = "\r\v\x85\u2028\u2029"
ODD_SPACES = "\x1c-\x1f\xa0\u1680\u2000-\u200a\u202f\u205f\u3000"
LIGATURES = {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "ﬅ": "st", "ﬆ": "st"}

_ODD = re.compile(f"[{INVISIBLE}{LINE_ENDS}{ODD_SPACES}]")
_INVISIBLE = re.compile(f"[{INVISIBLE}]")
_PLAIN = bytes(range(32, 127)) + b"\n\t\f"
_GAP = re.compile("   *")  # the two literal spaces let the engine skip to each run
_SPACED_DOTS = re.compile(r"\. \. \.(?: \.)*")


def normalize(source: SourceDocument) -> Normalized:
    text = source.text
    # Deleting the plain bytes leaves the few characters worth a look, several times quicker than a scan by pattern.
    unusual = text.encode("utf-8", "surrogatepass").translate(None, _PLAIN).decode("utf-8", "surrogatepass")
    odd = _ODD.findall("".join(sorted(set(unusual))))
    if "\r" in odd:
        text = text.replace("\r\n", " \n")
    invisible = "".join(filter(_INVISIBLE.match, odd))
    for char in odd:
        if char not in invisible:
            text = text.replace(char, "\n" if char in LINE_ENDS else " ")
    if invisible:
        text = re.sub(f"[{invisible}][{invisible}]*", _stand_in, text)
    return Normalized(source, text)


def _stand_in(run: re.Match[str]) -> str:
    """Soft hyphens inside a word, or for a real one that ends a line; spaces anywhere else."""
    start, end = run.span()
    before, after = run.string[start - 1 : start], run.string[end : end + 1]
    in_word = before.strip() and (after.strip() or (run[0] == SOFT_HYPHEN and before.isalpha()))
    return (SOFT_HYPHEN if in_word else " ") * (end - start)


def final_text(text: str) -> str:
    """A slice of a paragraph as a chunk shows it."""
    if not text.isascii():
        text = text.replace(SOFT_HYPHEN, "")
        for ligature in LIGATURES:
            if ligature in text:
                text = text.replace(ligature, LIGATURES[ligature])
    text = " ".join(_GAP.split(text)).strip() if "  " in text else text.strip()
    if ". . ." in text:
        text = _SPACED_DOTS.sub(_close_up, text.replace(" . . .", ". . ."))
    return text


def _close_up(dots: re.Match[str]) -> str:
    return dots[0].replace(" ", "")
