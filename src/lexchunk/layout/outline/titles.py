"""Reads the title that follows a label: on lines of its own, or run in with the provision's text."""

from __future__ import annotations

import re

from lexchunk.layout.labels import ITEM, LETTER, SECTION, Label, read_label
from lexchunk.layout.outline.body import Body, as_title
from lexchunk.layout.outline.contents import title_key
from lexchunk.layout.outline.entries import Evidence, Title
from lexchunk.sentences.splitter import splitter_for
from lexchunk.text import prose
from lexchunk.text.dictionary import english

_LONGEST_TITLE = 130
_LONGEST_RUN_IN = 160
_MOST_WORDS, _MOST_PLAIN_WORDS = 28, 8
_PERSON = re.compile(r"\b(?:Judge|Justice|JUDGE|Esq|Jr|Clerk|LLC|Inc|Attorney(?=,))\b")
_STARTS_SENTENCE = re.compile(r"(?:The|This|If|In|Each|Mr|Ms|Mrs|Dr|See|Id|I|We|It|He|She|On|An?)\b")
_LOWER_CASE_VERB = re.compile(r" (?:shall|will|may|must|means|agrees?|hereby|has|have|was|were)\b")
_IN_A_PHRASE = re.compile(r"\b(?:[Ww]h(?:en|ere|ether|ich|o|at)|[Hh]ow|that|if)\b")
"""`When a contract may be extended` has a verb, but is no sentence."""
_CITATION = re.compile(r"\d+ [A-Z][\w. ]{1,12}(?:\.|\dd) ?\d|\b(?:Id|at \d+)\.|(?:[\d.,] \(\d{4}\)|\(\d{4}\)\.)$")
_SECOND_SENTENCE = re.compile(r"[a-z)]{3}[.?] +[A-Z]")
_STOPPED = re.compile(
    r"""(?P<title> [A-Z] (?: [^.:—?]{1,160}+ | \.(?=\w|\ \d) | \.(?<=\b[A-Z]\.)
        | \.(?<=tc\.)(?=[,.]) | \?(?!\ ) ){1,9}+ )
    (?: (?P<dash> \.?— | \.-- | \.\ ?[–-]\ ) \s* | [.:?]\s+ ) (?=[A-Z(“‘`"\[]|\d+\.\d)""",
    re.VERBOSE,
)
# Titles that only bold type or a line of their own set apart, before a converter lost it.
_SPACED = re.compile(
    rf"""(?P<title> {prose.TITLE_WORD} (?:{prose.NEXT_TITLE_WORD}){{0,12}}+ ) (?: \ {{3,}}+ | \ [-–]\ )
    (?= [A-Z][a-z]*+ ,? (?:\ +[A-Z]\w*+){{0,4}}? \ +[a-z] | (?:\([a1i]\)|[Aa]\.) \ +[A-Z] | (?:[A-Z]+,?\ ){{10}} )""",
    re.VERBOSE,
)
_UNSTOPPED = re.compile(
    rf"""(?P<title> {prose.TITLE_WORD} (?:{prose.NEXT_TITLE_WORD}){{0,9}}? ) \.?\ ++
    (?= (?:The|This|These|If|Each|Any|Neither|Either|Unless|You|We|It|Nothing|Notwithstanding) \ +[\w"“]
      | (?:In|All|No|Except|Subject|Upon|During|For|As|At|Without|Within) \ +[a-z\d]
      | (?:\([a1i]\)|a\.) \ +[A-Z] )""",
    re.VERBOSE,
)
_AFTER_TITLE = re.compile(r"[ .:—–-]*")


def read_title(body: Body, index: int, head: str, label: Label, first: int, start: int) -> tuple[Title | None, int]:
    """The title after the label that takes `head[first:start]`, and where in the head a further label could stand."""
    if start == len(head):
        return _title_below(body, index, head[first:], label), start
    if not head[start].isalpha() and (inner := read_label(head, start)) and not inner[0].is_bare and not inner[0].word:
        return None, start
    if not head[start].islower() or index in body.headings:
        run_in = None if index in body.headings else _run_in(body, index, head, label, start)
        evidence = _whole(body, index, head[start:], label) if body.is_short(index) else Evidence.NONE
        if evidence and not (
            run_in and (run_in[0] >= evidence or len(head) > _LONGEST_TITLE) and _has_text(head, run_in[2])
        ):
            return Title(evidence, _bare(head[start:]), as_title(head[first:]), body.ends[index]), len(head)
        if run_in:
            evidence, stop, end = run_in
            title = Title(evidence, _bare(head[start:stop]), _bare(head[first:stop]), body.offset(index, end), True)
            return title, end
    return None, start


def _has_text(head: str, start: int) -> bool:
    return not prose.is_title(head[start:]) or len(head) - start > _LONGEST_TITLE


