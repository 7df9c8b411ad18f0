"""Mends the letters of a list that OCR or a typist gave as digits, as in `(k)`, `(1)`, `(m)`."""

from __future__ import annotations

from collections.abc import Sequence

from lexchunk.layout.labels import Label, parse_label
from lexchunk.layout.outline.entries import Entry

_LOOK_ALIKES = {"0": "Oo", "1": "Iil", "3": "J", "5": "Ss", "8": "B", "9": "gq", "l": "I"}


def mend_misread(entries: Sequence[Entry]) -> None:
    """A label is mended only if the letters on both sides leave no other reading. It stays as printed."""
    labels = [entry.label for entry in entries if entry.label]
    for at in [at for at, label in enumerate(labels) if label.name in _LOOK_ALIKES and at]:
        above = labels[at - 1]
        if len(above.name) != 1 or not above.name.isalpha() or above.word:
            continue
        letter = _next_letter(above.name)
        is_sure = _is_misread(labels[at], letter, above) and _is_confirmed(labels[at + 1 : at + 3], letter, above)
        if is_sure and (mended := parse_label(above.printed.replace(above.name, letter))):
            entries[at].label, labels[at] = mended._replace(printed=labels[at].printed), mended


def _next_letter(letter: str) -> str:
    return chr(ord(letter) + 1)


def _is_misread(label: Label, letter: str, peer: Label) -> bool:
    return letter in _LOOK_ALIKES.get(label.name, "") and label.printed.replace(label.name, peer.name) == peer.printed


def _is_confirmed(later: Sequence[Label], letter: str, peer: Label) -> bool:
    for label in later:
        letter = _next_letter(letter)
        if not _is_misread(label, letter, peer):
            return label.printed == peer.printed.replace(peer.name, letter)
    return False
