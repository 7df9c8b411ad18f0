"""Decides whether a block is a fragment of the paragraph before it, and how it attaches."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from lexchunk.model.stages import Paragraph
from lexchunk.sentences.splitter import Splitter
from lexchunk.text import prose

# How a block is attached to the one before it.
FLOW = "the rest of a sentence"
ITEM = "a list item, quotation or row"
LINE = "a line that is no sentence"
BREAK = "a small paragraph"

_LINE = 70
"""A shorter block with no terminator is a line of an address or a signature rather than half a sentence."""
_SHORT_ITEM = 400
"""List items that are sentences stay with their list up to this length; longer ones stand as paragraphs."""
_CONTEXT = 80
_CONTINUATION = re.compile(r"[,;:)\]!?…]|\.(?!\d)|[\"“‘'(\[]{1,2}[a-z]{2}")
_ENDS_CITATION = re.compile(r"(?:[Ii]d|[Ii]bid|[a-uw-z]|(?:[A-Z]\.)+[A-Z])\.")
_CITATION = re.compile(
    r"""\( (?!\w{1,4}\))                                          # (Emphasis added).
      | (?:Id|Ibid|See|Cf)\b | \d+\ [A-Z]
      | (?: (?:[A-Z\d§]\S*+|v\.|at|of|&)\ ++ ){1,12}? (?:at|§+)\ *\d   # Alder, 123 F.3d at 460
      | (?:[A-Z]\S*+\ ++){1,6} v\.\ """,
    re.VERBOSE,
)


@dataclass(slots=True)
class Group:
    """Blocks that will be one paragraph."""

    parts: list[Paragraph]
    kinds: list[str]
    size: int
    joints: list[str] = field(default_factory=list)

    def absorb(self, other: Group, joint: str) -> None:
        self.parts += other.parts
        self.kinds += other.kinds
        self.joints += [joint, *other.joints]
        self.size += other.size + 1


def joint_between(group: Group, block: Group, splitter: Splitter) -> str | None:
    before, text = group.parts[-1].text, block.parts[0].text
    closed = before[-1] == "." or prose.ends_closed(before)
    if group.kinds[-1] != "text" or block.kinds[0] != "text":
        return _joint_outside_prose((group.kinds[-1], block.kinds[0]), before, text, closed)
    if not text[0].isupper() or text[1:2] in ".)":  # most blocks start with a plain capitalised word
        if prose.LIST_LABEL.match(text):
            return ITEM if _continues_list(group, text, closed) else None
        if text[0].islower() or _CONTINUATION.match(text):
            return FLOW
    if not closed:
        return _joint_after_open_end(group, block)
    if (group.joints or before[-1] != ".") and _ends_in_quotation(group) and is_citation(text):
        return ITEM
    return FLOW if _ends_in_open_citation(before[-_CONTEXT:], text[:_CONTEXT], splitter) else None


def is_citation(text: str) -> bool:
    return bool(_CITATION.match(text)) and not (prose.LIST_LABEL.match(text) or prose.PARAGRAPH_NUMBER.match(text))


def _joint_after_open_end(group: Group, block: Group) -> str | None:
    before, text = group.parts[-1].text, block.parts[0].text
    if prose.PARAGRAPH_NUMBER.match(text):
        return None
    if prose.ends_lead_in(before) or prose.ends_list_item(before):
        return ITEM
    word = prose.last_word(before)
    has_no_case = text[0].isalpha() and not text[0].isupper()  # as in Chinese or Arabic, which gives no other sign
    if has_no_case or word in prose.DANGLING_WORDS or word in ("the", "a", "an") or word[-1] in "-([\xad":
        return FLOW
    if _ends_in_item(group) and len(before) < 2 * _LINE:
        return None  # a bulleted phrase needs no terminator
    if group.size >= _LINE and len(before) >= _LINE and not prose.is_title(before[-_LINE:].partition(" ")[2]):
        return FLOW
    if len(before) > 2 * _LINE and before[-2 * _LINE :].isupper() and text[:_LINE].isupper() and block.size >= _LINE:
        return FLOW  # a disclaimer in capitals, where case gives no sign
    if block.size < _LINE or not prose.ends_closed(text):
        return LINE
    return FLOW if word.islower() and len(group.parts) == 1 else None


def _joint_outside_prose(kinds: tuple[str, str], before: str, text: str, closed: bool) -> str | None:
    """A caption's lines stay together, and so do a table's lead-in, rows and the short lines between them."""
    if "line" in kinds:
        if kinds == ("line", "text") and (text[0].islower() or prose.ends_in_names(before)):
            return FLOW
        return LINE if kinds[0] == kinds[1] else None
    if kinds[1] == "row":
        return ITEM if kinds[0] == "row" or not closed else None
    return ITEM if text[0].islower() or (len(text) < _LINE and not prose.ends_closed(text)) else None


def _ends_in_item(group: Group) -> bool:
    return bool(group.joints) and group.joints[-1] is ITEM and prose.LIST_LABEL.match(group.parts[-1].text) is not None


def _ends_in_quotation(group: Group) -> bool:
    """A block quotation, whose source is given after it."""
    was_introduced = bool(group.joints) and group.joints[-1] is ITEM and not _ends_in_item(group)
    return was_introduced or group.parts[-1].text[-1] in '”"'


def _continues_list(group: Group, text: str, closed: bool) -> bool:
    before = group.parts[-1].text
    if not closed:
        is_lead_in = prose.ends_lead_in(before) or before[-1] in ",;" or prose.last_word(before).islower()
        return is_lead_in or not text[0].isdigit() or len(before) < _LINE
    alike = before[0].isdigit() == text[0].isdigit()
    return alike and max(len(before), len(text)) <= _SHORT_ITEM and _ends_in_item(group)


def _ends_in_open_citation(before: str, after: str, splitter: Splitter) -> bool:
    """`(Admin. R.` or `Alder v.`: the period ends no sentence."""
    if ")" in after and before.rfind("(") > before.rfind(")") and ")" in after.partition("(")[0]:
        return True
    if "]" in after and before.rfind("[") > before.rfind("]") and "]" in after.partition("[")[0]:
        return True
    ends_in_word = before[-7:-1].isalpha()  # no abbreviation that a sentence goes on after is this long
    if ends_in_word or not splitter.ends_in_abbreviation(before) or prose.PARAGRAPH_NUMBER.match(after):
        return False
    may_be_last = not after[0].isdigit() and _ENDS_CITATION.fullmatch(prose.last_word(before))
    return not may_be_last and not splitter.is_boundary(before, after)
