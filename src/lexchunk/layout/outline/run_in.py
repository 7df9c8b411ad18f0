"""The title that a numbered clause runs in with: `4.2 Remedies. The seller may…`"""

from __future__ import annotations

import re

from lexchunk.layout.passage import Passage
from lexchunk.text import prose
from lexchunk.text.dictionary import english

PERSON = re.compile(r"\b(?:Judge|Justice|JUDGE|Esq|Jr|Clerk|LLC|Inc|Attorney(?=,))\b")
STARTS_SENTENCE = re.compile(r"(?:The|This|If|In|Each|Mr|Ms|Mrs|Dr|See|Id)\b")
STOPPED_TITLE = re.compile(
    r"(?P<title>[A-Z][^.:“”\"—]{2,110}+)(?:[.:]|\.?—|\.--)(?:\s+|(?<=—)|(?<=--))(?=[A-Z(“\"\[]|\d+\.\d)"
)
# Titles that only bold type or a line of their own set apart, before a converter lost it.
_TITLE_WORD = r"[A-Z][\w'’-]*+"
_NEXT_TITLE_WORD = rf"[,;/]?\ {{1,2}} (?: (?:of|and|or|to|for|the|by|in|on|with|under|&)\  )*+ {_TITLE_WORD}"
_SPACED_TITLE = re.compile(
    rf"""(?P<title> {_TITLE_WORD} (?:{_NEXT_TITLE_WORD}){{0,12}}+ ) \ {{3,}}+
    (?= [A-Z][a-z]*+ ,? (?:\ +[A-Z]\w*+){{0,4}}? \ +[a-z] | (?:\([a1i]\)|[Aa]\.) \ +[A-Z] | (?:[A-Z]+,?\ ){{10}} )""",
    re.VERBOSE,
)
_UNSTOPPED_TITLE = re.compile(
    rf"""(?P<title> {_TITLE_WORD} (?:{_NEXT_TITLE_WORD}){{0,9}}? ) \.?\ ++
    (?= (?:The|This|These|If|Each|Any|Neither|Either|Unless|You|We|It|Nothing|Notwithstanding) \ +[\w"“]
      | (?:In|All|No|Except|Subject|Upon|During|For|As|At|Without|Within) \ +[a-z\d]
      | (?:\([a1i]\)|a\.) \ +[A-Z] )""",
    re.VERBOSE,
)
_LOWER_CASE_VERB = re.compile(r" (?:shall|will|may|must|means|agrees?|hereby|has|have|was|were)\b")


def run_in_title(head: str, label: re.Match[str], before: Passage | None, is_counted: bool) -> re.Match[str] | None:
    """A match that ends where the clause's text starts. If the label continues a count, less is asked of the title."""
    start = label.end()
    if is_counted and (spaced := _SPACED_TITLE.match(head, start)) and _is_name_of_clause(spaced["title"]):
        return spaced
    stopped = STOPPED_TITLE.match(head, start)
    if stopped and _is_stopped_title(stopped["title"], label, before):
        return stopped
    if not is_counted:
        return None
    if (unstopped := _UNSTOPPED_TITLE.match(head, start)) and _is_name_of_clause(unstopped["title"]):
        return unstopped
    if not stopped or head[stopped.end() : stopped.end() + 40].isupper() or _LOWER_CASE_VERB.search(stopped["title"]):
        return None
    title = stopped["title"]  # `Time is of the Essence.`
    is_whole = title.isupper() or not _ends_in_abbreviation(title)
    is_short = title.count(" ") < 12 and len(prose.last_word(title)) > 2
    return stopped if is_short and is_whole and prose.is_title(title) and _is_name_of_clause(title) else None


def _is_stopped_title(title: str, label: re.Match[str], before: Passage | None) -> bool:
    """`4.2 Remedies. The seller…`, but not `1. Mr. Lee said` or `(a) The fee is due. It…`."""
    words = len(title.split())
    starts_list = label["enclosed"] and before is not None and prose.ends_lead_in(before.lines[-1].text)
    if words > 14 or _ends_in_abbreviation(title) or starts_list or prose.has_verb(title) or PERSON.search(title):
        return False
    return (words <= 4 and not label["plain"]) or prose.is_title(title)


def _is_name_of_clause(title: str) -> bool:
    return len(title) > 2 and not STARTS_SENTENCE.match(title) and not PERSON.search(title)


def _ends_in_abbreviation(title: str) -> bool:
    last = title.split()[-1].lower()
    return (last not in english() and len(last) < 6) or len(last) < 3 or last in ("gen", "sec", "art", "fed")
