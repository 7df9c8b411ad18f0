"""Finds a title that runs in with its provision's text, as in `4.2 Remedies. The seller…`."""

from __future__ import annotations

import re

from lexchunk.layout.labels import ITEM, Label, read_label
from lexchunk.layout.outline.body import Body
from lexchunk.layout.outline.contents import letters_of, title_key
from lexchunk.layout.outline.entries import Evidence
from lexchunk.sentences.splitter import splitter_for
from lexchunk.text import prose
from lexchunk.text.dictionary import english

_LONGEST_RUN_IN = 160
MOST_WORDS, MOST_PLAIN_WORDS = 28, 8
_MOST_IN_PHRASE = 12
_IS = re.compile(r" (?:is|are) (?:an?|the) ")
PERSON = re.compile(r"\b(?:Judge|Justice|JUDGE|Esq|Jr|Clerk|LLC|Inc|Attorney(?=,))\b")
STARTS_SENTENCE = re.compile(r"(?:The|This|If|In|Each|Mr|Ms|Mrs|Dr|See|Id|I|We|It|He|She|On|An?)\b")
LOWER_CASE_VERB = re.compile(r" (?:shall|should|will|may|must|means|agrees?|hereby|has|have|was|were)\b")
IN_A_PHRASE = re.compile(
    r"^(?:(?! shall | will | must | may | is | are ).)*?\b(?:[Ww]h(?:en|ere|ether|ich|o|at)|[Hh]ow|that|if)\b"
)
"""`When a contract may be extended` has a verb, but is no sentence. `The buyer shall pay what is due` is one."""
_STOPPED = re.compile(
    r"""(?P<title> [A-Z] (?: [^.:—?]{1,160}+ | \.(?=\w|\ \d)(?!(?<=[a-z]{4}\.)\ 1\.\ [A-Z])
        | \.(?<=\b[A-Z]\.) | \.(?<=tc\.)(?=[,.]) | \?(?!\ ) ){1,9}+ )
    (?: (?P<dash> \.?— | \.-- | \.\ ?[–-]\ ) \s* | [.:?]\s+ ) (?=[A-Z(“‘`"\[]|\d+\.\d|[a1]\.\ +[A-Z])""",
    re.VERBOSE,
)
# Titles that only bold type or a line of their own set apart, before a converter lost it.
_SPACED = re.compile(
    rf"""(?P<title> {prose.TITLE_WORD} (?:{prose.NEXT_TITLE_WORD}){{0,12}}+ ) (?<![’']s) (?: \ {{3,}}+ | \ [-–]\ )
    (?= [A-Z][A-Za-z]*+ ,? (?:\ +[A-Z]\w*+){{0,4}}? \ +[a-z] | (?:\([a1i]\)|[Aa]\.) \ +[A-Z]
      | (?:[A-Z]+,?\ ){{10}} )""",
    re.VERBOSE,
)
_UNSTOPPED = re.compile(
    rf"""(?P<title> {prose.TITLE_WORD} (?:{prose.NEXT_TITLE_WORD}){{0,9}}? ) \.?\ ++
    (?= (?:The|This|These|If|Each|Any|Neither|Either|Unless|You|We|It|Nothing|Notwithstanding) \ +[\w"“]
      | (?:In|All|No|Except|Subject|Upon|During|For|As|At|Without|Within) \ +[a-z\d]
      | (?:\([a1i]\)|a\.) \ +[A-Z] )""",
    re.VERBOSE,
)
_CAPITALS = re.compile(r"(?P<title>[A-Z][A-Z'’&/-]++(?:[,;]? [A-Z&][A-Z'’&/-]*+){0,11}?)(?:  +| (?=\(?[A-Z]?[a-z1]))")
"""`EXHIBIT C SERVICE LEVELS The vendor…`"""
_NEW_SENTENCE = re.compile(r"(?:The|This|If|In|An?|Any|Each|No|Subject|Except|Where|When) [a-z]|\([a1]\) [A-Z]")
_STARTS_TEXT = re.compile(r"\(?[A-Z]|\([1a]\) +[A-Z]")
_WORD = re.compile(r"[^\s.:]+")
_AFTER_TITLE = re.compile(r"[ .:—–-]*")


