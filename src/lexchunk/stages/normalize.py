"""Stage 1: one spelling for line ends, spaces, invisible characters, ligatures and ellipses.

`normalize` keeps the text's length, so offsets need no translating. What changes the length waits for `final_text`.
"""

from __future__ import annotations

import re

from lexchunk.model.source import SourceDocument
from lexchunk.model.stages import Normalized
from lexchunk.text.characters import INVISIBLE, LINE_ENDS, ODD_SPACES, SOFT_HYPHEN

_ODD = re.compile(f"[{INVISIBLE}{LINE_ENDS}{ODD_SPACES}]")
_INVISIBLE = re.compile(f"[{INVISIBLE}]")
_PLAIN = bytes(range(32, 127)) + b"\n\t\f"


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
