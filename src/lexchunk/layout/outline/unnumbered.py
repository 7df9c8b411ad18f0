"""Finds the headings that have no label."""

from __future__ import annotations

import re
from collections.abc import Container, Mapping

from lexchunk.layout.labels import ITEM
from lexchunk.layout.outline.body import Body, as_title
from lexchunk.layout.outline.contents import title_key
from lexchunk.layout.outline.entries import Entry, Evidence, Title
from lexchunk.layout.outline.false_headings import (
    NO_HEADING,
    REPEATS_OF_A_CELL,
    USUAL_TITLE,
    is_catch_line,
    names_other,
    without_cells,
)
from lexchunk.layout.outline.labelled import STREET
from lexchunk.sentences.splitter import splitter_for
from lexchunk.text import prose

_LIKE_A_SENTENCE = re.compile(r"^(?:It|He|She|We|They|This|That|In|On|As|But|See)\b|[a-z]{2}[.,:] ")
_OBLIGES = re.compile(r" (?:shall|will|agrees?|hereby|means) ")
_SECOND_SENTENCE = re.compile(r"[a-z]{3}\. [A-Z]\w* [a-z]+ [a-z]")
_ENDS_IN_DATE = re.compile(r" on (?:\d\d? [A-Z][a-z]+|[A-Z][a-z]+ \d\d?,) \d{4}$")
_LOWER_CASE_TITLE = re.compile(r"[a-z]{3,}(?: [a-z’'&-]+){0,6}\??")
_SUBTITLED = re.compile(r"([A-Z]{4,}(?: [A-Z]+){1,6}) \([A-Z][a-z][^()]{2,100}\)")
"""`SECOND CAUSE OF ACTION (Breach of Warranty)`"""
_BEFORE_NAMES, _VERSUS = prose.words("v. vs. Mr. No."), re.compile(r" vs?\.? ")
_NO_TITLE_END = ",;-—–"
_LONGEST, _LONGEST_STOPPED, _LONGEST_IN_TYPE = 130, 40, 400
_MOST_STACKED, _COVER_PASSAGES = 3, 8


def find_unnumbered(
    body: Body, labelled: Mapping[int, Entry], taken: set[int]
) -> tuple[dict[int, Entry], dict[int, Entry]]:
    """The headings, and the lines that only may be headings, by their passages.

    `labelled` holds the first entry of each passage that has one, and `taken` the passages that are its titles.
    """
    found: dict[int, Entry] = {}
    doubtful: dict[int, Entry] = {}
    # From the end, since a heading may stand on the strength of the one below it.
    for index in sorted({*_candidates(body), *body.headings} - taken, reverse=True):
        if index in body.headings:
            is_aside = body.first_lines[index][0] == "(" and body.last_lines[index][-1] == ")"  # a subtitle
            evidence = Evidence.NONE if is_aside or index in body.set_out else Evidence.DECLARED
        elif not (evidence := _by_itself(body, index)):
            continue
        elif not _in_its_place(body, index, evidence, labelled, found):
            if index not in labelled and _may_be_heading(body, index, evidence, found) and not names_other(body, index):
                doubtful[index] = _untitled(body, index)
            continue
        elif names_other(body, index):
            continue
        elif is_catch_line(body, index):
            doubtful[index] = _untitled(body, index)
            continue
        if evidence:
            words = as_title(
                body.head(index) if body.is_short(index) else body.text[body.starts[index] : body.ends[index]]
            )
            end = body.ends[index]
            if index + 1 in found and _wraps(body, index, words, found[index + 1]):
                rest = found.pop(index + 1).title
                assert rest is not None
                words, end = as_title(f"{words} {rest.printed}"), rest.end
            title = Title(evidence, words.rstrip(".:") or words, words, end)
            main_words = subtitled[1] if (subtitled := _SUBTITLED.fullmatch(words)) else words
            found[index] = Entry(index, body.starts[index], None, title, body.prominence(index, main_words))
    lower_case = _in_lower_case(body, taken)
    (found if len(lower_case) > 1 else doubtful).update(lower_case)
    return without_cells(body, found, labelled), doubtful


