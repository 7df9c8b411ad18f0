"""Reads the number or letter that opens a provision, in every way that it can be read."""

from __future__ import annotations

import re
import tomllib
import unicodedata
from functools import lru_cache
from pathlib import Path
from string import ascii_lowercase
from typing import NamedTuple

from lexchunk.layout.patterns import any_case
from lexchunk.text.prose import squeeze
from lexchunk.text.roman import ROMANS

Value = tuple[int, ...]
"""`4` is (4,). `4.2`, and an inserted `4b`, are (4, 2)."""

# How far out a style of label usually lies. Within a tier, only the document's own order tells.
SCHEDULE, CONTAINER, SECTION, ARGUMENT, ROMAN, LETTER, NUMBER, DOTTED, ITEM = range(9)

ORDINAL = "FIRST"
"""The style of `FIRST:` and `SECOND:`."""
CODED = "1-1-101"
"""The style of a section's number that spells out its title and chapter."""
DECIMAL = ".01"
"""The style of a paragraph that is cited as part of its section's number: `§ 2.01`."""


def _both_ways(word: str) -> set[str]:
    """With its accents and without, as capitals are often printed."""
    return {word, unicodedata.normalize("NFKD", word).encode("ascii", "ignore").decode()}


def _numbered(words: str) -> dict[str, int]:
    numbers = enumerate(words.split(), 1)
    return {way: value for value, spellings in numbers for word in spellings.split("/") for way in _both_ways(word)}


_DATA = tomllib.loads(Path(__file__).with_name("label_words.toml").read_text(encoding="utf-8"))
_GROUPS = {SCHEDULE: "schedules", CONTAINER: "containers", SECTION: "sections", ARGUMENT: "arguments"}
TIERS = {word: tier for tier, group in _GROUPS.items() for word in _DATA[group]}
_ENGLISH = {
    way: word
    for group in _GROUPS.values()
    for word, others in _DATA[group].items()
    for spelling in (word, *others)
    for way in _both_ways(spelling)
}
"""For each spelling of a division's name, the English word."""
TIERS |= {"I.": ROMAN, "A.": LETTER, "1.": NUMBER, "[1]": NUMBER, "¶": NUMBER}