def read_run_in(body: Body, index: int, head: str, label: Label, start: int) -> tuple[Evidence, int, int] | None:
    """The evidence, where the title's words stop, and where the text starts."""
    for mark in (*body.titles.get(index, ()), *body.emphasis.get(index, ())):
        first, stop = body.position(index, mark.start), body.position(index, mark.end)
        if first <= start + 1 < stop < len(head):
            end = _AFTER_TITLE.match(head, stop).end()  # type: ignore[union-attr]
            if end < len(head) and (mark.kind == "title" or _is_set_apart(head[start:stop], head[stop:end], head[end])):
                return (Evidence.DECLARED if mark.kind == "title" else Evidence.TYPE), stop, end
    if label.word and label.printed.isupper() and not body.reports:
        capitals = _CAPITALS.match(head, start)
        if capitals and _STARTS_TEXT.match(head, capitals.end()) and _names_a_clause(capitals["title"]):
            return Evidence.WORDING, capitals.end("title"), capitals.end()
    is_clause = bool(body.passages[index].clause) or (not body.reports and label.readings[0].tier < ITEM)
    if (
        is_clause
        and label.name in body.listed_titles
        and (listed := _as_listed(head, start, body.listed_titles[label.name]))
    ):
        return Evidence.TYPE, *listed
    if is_clause and (spaced := _SPACED.match(head, start)) and _names_a_clause(spaced["title"]):
        return Evidence.WORDING, spaced.end("title"), spaced.end()
    if (stopped := _STOPPED.match(head, start)) and (evidence := _stopped(body, stopped, label)):
        return evidence, stopped.end("title"), stopped.end()
    if is_clause and (unstopped := _UNSTOPPED.match(head, start)) and _names_a_clause(unstopped["title"]):
        return Evidence.WORDING, unstopped.end("title"), unstopped.end()
    lines = body.passages[index].lines
    if len(lines) > 1 and start < (stop := len(lines[0].text)) < len(head) and _NEW_SENTENCE.match(lines[1].text):
        title = head[start:stop]  # it has a line to itself, with no space below
        if title[0].isupper() and title[-1].isalpha() and not prose.has_verb(title) and _names_a_clause(title):
            return (Evidence.WORDING, stop, stop + 1) if not body.reports else None
    return None


def _as_listed(head: str, start: int, letters: str) -> tuple[int, int] | None:
    """Where the title that the contents give for this number stops, and where a sentence starts after it."""
    seen = ""
    for word in _WORD.finditer(head, start) if head[start].isupper() else ():
        seen += letters_of(word[0])
        if seen == letters:
            end = _AFTER_TITLE.match(head, word.end()).end()  # type: ignore[union-attr]
            return (word.end(), end) if _STARTS_TEXT.match(head, end) and not prose.is_title(head[end:]) else None
        if not letters.startswith(seen):
            break
    return None


def _is_set_apart(words: str, punctuation: str, following: str) -> bool:
    """Emphasis at a provision's start may also be a defined term, or the name of a case."""
    is_stopped = bool(punctuation.strip()) or words[-1] in ".:—"
    starts_text = following.isupper() or following in '(“"‘[' or (is_stopped and following.isdigit())
    is_name = " v. " in words or " v " in words or words[0] in '“"‘' or words.startswith(("Id", "See", "Ibid"))
    return 2 < len(words) <= _LONGEST_RUN_IN and starts_text and not is_name and (is_stopped or prose.is_title(words))


def _stopped(body: Body, match: re.Match[str], label: Label) -> Evidence:
    """`4.2 Remedies. The seller…`, but not `1. Mr. Lee said` or `(a) The fee is due. It…`."""
    title, text = match["title"].rstrip(), match.string[match.end() : match.end() + 40]
    count, has_verb = title.count(" ") + 1, LOWER_CASE_VERB.search(title) is not None
    if count > MOST_WORDS or len(title) < 3 or (has_verb and not IN_A_PHRASE.search(title)):
        return Evidence.NONE
    is_over_label = text[0] == "(" and read_label(text) is not None
    if match["dash"] and (match["dash"][0] == "." or is_over_label) and (not has_verb or title.isupper()):
        return Evidence.TYPE
    last = prose.last_word(title)
    if title.count("“") != title.count("”") or title.count('"') % 2 or title.count("(") != title.count(")"):
        return Evidence.NONE
    if (len(last) < 3 and not (last.isdecimal() or last[1:].isupper() or is_over_label)) or (
        count < 8 and PERSON.search(title)
    ):
        return Evidence.NONE
    if (
        len(last) < 7
        and not title.isupper()
        and last.isalpha()
        and splitter_for(()).ends_in_abbreviation(f"{last}.")
        and not _is_word(last)
    ):
        return Evidence.NONE
    if title.isupper() and (prose.has_verb(title) or count > MOST_WORDS // 2) and text.isupper():
        return Evidence.NONE  # the first sentence of a disclaimer
    if body.listed and title_key(title) in body.listed:
        return Evidence.TYPE
    is_statement = bool(STARTS_SENTENCE.match(title) and _IS.search(title)) and not body.reports
    if not (has_verb or is_statement) and count <= MOST_WORDS // (1 if label.word else 2) and prose.is_title(title):
        return Evidence.WORDING
    if match.string[match.end("title")] not in ".?" or (count > 3 and STARTS_SENTENCE.match(title)):
        return Evidence.NONE
    if has_verb or prose.has_verb(title):
        is_long = body.has_clauses and count > _MOST_IN_PHRASE  # as a regulation's titles may be, but no contract's
        return Evidence.POSSIBLE if IN_A_PHRASE.search(title) and not is_long and not body.reports else Evidence.NONE
    if body.reports:  # a narrative's short sentences need no auxiliary verb, as a provision does
        return Evidence.POSSIBLE if count <= MOST_PLAIN_WORDS else Evidence.NONE
    return Evidence.WORDING if count <= MOST_PLAIN_WORDS or is_over_label else Evidence.POSSIBLE


def _is_word(word: str) -> bool:
    """`Term` is an abbreviation as well as a word; `Fed` and `Art` are seldom words."""
    return len(word) > 3 and word.lower() in english()


def _names_a_clause(title: str) -> bool:
    is_whole = prose.last_word(title).lower() not in prose.MINOR_WORDS
    return len(title) > 2 and is_whole and not STARTS_SENTENCE.match(title) and not PERSON.search(title)