def _untitled(body: Body, index: int) -> Entry:
    return Entry(index, body.starts[index], prominence=body.prominence(index, body.head(index)))


def _in_lower_case(body: Body, taken: Container[int]) -> dict[int, Entry]:
    """A few words between two whole paragraphs, as a privacy notice has `who we are`."""
    found = {}
    for index, words in enumerate(body.first_lines[:-1]) if not body.reports else ():
        if len(words) > _LONGEST_STOPPED or index in taken or not _LOWER_CASE_TITLE.fullmatch(words):
            continue
        is_apart = len(body.passages[index].lines) == 1 and body.first_lines[index + 1][0].isupper()
        is_whole = {words.split()[0], words.split()[-1]}.isdisjoint(prose.DANGLING_WORDS)
        above = body.last_lines[index - 1]
        is_after_end = above[-1] in ".0123456789" and " " in above
        if is_apart and is_whole and is_after_end and body.is_paragraph(index + 1):
            title = Title(Evidence.POSSIBLE, words, words, body.ends[index])
            found[index] = Entry(index, body.starts[index], None, title, body.prominence(index, words))
    return found


def _may_be_heading(body: Body, index: int, evidence: Evidence, found: Container[int]) -> bool:
    """Its place doesn't show it to be one, but it stands above a paragraph, or in type that a heading has."""
    above = body.last_lines[index - 1]
    if index + 1 == len(body.passages):
        return False
    is_after_end = prose.ends_closed(above) or above[-1] == ";"
    if body.is_typed:
        return is_after_end and body.stands_out(index) and not body.passages[index].lines[0].look.italic
    if body.reports or not (is_after_end or (evidence >= Evidence.WORDING and _may_have_ended(above))):
        return False
    below = index + 1 + (is_after_end and index + 1 in found)
    return below < len(body.passages) and body.is_paragraph(below) and body.first_lines[below][0].isupper()


def _may_have_ended(line: str) -> bool:
    """It has no period, as an address has none and a typist may forget one, but nothing shows that it goes on."""
    return line[-1].isalnum() and prose.last_word(line).lower() not in prose.MINOR_WORDS


def _candidates(body: Body) -> list[int]:
    """The short passages. One that ends in a period needs capitals, type or few words to be a heading."""
    typed, passages = body.is_typed, body.passages
    return [
        index
        for index, (first, last) in enumerate(zip(body.first_lines, body.last_lines, strict=False))
        if (last[-1] not in _NO_TITLE_END and len(first) <= _LONGEST_IN_TYPE)
        and (typed or (first[0].isupper() and (last[-1] != "." or len(first) <= _LONGEST_STOPPED or first.isupper())))
        and (len(passages[index].lines) <= (5 if typed or first.isupper() else 2) and passages[index].kind == "text")
    ]


def _wraps(body: Body, index: int, words: str, below: Entry) -> bool:
    """The heading goes on in the line right under it."""
    if not body.style.wrapped or body.passages[index + 1].lines[0].gap > body.style.spacing or USUAL_TITLE.match(words):
        return False
    is_open = len(words) > 0.35 * body.style.width or (body.is_typed and words.isupper() and " " in words)
    is_open = is_open or prose.last_word(words).lower() in prose.MINOR_WORDS
    return is_open and words[-1] not in ".:" and body.prominence(index, words) == below.prominence