_NUMBERS = {language: _numbered(words) for language, words in _DATA["numbers"].items()}
_INSERTIONS, _CARDINALS = _NUMBERS.pop("insertions"), _NUMBERS.pop("cardinals")
_ORDINALS = {word: value for words in _NUMBERS.values() for word, value in words.items()}
_SPELLED = _CARDINALS | _ORDINALS
_SPELLED |= {f"twenty-{word}": 20 + value for word, value in (_CARDINALS | _NUMBERS["english"]).items() if value < 10}
_NAMED = any_case(_ENGLISH)
_OUTER = any_case(way for way, word in _ENGLISH.items() if TIERS[word] <= CONTAINER)
_SOLE = any_case(way for way, word in _ENGLISH.items() if word in ("schedule", "annex", "appendix"))
_LABEL = re.compile(
    rf"""(?P<printed>
        \( \ ? (?P<enclosed> (?: \d{{1,3}}[A-Za-z]{{0,3}} | [a-z]{{1,6}} | [A-Z]{{1,5}} ) (?:[.-]\d\d?)? ) \ ? \)
        (?:\.(?!\S))?
      | (?! \d{{3}}-(?:\d{{3}}-)?\d{{4}} )  # a telephone number
        (?P<coded> \d{{1,3}}[A-Z]? (?: (?:[-:]\d{{1,4}}[A-Za-z]?){{2}} | [-:]\d{{3,4}} | \.\d\d?\.0\d\d
                                     | \.\d{{3}}-\d{{1,4}} ) (?:\.\d\d?)? )
        \.?+ (?=\ +[A-Z][A-Za-z] | $)
      | (?P<broken> \d\d? (?:\ \.|,|\.\ (?=\d\d?\.)) \d\d? ) \.? (?=\ +[A-Z][a-z])
      | (?P<dotted> (?:[A-Z]\.?)?\d{{1,3}} (?:\.\d{{1,3}})++ [A-Za-z]?(?![A-Za-z]) | \d\d?(?:\.\d\d?)++
                 | \d{{4,5}}\.\d{{1,3}}(?=\.(?!\S))
                 | [A-Z]\.\d\d?(?=\.?\ +[A-Z][A-Za-z]|\.?$) ) \.?+
      | [{{\[]? \ ? ¶ \ ? (?P<signed> \d{{1,4}} ) \ ? [}}\].]? | \{{ (?P<braced> \d{{1,3}} ) \}}
      | \. (?P<decimal> \d\d ) (?=\ +[A-Z(] | $)
      | \[ (?P<bracketed> \d{{1,4}} ) \]
      | (?=[A-Z]) (?i:the\ )? (?P<sole>{_SOLE}) $
      | (?=[A-Z\d]) (?i:the\ )? (?P<ordinal> [^\W\d]{{5,11}}+ | \d\d?\. ) \ ++ (?P<counted>{_OUTER})
        (?= $ | \ *[:–—] | (?<![\d]) \ {{2}} )
      | (?:NEW\ SECTION\.\ +)?
        (?P<word> §§? | (?=[A-Z]) {_NAMED} ) \s*+ (?:-\ +(?=\d) | N[Oo]\.\ *)?
        (?: (?<![^\W\d]) | (?<=[A-Z]{{4}})(?=\d) | (?=\(\d) )
        (?P<name> \d+[\ -]?(?P<inserted>{"|".join(_INSERTIONS)}) | \(\d{{1,3}}\)(?=\ |$) | \d+\.?[º°ª](?:-[A-Z]\b)?
                | 1(?:er|ER|re) | [LRD]\.?\ ?\d+(?:-\d+)+
                | ["“]?\d+[A-Za-z]{{0,3}} (?:[.\-–]\d+[A-Za-z]{{0,3}})* (?:-[a-z]{{1,2}}(?=\.))?
                | [IVXL]+(?:-?[A-D])?
                | ["“]?[A-Z]{{1,2}}(?:[-.]?\d+)? | (?i:[^\W\d]{{3,11}}(?:-[a-z]{{3,7}})?) )
        (?!\w) ["”]?+ [.:)]?+
      | (?=\D) (?P<spelled> {"|".join(sorted(_ORDINALS)).upper()} ) [.:]
      | (?P<plain> (?:\d{{1,3}}-[A-Za-z]|\d{{5}})(?=\.) | \d{{1,4}}[A-Za-z]{{0,2}}?
                | [IVXL]{{1,6}} | [ivxl]{{1,6}} | (?P<letter>[A-Za-z])(?P=letter)? )
        (?P<stop> \.?\) | (?<=\d)[º°]\.? | \.\.? | (?:(?<=\d)|(?<=\d[A-Z]))(?=\ +[A-ZÀ-Ý“"‘'(\[])
                | (?<=[IVX])(?=\ +[-–—]\ [A-Z]) | (?<!o)(?=\ \ |\t) | $ )
    )
    (?: \[\d{{1,3}}\] )?  # a note's marker
    (?: \s*+ [-–—:]++ \s*+ | \s++ | $ | (?<=\))(?=[A-Z("“])
      | (?<=\.)(?=\(\w{{1,4}}\)) | (?<=[\d.])(?=[A-Z][A-Za-z]{{2}}) | (?<=\d\.)(?=[A-Z][a-z&]|[AI]\ [a-z]|“)
      | (?: (?<=\d\.\d) | (?<=\d\.\d\d) ) (?=[A-Z][a-z]|["“][A-Z]|\[\*) )""",
    re.VERBOSE,
)
_OPENINGS = {way[:3] for word in (*_ENGLISH, *_ORDINALS, *ROMANS, "new") for way in (word.upper(), word.title())}
_OPENINGS |= {numeral[:3] for numeral in ROMANS}
_LONGEST_SOLE = len("THE FOURTEENTH SCHEDULE.")
_LOWEST_CODE = 1000
_SIGNS = "([{¶§. "
_NUMERALS = {number: numeral for numeral, number in ROMANS.items()}
_LAST_NUMBER = re.compile(r"(\d{1,9})((?:\.00?)?)$")
OPENING_MARKS = "“‘\"'`«"
_BEFORE_LABEL = re.compile(
    rf"""[{OPENING_MARKS}]+ | [•\ue000-\uf8ff]\ +(?=§|Art)
      | (?:\[\d+\]\s+){{2,}} | \[\d+\]\s+(?=¶)      # the markers of headnotes
      | (?:\d\d?|\[\d\d?\]\ ?)\[(?=[\d(])          # the `2[` that opens what an amendment put into an act
      | (?:\d\d?\ )?\[(?=\d+[A-Z]{{0,2}}\.\ |\(\w{{1,4}}\)\ )""",
    re.VERBOSE,
)
_LOOK_ALIKES = {"0": "Oo", "1": "Iil", "3": "J", "5": "Ss", "8": "B", "9": "gq", "l": "I"}
_ORDINAL_SIGN = re.compile(r"(?<=\d)(?:\.?[º°ª]|(?<=^1)(?:er|ER|re))")
_PARTS = re.compile(r"\d+|[A-Za-z]+")


