"""Fields (17.16). Most store their result; those that Word works out whenever it draws the page are worked out here."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from itertools import pairwise

from lexchunk.readers.markup.numerals import whole_number
from lexchunk.readers.word.elements import OFF, VAL, Element, child, children, value
from lexchunk.readers.word.equations import eq_field_text
from lexchunk.readers.word.numbering import BUILT_IN, List, ListCounter, Lists
from lexchunk.text.symbols import is_symbol_font, symbol_text

STORED = "STORED"
"""Put before a field's name, it keeps LibreOffice from knowing the field."""
_GENERATED = {"TOC": "contents", "TOA": "index", "INDEX": "index"}
_TARGETS = {"REF": re.compile(r'"?([^\s"\\]++)'), "HYPERLINK": re.compile(r'\\l\s*+"?([^\s"]++)')}
_NEVER_SHOWN = ("SET", "ASK")
_AUTONUM_LISTS = {"AUTONUM": "legaldefault", "AUTONUMLGL": "legaldefault", "AUTONUMOUT": "outlinedefault"}
_ARGUMENT = re.compile(r'"([^"]*+)"|(\\.|[^\s"\\]++)')
_LONGEST_CODE = 2000


@dataclass(slots=True)
class Field:
    form: Element | None = None
    """A form field's settings."""
    code: list[str] = field(default_factory=list)
    in_code: bool = True
    has_result: bool = False
    hides: bool = True
    """Text that comes now is not shown: it is part of this field's code, or of an outer one's."""
    removed: str | None = None
    """Why the text that comes now is not content."""
    link: str | None = None
    """The bookmark that it refers to."""

    def words(self) -> tuple[str, str]:
        """The field's name, and the rest of its code."""
        code = "".join(self.code)[:_LONGEST_CODE].strip().removeprefix(STORED).lstrip()
        name, _, rest = code.replace("\\", " \\", 1).partition(" ")
        return name.upper(), rest.strip()

    def begin_result(self, outer: Field | None) -> None:
        name, rest = self.words()
        self.in_code = False
        self.hides = name in _NEVER_SHOWN or bool(outer and outer.hides)
        self.removed = _GENERATED.get(name) or (outer.removed if outer else None)
        target = _TARGETS[name].match(rest) if name in _TARGETS else None
        self.link = target[1] if target else outer.link if outer else None


def computed_result(
    done: Field, lists: Lists, counter: ListCounter, place: tuple[List, int] | None, outline_level: int
) -> str:
    """What a field with no stored result shows. `place` and `outline_level` are those of its paragraph."""
    name, rest = done.words()
    arguments = [quoted or bare for quoted, bare in _ARGUMENT.findall(rest)]
    switches = {switch.lower(): argument for switch, argument in pairwise(arguments)}
    first = arguments[0] if arguments else ""
    match name:
        case "FORMCHECKBOX":
            box = child(done.form, "checkBox")
            return "☐ " if (value(box, "checked") or value(box, "default") or "0") in OFF else "☒ "
        case "FORMDROPDOWN":
            choices = child(done.form, "ddList")
            index = whole_number(value(choices, "result") or value(choices, "default"), 0)
            return "".join(entry.get(VAL, "") for entry in children(choices, "listEntry")[index : index + 1])
        case "FORMTEXT":
            return value(child(done.form, "textInput"), "default") or ""
        case "SYMBOL" if first.lower().startswith("0x"):
            return symbol(switches.get("\\f", ""), first)
        case "SYMBOL":
            return symbol(switches.get("\\f", ""), f"{whole_number(first, 0):x}")
        case "EQ":
            return eq_field_text(rest)
        case "MACROBUTTON" | "GOTOBUTTON":
            return rest.partition(" ")[2].strip()
        case "LISTNUM":
            # With no name it continues the latest list, one level below its own paragraph's number.
            latest = counter.latest or (BUILT_IN["numberdefault"], 0)
            numbered = lists.named(first) or latest[0]
            usual = place[1] + 1 if place else latest[1] if numbered is latest[0] else 0
            depth = whole_number(switches.get("\\l"), usual + 1) - 1
            start = whole_number(switches["\\s"], 1) if "\\s" in switches else None
            return counter.next_label(numbered, depth, start) if depth in numbered.levels else ""
        case _ if name in _AUTONUM_LISTS:
            numbered = BUILT_IN[_AUTONUM_LISTS[name]]._replace(definition="autonum")
            label = counter.next_label(numbered, max(outline_level - 1, 0))
            label = f"{label.split('.')[-2]}." if name == "AUTONUM" else label
            return label.removesuffix(".") if "\\e" in arguments else label
    return ""


def symbol(font: str, hexadecimal: str) -> str:
    """The character with that code in that font. In a font of letters, `F0A7` is Windows' character `A7`."""
    try:
        code = int(hexadecimal, 16)
        if is_symbol_font(font):
            shown = symbol_text(font, chr(code))
        else:
            shown = bytes([code & 0xFF]).decode("cp1252") if code >> 8 in (0, 0xF0) else chr(code)
    except (ValueError, OverflowError):
        return ""
    return shown if shown.isprintable() or shown.isspace() or code >> 12 in (0xE, 0xF) else ""
