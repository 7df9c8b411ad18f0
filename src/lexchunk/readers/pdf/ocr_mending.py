"""Mends what Tesseract is known to misread in legal text, by the words round it or by the shape of the ink."""

import re
from collections.abc import Sequence

from lexchunk.readers.pdf.hocr import INK, OcrWord, stretches
from lexchunk.readers.pdf.native import Array
from lexchunk.readers.pdf.words import BOLD, UNDERLINED

_MISREADINGS = (
    (re.compile(r"\|(?= [a-z]{2})"), "I"),  # `| would have`
    (re.compile(r"(\(?)[/J](?=d\.,? |n re )"), r"\1I"),  # An italic `Id.` or `In re`
    (re.compile(r"(?:Vv|vy|yv|y)(?=\. [A-Z])"), "v"),
)
"""Each pattern is matched against a word, a space and the next word."""
VERSUS = ("v.", "V.", "Vv.", "vV.")
"""Alone on its line in a caption, Tesseract is never sure of it."""
_ROMAN = re.compile(r"([XV]{1,3}|(?=.?[Il]))[IliL|OT]{1,3}[.,]")
_SPECK = re.compile(r"[.,:;'‘’`_]")
_BULLETS = ("e", "¢", "°", "«", "©")
_STRAY_UNDERSCORE = re.compile(r"(?<!_)_(?!_)")


def mended(pixels: Array, line: Sequence[OcrWord]) -> list[OcrWord]:
    words = list(line)
    if len(words) == 1 and words[0].text in VERSUS[2:]:
        return [words[0]._replace(text="v.")]
    if len(words) > 1 and _SPECK.fullmatch(words[0].text) and words[1].left - words[0].right > words[0].size:
        del words[0]
    texts = list(map(_by_neighbour, words, [*(word.text for word in words[1:]), ""]))
    if len(words) > 1 and texts[1][0].isupper():
        is_set_off = words[1].left - words[0].right > 0.7 * words[0].size
        if is_set_off or words[0].style & BOLD or "".join(texts[1:]).isupper():
            texts[0] = _roman(pixels, words[0]) or texts[0]
        texts[0] = "•" if texts[0] in _BULLETS[:-1] or (is_set_off and texts[0] in _BULLETS) else texts[0]
    for index in range(1, len(words) - 1):
        if texts[index] == "." and texts[index - 1].isdecimal() and texts[index + 1][0].isupper():  # `4 . Defendants`
            words[index] = words[index]._replace(is_attached=True, left=words[index - 1].right)
    return [word._replace(text=text) for word, text in zip(words, texts, strict=True)]


def _by_neighbour(word: OcrWord, after: str) -> str:
    text = word.text
    if word.style & UNDERLINED and "@" not in text and "/" not in text:
        text = _STRAY_UNDERSCORE.sub(" ", text).strip()
    for wrong, right in _MISREADINGS:
        if match := wrong.match(f"{text} {after}"):
            return match.expand(right) + text[match.end() :]
    return text


def _roman(pixels: Array, word: OcrWord) -> str | None:
    """A heading's `III.` may be read as `Ill.`, `Ol.` or `I.` Its strokes are counted: `V` and `X` have two."""
    row = round(word.baseline - 0.52 * word.size)
    if not (match := _ROMAN.fullmatch(word.text)) or not 0 <= row < len(pixels):
        return None
    ones = len(stretches(pixels[row, word.left : word.right] < INK)) - 2 * len(match[1])
    return f"{match[1]}{'I' * ones}." if 1 <= ones <= 3 else None