class Reading(NamedTuple):
    style: str
    """Labels of one style count together: a word such as `article`, or the first label's shape, such as `(a)`."""
    tier: int
    value: Value


class Label(NamedTuple):
    printed: str
    name: str
    """Without its word and punctuation: `1983`, `b`."""
    word: str
    punctuation: str
    readings: tuple[Reading, ...]

    @property
    def is_bare(self) -> bool:
        """Nothing tells it from a page number, a quantity or a word."""
        return not self.word and not self.punctuation


@lru_cache(maxsize=8192)
def _may_open(opening: str) -> bool:
    """Most text starts with three characters that no label does, which is quicker to see than to match."""
    if opening.isalpha():
        return len(opening) < 3 or opening in _OPENINGS
    is_word = opening[2:] == " " and opening[:2].isalpha() and opening[0].isupper() and opening[1].islower()  # `In `
    return not is_word and (opening[:1].isalnum() or opening[:1] in _SIGNS)


def read_label(text: str, start: int = 0) -> tuple[Label, int] | None:
    """The label at `start`, and where the text after it begins."""
    if start:
        found = read_label(text[start:])
        return found and (found[0], start + found[1])
    if (_may_open(text[:3]) or (len(text) < _LONGEST_SOLE and text[-1:] in "EeXx")) and (match := _LABEL.match(text)):
        label = (None if match["broken"] else parse_label(match[1])) or _label_of(match)
        return label and (label, match.end())
    return None


def read_opening(head: str) -> tuple[Label | None, int, int]:
    """A passage's label, where that starts, and where the text after it does. A quotation mark may come first."""
    first = before.end() if not head[0].isalpha() and (before := _BEFORE_LABEL.match(head)) else 0
    found = read_label(head, first)
    return (found[0], first, found[1]) if found else (None, 0, 0)


@lru_cache(maxsize=4096)
def parse_label(printed: str) -> Label | None:
    match = _LABEL.match(printed)
    return _label_of(match) if match else None