def _by_itself(body: Body, index: int) -> Evidence:
    first, last = body.first_lines[index], body.last_lines[index]
    stands_out = body.stands_out(index)
    if not (first[0].isupper() or (stands_out and first[0].isdigit())):
        return Evidence.NONE
    if (
        not stands_out
        and not first.isupper()
        and (len(first) > _LONGEST or (last[-1] == "." and len(first) > _LONGEST_STOPPED))
    ):
        return Evidence.NONE
    text = prose.squeeze(body.head(index))
    if not stands_out and len(text) > _LONGEST and not text.isupper() and not body.listed:
        return Evidence.NONE
    letters, count = sum(map(str.isalpha, text)), text.count(" ") + 1
    if index in body.quoted or index in body.set_out or letters < 3 or 3 * letters < len(text):
        return Evidence.NONE
    if USUAL_TITLE.match(text):
        return Evidence.TYPE
    if prose.last_word(text).lower() in prose.DANGLING_WORDS or "   " in first:
        return Evidence.NONE
    is_sentence = text[-1] != "?" and prose.ends_closed(text.rstrip("0123456789"))
    if (
        body.listed
        and title_key(text) in body.listed
        and len(text) <= _LONGEST_IN_TYPE
        and (stands_out or not is_sentence)
    ):
        return Evidence.TYPE
    if text[-1] == ":" and prose.has_verb(text[:-1]) and not (stands_out and text.isupper()):
        return Evidence.NONE  # a lead-in
    if stands_out and len(text) <= _LONGEST_IN_TYPE and first[0] not in '“"‘([':
        look = body.passages[index].lines[0].look
        is_italic = look.italic and not look.bold
        is_statement = (is_sentence or text[-1] == ":") and count > (
            3 if is_italic and not prose.is_title(text) else 12 if body.reports else 8
        )
        is_statement |= count > 14 and not (look.bold or look.italic or look.underlined or prose.is_title(text))
        is_statement |= text[-1] == ":" and not text.isupper() and not prose.is_title(text)
        return Evidence.NONE if is_statement or count > 40 else Evidence.TYPE
    if _SECOND_SENTENCE.search(text):
        return Evidence.NONE
    if text[-1] == ")" and (subtitled := _SUBTITLED.fullmatch(text)) and not prose.has_verb(subtitled[1]):
        return Evidence.WORDING
    if text.isupper():
        most_words = 3 if text[-1] == ":" or is_sentence else 6 if prose.has_verb(text) and not body.reports else 18
        return Evidence.WORDING if count <= most_words and letters > 3 else Evidence.NONE
    if is_sentence or text[-1] == ":" or len(text) > _LONGEST or text[0] in '“"‘([':
        return Evidence.NONE
    if index < _COVER_PASSAGES and _ENDS_IN_DATE.search(text):
        return Evidence.NONE  # `Held at Dover on 4 May 2031`
    if prose.is_title(text) and count <= 12 and ":" not in text and text[-1] not in ')]”"':
        return Evidence.WORDING
    is_cell = not body.may_report and (count > 12 or (count > 6 and body.text.count(text) >= REPEATS_OF_A_CELL))
    return Evidence.NONE if is_cell or _OBLIGES.search(text) else Evidence.POSSIBLE