def _bare(words: str) -> str:
    return as_title(words).rstrip(" .:—–-")


def _title_below(body: Body, index: int, printed: str, label: Label) -> Title | None:
    """`ARTICLE IV` above `REMEDIES` is one heading, and a centred `III` is one by itself."""
    line, below = body.passages[index].lines[0], index + 1
    is_centred = line.look.centred or (body.style.wrapped and line.indent > 0.25 * body.style.width)
    is_outer = bool(label.word) or label.readings[0].tier <= LETTER or is_centred or index in body.headings
    if below < len(body.passages) and body.passages[below].kind != "row" and body.is_short(below):
        words = body.head(below)
        evidence = Evidence.NONE if read_label(words) or not words[0].isupper() else _whole(body, below, words, label)
        if words[0].islower() and not prose.LIST_LABEL.match(words) and label.word and index not in body.headings:
            return None  # `attached as` above `Exhibit 2`, and `and is binding` below it
        if evidence >= Evidence.WORDING and not _is_subheading(body, index, words):
            return Title(evidence, _bare(words), as_title(f"{printed} {words}"), body.ends[below])
    evidence = Evidence.DECLARED if index in body.headings else Evidence.TYPE if label.word else Evidence.WORDING
    return Title(evidence, "", as_title(printed), body.ends[index]) if is_outer else None


def _is_subheading(body: Body, index: int, words: str) -> bool:
    """Markup gives the line below a deeper level, or the section's first provision has that line for its own title."""
    upper, lower = body.headings.get(index), body.headings.get(index + 1)
    return upper is not None and lower is not None and lower.level > upper.level > 0 and not words.isupper()


def _whole(body: Body, index: int, words: str, label: Label) -> Evidence:
    if index in body.headings:
        return Evidence.DECLARED
    last, count = words[-1], words.count(" ") + 1
    if words.lower() == words.upper():
        return Evidence.NONE  # no letters, as in `[***]`
    if count > _MOST_WORDS and not (body.reports or label.word):
        return Evidence.NONE
    if last in ",;" or words[0] in "“‘\"'(" or prose.ends_list_item(words):
        return Evidence.NONE
    if prose.last_word(words) in prose.DANGLING_WORDS and not label.word:
        return Evidence.NONE
    tier = label.readings[0].tier
    is_argument = tier > SECTION and body.reports and (tier <= LETTER or not label.punctuation.startswith(("[", "¶")))
    is_plain = not words.isupper() and not prose.is_title(words)
    below = body.first_lines[index + 1] if index + 1 < len(body.passages) else "A"
    goes_on = below[0].islower() and not prose.LIST_LABEL.match(below)
    is_lead_in = prose.ends_lead_in(words) and (
        ":" not in words[-3:] or prose.has_verb(words) or ((is_plain or count > 6) and not body.stands_out(index))
    )
    if goes_on or is_lead_in:
        return Evidence.NONE
    has_sentences = _SECOND_SENTENCE.search(words) is not None
    is_statement = is_plain and last == "." and count > _MOST_PLAIN_WORDS and not label.word
    if body.stands_out(index) and (is_argument or (count <= _MOST_WORDS and not has_sentences and not is_statement)):
        return Evidence.TYPE
    if (
        body.listed
        and title_key(words) in body.listed
        and (is_argument or (count <= _MOST_WORDS and not has_sentences))
    ):
        return Evidence.TYPE
    is_full = body.style.wrapped and body.passages[index].lines[-1].right > 0.9 * body.style.width
    if is_full and last.isalpha() and prose.last_word(words) in prose.MINOR_WORDS:
        return Evidence.NONE
    if _CITATION.search(words) or (tier > SECTION and _PERSON.search(words) and count < 8):
        return Evidence.NONE
    if not is_plain:
        is_sentence = last == "." and prose.has_verb(words) and count > 6
        if is_argument and tier <= LETTER and not has_sentences:
            return Evidence.WORDING
        return (
            Evidence.POSSIBLE
            if is_sentence or len(words) > _LONGEST_TITLE + 100 * bool(label.word)
            else Evidence.WORDING
        )
    if has_sentences or count > _MOST_WORDS + 20 * (is_argument or bool(label.word)):
        return Evidence.NONE
    if label.word:
        is_sentence = last == "." and bool(
            _LOWER_CASE_VERB.search(words) or (count > 8 and _STARTS_SENTENCE.match(words))
        )
        return Evidence.POSSIBLE if is_sentence or (tier > SECTION and count > 12) else Evidence.WORDING
    if not prose.ends_closed(words):
        is_phrase = not prose.has_verb(words) or _IN_A_PHRASE.search(words)
        if not is_phrase and not is_argument:
            return Evidence.NONE
        heads_text = tier != ITEM or not read_label(below) or below.startswith(("(1)", "(A)", "(a)", "(i)"))
        return Evidence.WORDING if count <= 16 and is_phrase and heads_text else Evidence.POSSIBLE
    return Evidence.POSSIBLE if is_argument or (count <= 8 and not prose.has_verb(words)) else Evidence.NONE