def _label_of(match: re.Match[str]) -> Label | None:
    printed, word, readings = match["printed"], "", []
    if match["sole"]:  # `ANNEX`, where there is one
        word, name, punctuation = _ENGLISH.get(match["sole"].lower(), "annex"), "", ""
        readings = [Reading(word, SCHEDULE, (1,))]
    elif ordinal := match["ordinal"]:  # `SECOND SCHEDULE`, `2. Abschnitt`
        number = int(ordinal[:-1]) if ordinal[-1] == "." else _ORDINALS.get(ordinal.lower())
        word, name, punctuation = _ENGLISH.get(match["counted"].lower(), "part"), str(number), ""
        readings = [Reading(word, TIERS[word], (number,))] if number else []
    elif match["word"]:
        word, punctuation = _ENGLISH.get(match["word"].lower(), "section"), ""
        name = _ORDINAL_SIGN.sub("", match["name"].strip('"“”()'))
        is_flat = match["word"][0] == "§" or word == "rule"  # Rule 4.1 comes after Rule 4, and is no part of it
        if inserted := match["inserted"]:
            readings = [Reading(word, TIERS[word], (_numbers(name)[0], _INSERTIONS[inserted]))]
        elif "." in name and name.replace(".", "").isdecimal() and TIERS[word] == SECTION and not is_flat:
            readings = _decimals(name, word)
        else:
            readings = [Reading(word, TIERS[word], value) for _, value in _values(name, spelled=True)]
            if match["word"] == "§" and name != match["name"]:  # `§ 1º` is a paragraph of an article
                word, punctuation, readings = "", ".", [Reading("§ 1º", NUMBER, _numbers(name))]
    elif name := match["spelled"]:  # the articles of a will or a charter
        punctuation, readings = ":", [Reading(ORDINAL, SECTION, (_SPELLED.get(name.lower(), 1),))]
    elif name := match["coded"]:  # `38-12-101` or `8.12.010`, in a state's or a city's code
        punctuation, readings = ".", [Reading(CODED, SECTION, _numbers(name))]
    elif name := match["dotted"]:
        punctuation, readings = ".", _decimals(name, "1.")
        if len(value := readings[0].value) == 3 and value[2] >= 100:
            readings.append(Reading(CODED, SECTION, value))
        elif len(value) <= 2 and value[0] >= _LOWEST_CODE and name[-1].isdigit():  # `1940.05.` lies before `1940.1.`
            readings = [Reading(CODED, SECTION, (value[0], int(name.rpartition(".")[2].ljust(3, "0"))))]
    elif broken := match["broken"]:  # `7 .2` or `7,2`
        name = ".".join(_PARTS.findall(broken))
        punctuation, readings = ".", _decimals(name, "1.")
    elif name := match["decimal"]:
        punctuation, readings = ".", [Reading(DECIMAL, NUMBER, (int(name),))]
    elif name := match["signed"] or match["braced"] or match["bracketed"]:
        punctuation = "[1]" if match["bracketed"] else "¶"
        readings = [Reading(punctuation, NUMBER, (int(name),))]
    else:
        name = match["enclosed"] or match["plain"]
        punctuation = "()" if match["enclosed"] else match["stop"][-1:]
        for first, value in _values(name, spelled=False):
            style = f"({first})" if punctuation[-1:] == ")" else f"{first}."
            readings.append(Reading(style, TIERS.get(style, ITEM), value))
        if punctuation == "." and name.isdecimal() and int(name) >= _LOWEST_CODE:
            readings.append(Reading(CODED, SECTION, (int(name), 0)))
    return Label(squeeze(printed), name, word, punctuation, tuple(readings)) if readings else None


@lru_cache(maxsize=4096)
def next_labels(label: Label, step: int = 1) -> tuple[str, ...]:
    """How the next label of its count would be printed: `(ii)` or `(j)` after `(i)`. A step of -1 gives the last."""
    before, found, after = label.printed.rpartition(label.name or " ")
    names = [name for _, _, value in label.readings if found and (name := _renamed(label.name, value, step))]
    return tuple(f"{before}{name.upper() if label.name.isupper() else name}{after}" for name in names)


def _renamed(name: str, value: Value, step: int) -> str | None:
    if not value or (number := value[-1] + step) < 1:
        return None
    if digits := _LAST_NUMBER.search(name):
        return name[: digits.start()] + str(number).zfill(2 if digits[1][0] == "0" else 1) + digits[2]
    if (ROMANS.get(name.lower()),) == value:
        return _NUMERALS.get(number)
    return chr(ord(name) + step) if len(name) == 1 and number <= len(ascii_lowercase) else None


