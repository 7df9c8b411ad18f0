"""Spells out the ligatures that a font maps to no letters, or to the wrong one: `noƟce`, `par5es`, `su�cient`."""

import re
from collections import Counter, defaultdict

import numpy as np

from lexchunk.readers.pdf.characters import LIGATURES, UNMAPPED, text_of_codes
from lexchunk.readers.pdf.drawn_words import Drawn
from lexchunk.text.dictionary import english

_CALIBRI = {"Ɵ": "ti", "Ʃ": "tt", "ƫ": "tti", "ƞ": "tf", "Ō": "ft", "ī": "ff", "Į": "fi", "Ň": "fl", "ĸ": "ffi"}
"""The characters whose codes are the numbers of Calibri's ligatures. No language has the first four in a word."""
_NOT_IN_WORDS = '!"#$%&()*+,0123456789:;<=>?@[\\]^_`{|}~' + "".join(map(chr, range(ord("A"), ord("Z") + 1)))
_IS_ODD, _IS_STRAY = np.zeros((2, 0x10001), bool)
_IS_ODD[[*range(9), *range(0xE, 0x20), *range(0x7F, 0xA0), *range(0xE000, 0xF900), 0xFFFD, *map(ord, _CALIBRI)]] = True
_IS_STRAY[list(map(ord, _NOT_IN_WORDS))] = True
_LETTERS = re.compile(f"(?:[A-Za-z{''.join(_CALIBRI)}]|{UNMAPPED.pattern}){{0,24}}")


def mend_ligatures(drawn: Drawn) -> None:
    """Each odd glyph of a font is the ligature that makes English words of most of those that it is in."""
    codes = drawn.codes
    is_small = codes - np.uint32(ord("a")) < 26
    inner = (is_small[:-2] & ~is_small[1:-1] & is_small[2:] & (codes[1:-1] != ord(" "))).nonzero()[0] + 1
    odd = (codes - np.uint32(32) > 94).nonzero()[0]
    odd = odd[_IS_ODD.take(codes[odd], mode="clip")]
    places = np.append(
        inner[_IS_STRAY.take(codes[inner], mode="clip")], odd[is_small[odd - 1] | is_small.take(odd + 1, mode="clip")]
    )
    if not len(places) or not len(drawn.start):
        return
    text, boxes = text_of_codes(codes), drawn.characters.boxes(places)
    owners = drawn.owner[drawn.start.searchsorted(places, "right") - 1]
    widths = np.where(drawn.objects.is_level[owners], boxes[:, 2] - boxes[:, 0], boxes[:, 3] - boxes[:, 1])
    widths = (50 * widths / drawn.objects.size[owners]).round()
    glyphs = defaultdict(list)
    for place, font, width in zip(places.tolist(), drawn.objects.font[owners].tolist(), widths.tolist(), strict=True):
        glyphs[text[place], font, width].append(place)
    for (character, _, width), own in glyphs.items():
        if not width > 20:  # Two letters are at least 0.4 of the type size wide.
            continue
        words = [(_letters(text[max(0, at - 24) : at][::-1])[::-1], _letters(text[at + 1 : at + 25])) for at in own]
        tried = [_CALIBRI[character]] if character in _CALIBRI else list(LIGATURES)
        fitting = {word: [each for each in tried if _is_word(each.join(word))] for word in words}
        votes = Counter(each for found in fitting.values() for each in found)
        best = max(tried, key=votes.__getitem__)
        is_unmapped = UNMAPPED.match(character) is not None
        if is_unmapped:
            is_ligature = 3 * sum(map(bool, fitting.values())) > len(fitting)
        else:
            is_ligature = character in "ƟƩƫƞ" or votes[best] > max(character.isascii(), 0.6 * len(fitting))
        for place, word in zip(own, words, strict=True) if is_ligature else ():
            # Two unmapped ligatures may be as wide as each other, as `fi` and `fl` are.
            codes[place] = LIGATURES[max(fitting[word], key=votes.__getitem__, default=best) if is_unmapped else best]


def _letters(text: str) -> str:
    return match[0] if (match := _LETTERS.match(text)) else ""


def _is_word(word: str) -> bool:
    """It may hold a second ligature, as `noƟĮed` does."""
    word = word.translate(str.maketrans(_CALIBRI)).lower()
    if not (other := UNMAPPED.search(word)):
        return len(word) > 2 and word in english()
    return any(word.replace(other[0], each, 1) in english() for each in LIGATURES)
