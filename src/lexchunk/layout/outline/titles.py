"""Reads the title that follows a label: on lines of its own, or run in with the provision's text."""

from __future__ import annotations

import re

from lexchunk.layout.labels import ITEM, LETTER, NUMBER, SCHEDULE, SECTION, Label, read_label
from lexchunk.layout.outline.body import Body, as_title
from lexchunk.layout.outline.contents import title_key
from lexchunk.layout.outline.entries import Evidence, Title
from lexchunk.layout.outline.run_in import (
    IN_A_PHRASE,
    LOWER_CASE_VERB,
    MOST_PLAIN_WORDS,
    MOST_WORDS,
    PERSON,
    STARTS_SENTENCE,
    read_run_in,
)
from lexchunk.text import prose

_LONGEST_TITLE = 130
_CITATION = re.compile(r"\d+ [A-Z][\w. ]{1,12}(?:\.|\dd) ?\d|\b(?:Id|at \d+)\.|(?:[\d.,] \(\d{4}\)|\(\d{4}\)\.)$")
_FIRST_ITEM = re.compile(r"(?:\([1aiA]\)|[1a]\.) +[A-Z]")
_ENCLOSED = re.compile(r"\([A-Z][a-z][^().]{3,80}\)")
"""`Article 1 (Definitions)`"""
_SECOND_SENTENCE = re.compile(r"[a-z)]{3}[.?] +[A-Z]")


def read_title(body: Body, index: int, head: str, label: Label, first: int, start: int) -> tuple[Title | None, int]:
    """The title after the label that takes `head[first:start]`, and where in the head a further label could stand."""
    if start == len(head):
        return _title_below(body, index, head[first:], label), start
    if not head[start].isalpha() and (inner := read_label(head, start)) and not inner[0].is_bare and not inner[0].word:
        return None, start
    if not head[start].islower() or index in body.headings:
        run_in = None if index in body.headings else read_run_in(body, index, head, label, start)
        has_long_text = run_in is not None and len(head) - run_in[2] > _LONGEST_TITLE
        may_be_whole = not has_long_text and body.is_short(index)
        evidence = _whole(body, index, head[start:], label) if may_be_whole else Evidence.NONE
        if evidence and not (
            run_in and (run_in[0] >= evidence or len(head) > _LONGEST_TITLE) and _has_text(head, run_in[2])
        ):
            return Title(
                evidence, _bare(head[start:]), as_title(head[first:]).removesuffix("—"), body.ends[index]
            ), len(head)
        if run_in:
            evidence, stop, end = run_in
            title = Title(evidence, _bare(head[start:stop]), _bare(head[first:stop]), body.offset(index, end), True)
            return title, end
    return None, start


def _has_text(head: str, start: int) -> bool:
    return len(head) - start > _LONGEST_TITLE or not prose.is_title(head[start:])


def _bare(words: str) -> str:
    return as_title(words[1:-1] if words[0] == "(" and _ENCLOSED.fullmatch(words) else words).rstrip(" .:—–-")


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
        evidence = Evidence.NONE if words.startswith("Dear ") else evidence
        is_text = evidence < Evidence.TYPE and _is_sentence(words)
        if (
            evidence >= Evidence.WORDING
            and not (is_text and not body.reports)
            and not _is_subheading(body, index, words)
        ):
            return Title(evidence, _bare(words), as_title(f"{printed} {words}"), body.ends[below])
    evidence = Evidence.DECLARED if index in body.headings else Evidence.TYPE if label.word else Evidence.WORDING
    return Title(evidence, "", as_title(printed), body.ends[index]) if is_outer else None


def _is_sentence(words: str) -> bool:
    if words[-1] != ".":  # `The Congress shall have Power`, above the list that completes it
        return bool(STARTS_SENTENCE.match(words)) and " shall " in words and not IN_A_PHRASE.search(words)
    is_long = words.count(" ") > MOST_PLAIN_WORDS and (not prose.is_title(words) or words[-5:-1].isdecimal())
    return not words.isupper() and (is_long or prose.has_verb(words))


def _is_phrase(words: str) -> bool:
    return not prose.has_verb(words) and not STARTS_SENTENCE.match(words)


def _is_subheading(body: Body, index: int, words: str) -> bool:
    """Markup gives the line below a deeper level, or it heads a list at the margin, far from a centred label."""
    label, line = body.passages[index].lines[0], body.passages[index + 1].lines[0]
    if body.style.wrapped and line.right < label.indent and not words.isupper():
        return any(map(_FIRST_ITEM.match, body.first_lines[index + 2 : index + 3]))
    upper, lower = body.headings.get(index), body.headings.get(index + 1)
    return upper is not None and lower is not None and lower.level > upper.level > 0 and not words.isupper()