def with_look_alike(label: Label, above: Label | None) -> Label:
    """OCR and typists give `(k)`, `(1)`, `(m)`. The label may then be read as the next letter too."""
    letters = _LOOK_ALIKES.get(label.name, "")
    if above and letters and above.punctuation == label.punctuation and not (above.word or label.word):
        style, _, value = above.readings[-1]
        for letter in letters:
            meant = parse_label(label.printed.replace(label.name, letter))
            if meant and (reading := meant.readings[-1]).style == style and reading.value == (value[0] + 1,):
                return label._replace(readings=(*label.readings, reading))
    return label


def named(label: Label, reading: Reading) -> Label:
    """With the name of the letter that it was read as, if it only looks like that."""
    if label.name not in _LOOK_ALIKES or reading.style.strip("().") not in ("a", "A") or reading is label.readings[0]:
        return label
    letter = ascii_lowercase[reading.value[0] - 1]
    return label._replace(name=letter.upper() if "A" in reading.style else letter)


def comes_after(last: Value, number: Value) -> bool:
    """`4.3`, `4.2.1`, `5` and `5.1` may each come after `4.2`."""
    for depth, (old, new) in enumerate(zip((*last, 0), number, strict=False), 1):
        if new != old:
            return new == old + 1 and number[depth:] == (1,) * (len(number) - depth)
    return False


def _decimals(name: str, whole_style: str) -> list[Reading]:
    """`83.435` may lie between `83.43` and `83.44`."""
    reading = _dotted(name, whole_style)
    if len(value := reading.value) == 2 and value[1] > 100:
        return [reading, reading._replace(value=(value[0], value[1] // 10, 1))]
    return [reading]


def _dotted(name: str, whole_style: str) -> Reading:
    """`4.0` is a way to write `4`."""
    value = _numbers(name if name[0].isalpha() else name.removesuffix(".0").removesuffix(".00"))
    if len(value) == 1:
        return Reading(whole_style, TIERS[whole_style], value)
    return Reading(".".join("1" * (name.count(".") + 1)), DOTTED, value)


def _values(name: str, spelled: bool) -> list[tuple[str, Value]]:
    """Each value, with the first numeral of its kind: `i` is the first of the Roman ones, and the ninth letter."""
    if name[0].isdigit():
        return [("1", _numbers(name))]
    if spelled and name.lower() in _SPELLED:
        return [("1", (_SPELLED[name.lower()],))]
    if not name.isascii():
        return []
    head = _PARTS.findall(name)[0]
    lower, inserted = head.lower(), _numbers(name[len(head) :])
    found: list[tuple[str, Value]] = []
    if lower in ROMANS:
        found.append(("i", (ROMANS[lower], *inserted)))
    elif lower[:-1] in ROMANS and lower[-1] in "abcd":  # (iia), PART IVB
        found.append(("i", (ROMANS[lower[:-1]], *_numbers(lower[-1]))))
    letter = _numbers(lower[0])[0]
    if len(set(lower)) == 1 and len(lower) < 5:  # (aa) comes after (z), or is the first of a level of its own
        found.append(("a", (letter + 26 * (len(lower) - 1), *inserted)))
        found += [("aa", (letter,))] * (len(lower) == 2 and not spelled)
    if len(lower) == 2 and lower[1] in "abcdef" and (head.islower() or not spelled):  # (ba) was put in after (b)
        found.append(("a", (letter, *_numbers(lower[1]))))
    return [(first.upper() if head.isupper() else first, value) for first, value in found]


def _numbers(name: str) -> Value:
    return tuple(
        number
        for part in _PARTS.findall(name)
        for number in ([int(part[:9])] if part.isdecimal() else [ord(letter) - 96 for letter in part.lower()])
    )
