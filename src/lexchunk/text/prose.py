"""Small questions about a line or paragraph, which several stages ask."""

import re
from itertools import filterfalse


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


TERMINATORS = ".!?…‼⁇⁈⁉。！？｡．؟۔।॥։።။។"
CLOSERS = "\"'”’“‘»›)\\]}」』）】"
OPENERS = "\"'`“‘„‚«‹(\\[{「『（【¿¡"
BULLETS = "•◦○●▪■□‣⁃·►➢✓\uf0b7\uf0a7\uf02d"

NOTE_MARKER = r"""(?:
    (?: (?<!\d\.) | (?<=\d{3}\.) ) \d{1,3} (?:,\d{1,3})?        # row.1   in 1988.2   but not 3.14
  | (?<! \b\w\. ) (?<! \b\w\w\. ) (?<! [A-Z]\w\w\. ) \ \d{1,3}  # done. 12   but not p. 12 or App. 12
  | \ ?\[(?:\^\w{1,9}|(?:FN|fn)?\d{1,3})\] | \ ?[*†‡]{1,3} | [⁰¹²³⁴-⁹]+
)"""
_CLOSED = re.compile(rf"[{TERMINATORS}] (?:\ ?[{CLOSERS}])* {NOTE_MARKER}? [{CLOSERS}_*]* $", re.VERBOSE)
_LEAD_IN = re.compile(rf"(?: [:：] [{CLOSERS}]* {NOTE_MARKER}? | :\ ?- | — | -- ) $", re.VERBOSE)
_ITEM_END = re.compile(rf"[;；\u037e] [{CLOSERS}]* \d{{0,3}} (?:\ +(?:and|or|and/or|but|plus|AND|OR),?)? $", re.VERBOSE)

LIST_LABEL = re.compile(
    rf"""(?: [{BULLETS}] \s*
       | (?: \(\ ? (?:\d{{1,3}} | [a-zA-Z] | [a-z]\ ?[a-z] | [ivxlIVXL]{{1,6}}) \ ?\)   # (a)  (12)  (iv)
           | (?:\d{{1,3}} | [a-zA-Z] | [ivx]{{1,5}}) \.?\)                      # a)  1.)
           | (?:\d{{1,3}} | [a-uw-z] | [ivx]{{2,5}}) \.                         # 1.  b.
           | v\. (?=\s+(?![a-z]{{2,3}}\ [A-Z])[a-z])                # v. the fee   but not v. the Crown
           | \d{{1,2}} (?:\.\d{{1,2}}){{1,4}} \.? (?=\s+[A-Z"“(\[])             # 4.2 The
           | (?:-\ -|[-*+–—−o]) (?=\s+[^\s*])                                    # "- -" is EDGAR's dash
         ) (?:\s+|$|(?<=\))(?=[A-Za-z"“(])|(?<=[a-z]\.)(?=[A-Z][a-z]))
    )""",
    re.VERBOSE,
)
PARAGRAPH_NUMBER = re.compile(r"[{\[]\s?¶\s?\d+\s?[}\]]|\{\d+\}|¶\s?\d+\.?\s+(?=[A-Z“\"])|\[\d{1,3}\]\s+(?=[A-Z“\"])")

TITLE_WORD = r"[A-Z][\w'’-]*+"
NEXT_TITLE_WORD = rf"[,;/]?\ {{1,2}}(?:(?:of|and|or|to|for|the|by|in|on|at|from|upon|with|under|&)\ )*+{TITLE_WORD}"
"""Patterns for the words of a title, such as `Limits on the Seller's Liability`."""

DANGLING_WORDS = words("in of to and or with from at by as because that which who")
MINOR_WORDS = DANGLING_WORDS | words(
    """a an the for on nor but into upon under over per v vs via its their not is are be than after before between
    against without within during about regarding concerning etc de re et al pro se this other"""
)
_ARTICLES = words("the a an under for")
_REFERRING_WORDS = words("see section paragraph clause article rule part exhibit page version")
_VERBS = words("shall will may must means agree agrees hereby is are has have was were")
_WORD = re.compile(r"[A-Z][a-zA-Z\w'’]++(?:-[a-z]++)*+|[^\W\d_][a-zA-Z\w'’]++")
"""`Follow-up` is one word. The ranges are quicker to test than `\\w`."""
_USUAL_CLOSES = frozenset(['."', ".”", ".)"])
_TAIL = 24


def ends_closed(text: str) -> bool:
    """The text ends as a sentence does, perhaps before closing quotes, brackets or a note marker."""
    last = text[-1:]
    if last == "." or text[-2:] in _USUAL_CLOSES:
        return True
    if last.isalpha() or last in ",:;-":
        return False
    return _CLOSED.search(text[-_TAIL:]) is not None


def ends_lead_in(text: str) -> bool:
    """`as follows:`"""
    tail = text[-_TAIL:]
    if tail[-1:] == ":":
        return True
    return (":" in tail or "：" in tail or tail[-1:] in ("—", "-")) and _LEAD_IN.search(tail) is not None


def ends_list_item(text: str) -> bool:
    """`unpaid sum; or`"""
    return _ITEM_END.search(text[-_TAIL:]) is not None


def ends_in_names(text: str) -> bool:
    """`Before Selya, Coffin and`: the next line names one more judge of the panel."""
    return text.endswith((",", " and", " AND", "Before", "Before:", "BEFORE:"))


def last_word(text: str) -> str:
    return text[-_TAIL:].rpartition(" ")[2]


def ends_in_reference(text: str) -> bool:
    """A number would complete it, as after `under` or `see Section`. `EXHIBIT A` ends in no article."""
    word = last_word(text)
    return word in DANGLING_WORDS or word in _ARTICLES or word.lower().removesuffix("s") in _REFERRING_WORDS


def is_title(text: str) -> bool:
    """Every word that a title would capitalise is capitalised, give or take one in five."""
    major = [*filterfalse(MINOR_WORDS.__contains__, _WORD.findall(text))]
    return bool(major) and not major[0].islower() and sum(map(str.islower, major)) * 5 <= len(major)


def has_verb(text: str) -> bool:
    return not _VERBS.isdisjoint(text.replace("May ", "").lower().split())


def squeeze(text: str) -> str:
    return " ".join(text.split())