def _run_in(body: Body, index: int, head: str, label: Label, start: int) -> tuple[Evidence, int, int] | None:
    """The evidence, where the title's words stop, and where the text starts."""
    for mark in (*body.titles.get(index, ()), *body.emphasis.get(index, ())):
        first, stop = body.position(index, mark.start), body.position(index, mark.end)
        if first <= start + 1 < stop < len(head):
            end = _AFTER_TITLE.match(head, stop).end()  # type: ignore[union-attr]
            if end < len(head) and (mark.kind == "title" or _is_set_apart(head[start:stop], head[stop:end], head[end])):
                return (Evidence.DECLARED if mark.kind == "title" else Evidence.TYPE), stop, end
    is_clause = bool(body.passages[index].clause) or (not body.reports and label.readings[0].tier < ITEM)
    if is_clause and (spaced := _SPACED.match(head, start)) and _names_a_clause(spaced["title"]):
        return Evidence.WORDING, spaced.end("title"), spaced.end()
    if (stopped := _STOPPED.match(head, start)) and (evidence := _stopped(body, stopped, label)):
        return evidence, stopped.end("title"), stopped.end()
    if is_clause and (unstopped := _UNSTOPPED.match(head, start)) and _names_a_clause(unstopped["title"]):
        return Evidence.WORDING, unstopped.end("title"), unstopped.end()
    return None


def _is_set_apart(words: str, punctuation: str, following: str) -> bool:
    """Emphasis at a provision's start may also be a defined term, or the name of a case."""
    is_stopped = bool(punctuation.strip()) or words[-1] in ".:—"
    starts_text = following.isupper() or following in '(“"‘[' or (is_stopped and following.isdigit())
    is_name = " v. " in words or " v " in words or words[0] in '“"‘' or words.startswith(("Id", "See", "Ibid"))
    return 2 < len(words) <= _LONGEST_RUN_IN and starts_text and not is_name and (is_stopped or prose.is_title(words))


def _stopped(body: Body, match: re.Match[str], label: Label) -> Evidence:
    """`4.2 Remedies. The seller…`, but not `1. Mr. Lee said` or `(a) The fee is due. It…`."""
    title, text = match["title"], match.string[match.end() : match.end() + 40]
    count, has_verb = title.count(" ") + 1, _LOWER_CASE_VERB.search(title) is not None
    if count > _MOST_WORDS or len(title) < 3 or (has_verb and not _IN_A_PHRASE.search(title)):
        return Evidence.NONE
    is_over_label = text[0] == "(" and read_label(text) is not None
    if match["dash"] and (match["dash"][0] == "." or is_over_label) and (not has_verb or title.isupper()):
        return Evidence.TYPE
    last = prose.last_word(title)
    if title.count("“") != title.count("”") or title.count('"') % 2 or title.count("(") != title.count(")"):
        return Evidence.NONE
    if (
        count > _MOST_WORDS
        or (len(last) < 3 and not (last.isdecimal() or last[1:].isupper() or is_over_label))
        or (count < 8 and _PERSON.search(title))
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
    if title.isupper() and (prose.has_verb(title) or count > _MOST_WORDS // 2) and text.isupper():
        return Evidence.NONE  # the first sentence of a disclaimer
    if body.listed and title_key(title) in body.listed:
        return Evidence.TYPE
    if not has_verb and count <= _MOST_WORDS // (1 if label.word else 2) and prose.is_title(title):
        return Evidence.WORDING
    if match.string[match.end("title")] not in ".?" or (count > 3 and _STARTS_SENTENCE.match(title)):
        return Evidence.NONE
    if has_verb or prose.has_verb(title):
        return Evidence.POSSIBLE if _IN_A_PHRASE.search(title) and not body.reports else Evidence.NONE
    if body.reports:  # a narrative's short sentences need no auxiliary verb, as a provision does
        return Evidence.POSSIBLE if count <= _MOST_PLAIN_WORDS else Evidence.NONE
    return Evidence.WORDING if count <= _MOST_PLAIN_WORDS or is_over_label else Evidence.POSSIBLE


def _is_word(word: str) -> bool:
    """`Term` is an abbreviation as well as a word; `Fed` and `Art` are seldom words."""
    return len(word) > 3 and word.lower() in english()


def _names_a_clause(title: str) -> bool:
    is_whole = prose.last_word(title).lower() not in prose.MINOR_WORDS
    return len(title) > 2 and is_whole and not _STARTS_SENTENCE.match(title) and not _PERSON.search(title)