def _whole(body: Body, index: int, words: str, label: Label) -> Evidence:
    """What shows that `words`, the rest of a short passage, are a title."""
    if index in body.headings:
        return Evidence.DECLARED
    last, count = words[-1], words.count(" ") + 1
    if count > MOST_WORDS and not (body.reports or label.word):
        return Evidence.NONE
    if not words[0].isupper() and words.lower() == words.upper():
        return Evidence.NONE  # no letters, as in `[***]`
    if " NO. " in label.printed and last in ".?" and not (words.isupper() or prose.is_title(words)):
        return Evidence.NONE  # an interrogatory's question
    if label.word and _ENCLOSED.fullmatch(words):
        return Evidence.WORDING
    is_quoted = words[0] in "“‘\"'(" and not (label.readings[0].tier == SCHEDULE and prose.is_title(words))
    if (
        last in ",;"
        or (words.endswith((" –", " -")) and prose.has_verb(words))
        or is_quoted
        or prose.ends_list_item(words)
    ):
        return Evidence.NONE
    if prose.last_word(words) in prose.DANGLING_WORDS and not label.word:
        return Evidence.NONE
    tier = label.readings[0].tier
    is_argument = tier > SECTION and body.reports and (tier <= LETTER or not label.punctuation.startswith(("[", "¶")))
    is_plain = not words.isupper() and not prose.is_title(words)
    below = body.first_lines[index + 1] if index + 1 < len(body.passages) else "A"
    goes_on = below[0].islower() and not prose.LIST_LABEL.match(below)
    is_stopped = words.endswith(".—") and not prose.has_verb(words) and count <= MOST_PLAIN_WORDS
    is_lead_in = (
        not is_stopped
        and prose.ends_lead_in(words)
        and (":" not in words[-3:] or prose.has_verb(words) or ((is_plain or count > 6) and not body.stands_out(index)))
    )
    if goes_on or is_lead_in:
        return Evidence.NONE
    is_statement = is_plain and last == "." and count > MOST_PLAIN_WORDS and not label.word and not is_argument
    is_marked = (body.stands_out(index) and not is_statement) or (body.listed and title_key(words) in body.listed)
    if is_marked and (is_argument or (count <= MOST_WORDS and not _SECOND_SENTENCE.search(words))):
        return Evidence.TYPE
    is_full = body.style.wrapped and body.passages[index].lines[-1].right > 0.9 * body.style.width
    is_clause = not (is_argument or label.word) and count > MOST_PLAIN_WORDS and LOWER_CASE_VERB.search(words)
    if is_full and last.isalpha() and (is_clause or prose.last_word(words) in prose.MINOR_WORDS):
        return Evidence.NONE
    evidence = _by_wording(words, label, is_argument, is_plain, below)
    is_other = evidence and (_CITATION.search(words) or (tier > SECTION and count < 8 and PERSON.search(words)))
    return Evidence.NONE if is_other else evidence


def _by_wording(words: str, label: Label, is_argument: bool, is_plain: bool, below: str) -> Evidence:
    last, count, tier = words[-1], words.count(" ") + 1, label.readings[0].tier
    has_sentences = _SECOND_SENTENCE.search(words) is not None
    if not is_plain:
        is_sentence = last == "." and prose.has_verb(words) and count > 6
        if is_argument and tier <= LETTER and not has_sentences:
            return Evidence.WORDING
        return (
            Evidence.POSSIBLE
            if is_sentence or len(words) > _LONGEST_TITLE + 100 * bool(label.word)
            else Evidence.WORDING
        )
    if has_sentences or count > MOST_WORDS + 20 * (is_argument or bool(label.word)):
        return Evidence.NONE
    return _in_sentence_case(words, label, is_argument, below)


def _in_sentence_case(words: str, label: Label, is_argument: bool, below: str) -> Evidence:
    """Neither type nor capitals set these words apart, so only their grammar can."""
    last, count, tier = words[-1], words.count(" ") + 1, label.readings[0].tier
    if label.word:
        is_sentence = last == "." and bool(
            LOWER_CASE_VERB.search(words)
            or (count > 8 and (STARTS_SENTENCE.match(words) or (tier > SECTION and prose.has_verb(words))))
        )
        if is_sentence and count > MOST_PLAIN_WORDS and not is_argument and not IN_A_PHRASE.search(words):
            return Evidence.NONE
        return Evidence.POSSIBLE if is_sentence or (tier > SECTION and count > 12) else Evidence.WORDING
    if not prose.ends_closed(words):
        is_phrase = not prose.has_verb(words) or IN_A_PHRASE.search(words)
        if not is_phrase and not is_argument:  # `6 Person must not obstruct an officer`, as Australian Acts have it
            return Evidence.POSSIBLE if label.is_bare and last.isalpha() else Evidence.NONE
        if tier == ITEM and count > MOST_PLAIN_WORDS and STARTS_SENTENCE.match(words):
            return Evidence.POSSIBLE  # a page's end may have cut the sentence
        under = read_label(below) if tier == ITEM else None
        heads_text = not under or under[0].name in ("1", "A", "a", "i") or under[0].readings[0].tier == NUMBER
        return Evidence.WORDING if count <= 16 and is_phrase and heads_text else Evidence.POSSIBLE
    if not is_argument and count <= MOST_WORDS // 2 and _FIRST_ITEM.match(below) and _is_phrase(words):
        return Evidence.WORDING  # `(a) Records kept before 2003.` above `(1) Each…`
    return Evidence.POSSIBLE if is_argument or (count <= 8 and not prose.has_verb(words)) else Evidence.NONE
