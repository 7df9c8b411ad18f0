"""The words that the rules know, read from words.txt."""

from collections.abc import Iterable
from importlib import resources
from typing import NamedTuple


def spellings(words: Iterable[str]) -> frozenset[str]:
    """Each word as given, with a capital first, and in capitals."""
    return frozenset(form for word in words for form in (word, word[:1].upper() + word[1:], word.upper()))


def _read_sections() -> dict[str, list[str]]:
    sections: dict[str, list[str]] = {}
    words: list[str] = []
    for line in resources.files("lexchunk.sentences").joinpath("words.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            words = sections[line.strip("[]")] = []
        elif not line.startswith("#"):
            words += line.split()
    return sections


_SECTIONS = _read_sections()

LEADING = spellings(_SECTIONS["leading"]) - {"V", "MS", "IE", "EG"}
NUMBERED = spellings(_SECTIONS["numbered"])
NAME_ENDINGS = spellings(_SECTIONS["name endings"])
ABBREVIATIONS = spellings(_SECTIONS["abbreviations"]) | NAME_ENDINGS
EXCLAIMED_NAMES = spellings(_SECTIONS["exclaimed names"])
REFERRERS = spellings(_SECTIONS["referrers"])
STARTERS = frozenset(_SECTIONS["starters"])
INFORMAL_STARTERS = frozenset(_SECTIONS["informal starters"])
WEAK_STARTERS = frozenset(_SECTIONS["weak starters"])


class Language(NamedTuple):
    abbreviations: frozenset[str]
    numbered: frozenset[str]
    starters: frozenset[str]
    dotted_ordinals: bool
    """`3.` is how it writes `3rd`."""


LANGUAGES = {
    code: Language(
        spellings(_SECTIONS[f"{code} abbreviations"]),
        spellings(_SECTIONS.get(f"{code} numbered", ())),
        frozenset(_SECTIONS[f"{code} starters"]),
        dotted_ordinals=code == "de",
    )
    for code in ("de", "fr", "es", "pt", "it", "nl")
}