def _in_its_place(
    body: Body, index: int, evidence: Evidence, labelled: Mapping[int, Entry], found: Mapping[int, Entry]
) -> bool:
    """Names, addresses and table cells are set like headings, but stand in groups with no prose under them."""
    passages, text, style = body.passages, body.head(index), body.style
    if index + 1 == len(passages) or _ends_sentence_above(body, index, evidence, _is_titled(labelled.get(index + 1))):
        return False
    below, line = body.first_lines[index + 1], passages[index].lines[0]
    if (below[0].isalpha() and not below[0].isupper() and not prose.LIST_LABEL.match(below)) or below.startswith(
        ("By:", "BY:", "/s/")
    ):
        return False
    if style.wrapped and line.indent > 0.6 * style.width and not line.look.centred:
        return False
    is_full = style.wrapped and passages[index].lines[-1].right > 0.85 * style.width
    if (
        is_full
        and evidence < Evidence.TYPE
        and not text.isupper()
        and passages[index + 1].lines[0].gap <= style.spacing
    ):
        return False  # the first line of a paragraph, full of names
    if evidence < Evidence.TYPE and (item := prose.LIST_LABEL.match(below)) and below[item.end() :][:1].islower():
        return False  # a lead-in with no colon
    after = index + 1
    stacked = 1
    while after in found:
        after, stacked = body.passages_of(found[after]).stop, stacked + 1
    provision = labelled.get(after)
    heads_provision = provision is not None and (not provision.label or provision.label.readings[0].tier < ITEM)
    heads_paragraph = heads_provision and not _is_titled(provision)
    if stacked > _MOST_STACKED + (evidence >= Evidence.TYPE):
        return False
    if evidence == Evidence.POSSIBLE and not heads_paragraph:
        is_apart = not style.wrapped or line.gap > style.spacing
        if not is_apart or text.count(" ") > 7 or prose.has_verb(text) or _LIKE_A_SENTENCE.search(text):
            return False
    if (
        evidence < Evidence.TYPE
        and not text.isupper()
        and index
        and not heads_paragraph
        and _is_loose(body, index - 1, labelled)
    ):
        return False
    if after > index + 1:
        if _wraps(body, index, text, found[index + 1]):
            return True
        is_outer = body.prominence(index, text) != found[index + 1].prominence
        return heads_paragraph or is_outer or evidence >= Evidence.TYPE
    reach = 4 if evidence >= Evidence.TYPE or (text.isupper() and body.reports) else 1
    if heads_provision:
        return True
    for at in range(after, min(len(passages), after + reach)):
        first = body.first_lines[at]
        label = labelled[at].label if at > after and at in labelled else None
        if body.is_paragraph(at) or (label and not label.is_bare) or first[0] in prose.BULLETS:
            return True
        is_next = at == after or (at == after + 1 and body.first_lines[after][0] == "(")  # `(in millions)`
        if is_next and (passages[at].kind == "row" or provision):
            return True
        if at == after and text.isupper() and first[:3] in ("Re:", "RE:"):
            return at + 1 < len(passages) and body.is_paragraph(at + 1)
        if first[0] != "(" and (NO_HEADING.search(first) or STREET.match(first)):
            break
    return False


def _is_titled(entry: Entry | None) -> bool:
    return (
        entry is not None and entry.title is not None and entry.is_heading and entry.title.evidence > Evidence.POSSIBLE
    )


def _ends_sentence_above(body: Body, index: int, evidence: Evidence, is_above_title: bool) -> bool:
    """The passage above stops in mid-sentence or leads in, so this one is the rest of it."""
    if not index or body.passages[index - 1].kind != "text":
        return False
    above, style = body.passages[index - 1].lines[-1], body.style
    last, word = above.text, prose.last_word(above.text)
    if prose.ends_closed(last):
        is_name = word in _BEFORE_NAMES or _VERSUS.search(body.first_lines[index]) is not None
        return is_name and splitter_for(()).ends_in_abbreviation(last[-30:])
    if prose.ends_lead_in(last):
        return evidence < Evidence.TYPE and not body.first_lines[index].isupper()
    if last[-1] in ",;" or word in prose.DANGLING_WORDS or word in ("the", "a", "an", "this", "under", "for"):
        return True
    if body.stands_out(index):
        return False
    if body.is_typed and evidence < Evidence.TYPE and len(body.passages[index - 1].lines) > 2 and word.isalpha():
        return not prose.is_title(body.head(index - 1))  # the caption of a table that floats
    if style.wrapped and above.right > 0.85 * style.width and body.passages[index].lines[0].gap <= style.spacing:
        return len(body.passages[index - 1].lines) > 2 or not prose.is_title(last)
    is_apart = body.passages[index].lines[0].gap > style.spacing and not body.reports
    if (
        is_apart
        and (is_above_title or (body.first_lines[index].isupper() and word.islower()))
        and _may_have_ended(last)
    ):
        return False
    return len(last) > _LONGEST and word.isalpha() and not prose.is_title(last[-60:].partition(" ")[2])


def _is_loose(body: Body, index: int, labelled: Mapping[int, Entry]) -> bool:
    """A line of an address or a list, unless it is a heading itself."""
    text = body.head(index)
    if body.passages[index].kind != "text" or len(text) > 60 or prose.ends_closed(text) or index in labelled:
        return False
    return not (text.isupper() or text[0] in prose.BULLETS or USUAL_TITLE.match(text) or index in body.headings)
