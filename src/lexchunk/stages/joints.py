"""Decides whether a block is a fragment of the paragraph before it, and how it attaches."""

import re

from lexchunk.model.outline import ROOT, SectionIndex
from lexchunk.sentences.splitter import Splitter
from lexchunk.stages.parts import FLOW, ITEM, LINE, REPLY, Group, Part
from lexchunk.stages.rows import is_subheading
from lexchunk.text import prose

_LINE = 70
"""A shorter block with no terminator is a line of an address or a signature rather than half a sentence."""
_SHORT_ITEM = 400
"""List items that are sentences stay with their list up to this length; longer ones stand as paragraphs."""
_SHORT_PROVISION = 200
"""The same for items that the outline numbers, as each of those can be cited."""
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


def joint_between(group: Group, part: Part, splitter: Splitter, index: SectionIndex) -> str | None:
    last = group.parts[-1]
    before, text = last.paragraph.text, part.paragraph.text
    closed = before[-1] == "." or prose.ends_closed(before)
    if part.opens_turn:
        return REPLY if part.is_reply else None
    if part.term and (closed or group.parts[0].term or part.opens_section or not _breaks_off(before)):
        return None
    if last.kind != "text" or part.kind != "text":
        return _joint_outside_prose(last, part, closed)
    if part.opens_section:
        return ITEM if _continues_provisions(group, part, closed, index) else None
    if not text[0].isupper() or text[1:2] in ".)":  # most blocks start with a plain capitalised word
        if prose.LIST_LABEL.match(text):
            return ITEM if _continues_list(group, text, closed) else None
        if text[0].islower() or _CONTINUATION.match(text):
            return FLOW
    if not closed:
        return _joint_after_open_end(group, part)
    if (last.joint or before[-1] != ".") and _ends_in_quotation(group) and is_citation(text):
        return ITEM
    return FLOW if _ends_in_open_citation(before[-_CONTEXT:], text[:_CONTEXT], splitter) else None


def is_citation(text: str) -> bool:
    return bool(_CITATION.match(text)) and not (prose.LIST_LABEL.match(text) or prose.PARAGRAPH_NUMBER.match(text))


def _breaks_off(text: str) -> bool:
    """`and in this clause the term`: the definition that follows is the rest of that sentence."""
    word = prose.last_word(text)
    return word.isalpha() and word.islower() and word not in ("and", "or")


def _continues_provisions(group: Group, part: Part, closed: bool, index: SectionIndex) -> bool:
    """A provision stays with the text before it only as an item of a list. Otherwise it is cited on its own."""
    head, last = group.parts[0], group.parts[-1]
    before, text = last.paragraph.text, part.paragraph.text
    if head.term and head.opens_section and not index.holds(head.section, part.section):
        return False
    parent = index.parents[part.section]
    is_subdivision = index.cited[parent] != ROOT or index.cited[part.section] == ROOT
    if last.section == parent and not closed:
        return is_subdivision or not _is_sentence(text)
    are_short = max(len(before), len(text)) <= _SHORT_PROVISION
    if not closed and (prose.ends_list_item(before) or before.endswith((",", " and", " or"))):
        return is_subdivision or are_short
    is_next_item = last.section != ROOT and index.parents[last.section] == parent and _ends_in_item(group)
    return are_short and is_next_item and (is_subdivision or not closed)


def _is_sentence(text: str) -> bool:
    label = prose.LIST_LABEL.match(text)
    is_lower_case = label is not None and text[label.end() : label.end() + 1].islower()
    return not is_lower_case and (prose.ends_closed(text) or prose.ends_lead_in(text))


def _joint_after_open_end(group: Group, part: Part) -> str | None:
    before, text = group.parts[-1].paragraph.text, part.paragraph.text
    if prose.PARAGRAPH_NUMBER.match(text):
        return None
    if prose.ends_list_item(before):
        return None if group.parts[0].term else ITEM  # Statutes end each definition with a semicolon.
    if prose.ends_lead_in(before):
        return ITEM
    word = prose.last_word(before)
    has_no_case = text[0].isalpha() and not text[0].isupper()  # as in Chinese or Arabic, which gives no other sign
    if has_no_case or word in prose.DANGLING_WORDS or word in ("the", "a", "an") or word[-1] in "-([\xad":
        return FLOW
    if word[-1] in "–/@" and word[-2:-1].isalnum():
        return FLOW  # `FAA–` above `2031–0686`
    if _ends_in_item(group) and len(before) < 2 * _LINE:
        return None  # a bulleted phrase needs no terminator
    if group.size >= _LINE and len(before) >= _LINE and not prose.is_title(before[-_LINE:].partition(" ")[2]):
        return FLOW
    if len(before) > 2 * _LINE and before[-2 * _LINE :].isupper() and text[:_LINE].isupper() and part.size >= _LINE:
        return FLOW  # a disclaimer in capitals, where case gives no sign
    if part.size < _LINE or not prose.ends_closed(text):
        return LINE
    return FLOW if word.islower() and len(group.parts) == 1 else None


def _joint_outside_prose(last: Part, part: Part, closed: bool) -> str | None:
    """A caption's lines stay together, and so do a table's lead-in, rows and the short lines between them."""
    before, text, kinds = last.paragraph.text, part.paragraph.text, (last.kind, part.kind)
    if "line" in kinds:
        if kinds == ("line", "text") and (text[0].islower() or prose.ends_in_names(before)):
            return FLOW
        return LINE if last.kind == part.kind else None
    if last.kind == "text":
        return None if closed else ITEM
    if last.table != part.table or (last.term and last.table is not None):
        return None
    if part.kind == "row":
        starts_again = part.paragraph.rows[0].is_header and not last.paragraph.rows[0].is_header
        return None if starts_again else ITEM
    return ITEM if (text[0].islower() or is_subheading(text)) and not part.opens_section else None


def _ends_in_item(group: Group) -> bool:
    last = group.parts[-1]
    return last.joint is ITEM and (last.opens_section or prose.LIST_LABEL.match(last.paragraph.text) is not None)


def _ends_in_quotation(group: Group) -> bool:
    """A block quotation, whose source is given after it."""
    was_introduced = group.parts[-1].joint is ITEM and not _ends_in_item(group)
    return was_introduced or group.parts[-1].paragraph.text[-1] in '”"'


def _continues_list(group: Group, text: str, closed: bool) -> bool:
    before = group.parts[-1].paragraph.text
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
