"""Recognises a heading: a passage of its own, or the title that a numbered clause runs in with."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass

from lexchunk.layout.lines import Line
from lexchunk.layout.outline.run_in import PERSON, STARTS_SENTENCE, STOPPED_TITLE, run_in_title
from lexchunk.layout.passage import Passage
from lexchunk.layout.style import Style
from lexchunk.text import prose
from lexchunk.text.characters import final_text

# The divisions of contracts and codes, outermost first.
EXHIBIT_RANK, SECTION_RANK, CONTENTS_RANK = 1, 9, 99
RANKS = {
    **dict.fromkeys(["exhibit", "schedule", "appendix", "annex", "attachment", "addendum"], EXHIBIT_RANK),
    **{"title": 2, "subtitle": 3, "chapter": 4, "subchapter": 5, "part": 6, "subpart": 7},
    **dict.fromkeys(["article", "count", "point"], 8),
    **dict.fromkeys(["section", "sec.", "§", "clause", "rule"], SECTION_RANK),
}
_LABEL = rf"""
        (?: (?P<word>(?=[A-Z§])(?i:{"|".join(map(re.escape, RANKS))})) \s* (?:-\ +(?=\d))?
             (?P<name> (?<!\w) (?: \d+[A-Za-z]?(?:[.-]\d+[a-z]?)* | [IVXL]+ | ["“]?[A-Z](?:-?\d+)?["”]?
                                | (?i:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve)
                                | FIRST | SECOND | THIRD | [A-Z-]{{3,18}}TH | [A-Z]{{4,7}}TY-[A-Z]{{3,7}} ) ) [.:]?
           | (?P<dotted> \d{{1,2}} (?:\.\d{{1,3}})+ ) \.?
           | (?P<plain> [IVX]{{1,5}} | [A-Z] | \d{{1,2}} | [ivx]{{1,4}} | [a-uw-z] )
             (?: [.)] | $ | (?<!o)(?=%s) | (?<=[IVX])(?=\ [-–—]\ [A-Z]{{3}}) )
           | \( (?P<enclosed> [a-z] | [ivx]{{1,4}} | \d{{1,2}} | [A-Z] ) \)
        ) (?: \s*[-–—:]+\s* | \s+ | $ | (?<=\.\d)(?=[A-Z][a-z]) | (?<=\d\.)(?=[A-Z][A-Za-z]{{2}}) )"""
LABEL = re.compile(_LABEL % r"\ \ ", re.VERBOSE)
_COUNTED_LABEL = re.compile(_LABEL % r"\ ", re.VERBOSE)
"""A number that continues the count of clauses needs no period or gap after it: `8 OWNERSHIP`."""
_LABEL_STARTS = frozenset(word[:3] for word in RANKS)
_MARKDOWN = re.compile(r"(#{1,6}) +(.*[^#\s])")
_USUAL_TITLE = re.compile(
    r"""(?: (?:the|factual|procedural|relevant|legal|statutory|general|applicable|and|&)\ )*
    (?: background | introduction | discussion | analysis | conclusions?(?:\ of\ law)? | facts | history | arguments?
      | (?:standards?|scope)\ of\ review | standards? | findings\ of\ fact | jurisdiction | issues? | disposition
      | summary(?:\ of(?:\ the)?\ argument)? | statement\ of(?:\ the)?\ (?:case|facts)
      | recitals | overview | decision | opinion | counsel
    ) (?:\ (?:and|&)\ [a-z ]{3,30})? [.:]? $""",
    re.VERBOSE | re.IGNORECASE,
)
# Lines set like headings that name a person, a party or a result.
_NO_HEADING = re.compile(
    r"""\b(?: Judges?|JUDGES?|Justices?|JUSTICES?|Clerk|CLERK|Esq
          | Attorneys?\ (?:for|General)|ATTORNEYS?\ (?:FOR|GENERAL)
          | Inc|INC|LLC|LLP|Ltd|LTD|Corp|CORP|Corporation|CORPORATION|LIMITED|CURIAM|Curiam
          | AFFIRMED|REVERSED|REMANDED|VACATED|DISMISSED|DENIED|GRANTED|ORDERED
          | Affirmed|Reversed|Dismissed|Remanded|Vacated
          | WHEREAS|THEREFORE|WHEREOF|Dear|Sincerely|CONCUR|Page
          | REDACTED|Execution\ (?:Version|Copy)|EXECUTION\ (?:VERSION|COPY)
        )\b
      | ^(?:By|BY|Name|Title|Its|Dated?|DATED?|Attn|Attention|Tel|Fax|Phone|E-?mail
          |Signature|Address|See|Notary|To|From|Re|RE|Before|BEFORE)\b[:. ] | ^(?:Total$|TOTAL$|WITNESS:|ATTEST:)
      | [a-z]\ [A-Z]\.\ [A-Z][a-z] | /s/ | @ | \bv\.\ | \d{3} | \ [A-Z]-\d+$ | \d,\ \d | [_$=*]{2} | \$ | :\ +\S.*:""",
    re.VERBOSE,
)
_CITATION = re.compile(r"\d+ [A-Z][\w. ]{1,12}(?:\.|\dd) ?\d|\b(?:Id|at \d+)\.|(?:[\d.,] \(\d{4}\)|\(\d{4}\)\.)$")
_LIKE_A_SENTENCE = re.compile(r"^(?:The|An?|It|He|She|We|They|This|That|In|On|As|But|See)\b|[a-z]ed\b|[.,:\d]")
_NO_TITLE_END = ',;.-)]”"'
_MOST_PLAIN_WORDS = 22
_LONGEST = 110
_LONGEST_LABELLED = 330


@dataclass(slots=True, eq=False)
class Heading:
    title: str
    style: str
    """Headings of one style are siblings: `roman`, `article`, `dotted2`, `caps`…"""
    number: str = ""
    rank: int = 0
    """Known depth, smaller further out; 0 where only the order of appearance tells."""
    lines: Sequence[Line] = ()
    sure: bool = True
    """If not, it is a heading only if prose follows."""
    run_in: int = 0
    """For a title that runs in with its clause, how many characters it takes."""
    is_parent: bool = False
    """Numbered clauses come right after it, as only in a contract."""

    @classmethod
    def at_level(cls, title: str, level: int, lines: Sequence[Line]) -> Heading:
        """A heading whose depth its markup declares. It lies outside any that is only guessed."""
        return cls(title, f"level{level}", rank=min(level, 99) - 100, lines=lines)


def _read_label(text: str) -> re.Match[str] | None:
    """Most passages start with a word that no label does, which is quicker to see than to match."""
    is_word = text[:3].isalpha() and text[1:2] not in "IVXivx"
    return None if is_word and text[:3].lower() not in _LABEL_STARTS else LABEL.match(text)


def labelled(match: re.Match[str], title: str) -> Heading:
    if word := match["word"]:
        rank = RANKS[word.lower()]
        depth = match["name"].count(".") if word[0] != "§" else 0
        return Heading(title, f"word{rank + depth}", match["name"], rank + depth)
    if number := match["dotted"]:
        depth = number.removesuffix(".0").count(".")
        return Heading(
            title, f"word{SECTION_RANK + depth}" if depth else "digit", number, depth and SECTION_RANK + depth
        )
    number = match["plain"] or match["enclosed"]
    style = "digit" if number.isdigit() else "roman" if not number.upper().strip("IVX") else "letter"
    style = style.upper() if number.isupper() else style
    return Heading(title, f"({style})" if match["enclosed"] else style, number)


def find_heading(passage: Passage, before: Passage | None, style: Style) -> Heading | None:
    """`before` is the passage above, unless that was a heading."""
    lines = passage.lines
    first = lines[0].text
    if first[0] == "#" and (markdown := _MARKDOWN.match(passage.head)):
        return Heading.at_level(final_text(markdown[2]), len(markdown[1]), lines)
    label = _COUNTED_LABEL.match(first) if passage.clause else _read_label(first)
    if not label and (len(lines) > 3 or len(first) > _LONGEST_LABELLED or not _may_be_unlabelled(passage)):
        return None
    if label and first[label.end() : label.end() + 1].islower():
        return None  # a list item
    if passage.is_parent or len(passage.clause) > 1 or (passage.clause and first[:20].isupper()):
        before = None  # the count says more than the end of the passage above
    if before is not None and before.lines[-1].text[-1] != "." and _runs_into(before, lines[0], label, style):
        return None
    head = passage.head
    heading = None
    if not (label := LABEL.match(head) if label and len(lines) > 1 else label):
        heading = _unlabelled(final_text(head), lines[0], style)
    elif passage.clause and head[-1] == ":" and (run_in := run_in_title(head, label, before, is_counted=True)):
        heading = _running_in(label, run_in)  # `1. Definitions In this Agreement:`
    elif (passage.is_parent and _may_title_clauses(head[label.end() :])) or (
        len(lines) <= 4 and len(first) < _LONGEST_LABELLED and _titles_a_section(label, head, lines[0], before, style)
    ):
        heading = labelled(label, final_text(head))
        heading.sure = bool(label["word"]) or passage.is_parent or (heading.style == "ROMAN" and len(head) < 60)
    elif run_in := run_in_title(head, label, before, is_counted=bool(passage.clause)):
        heading = _running_in(label, run_in)
    if heading:
        heading.lines, heading.is_parent = lines, passage.is_parent
    return heading


def _running_in(label: re.Match[str], title: re.Match[str]) -> Heading:
    heading = labelled(label, final_text(title.string[: title.end("title")]))
    heading.run_in = title.end()
    return heading


def _may_be_unlabelled(passage: Passage) -> bool:
    """A line or two that end as no sentence does, or a few lines in capitals."""
    first, last = passage.lines[0].text, passage.lines[-1].text
    if first.isupper():
        return last.isupper()
    return (
        first[0].isupper()
        and last[-1] not in _NO_TITLE_END
        and len(passage.lines) < 3
        and len(passage.head) <= _LONGEST
    )


def _runs_into(before: Passage, line: Line, label: re.Match[str] | None, style: Style) -> bool:
    """The passage above stops in mid-sentence, so this line is the rest of it."""
    above = before.lines[-1]
    last, word = above.text, prose.last_word(above.text)
    if before.kind != "text" or prose.ends_closed(last) or prose.ends_lead_in(last):
        return False
    if last[-1] in ",;" or word in prose.DANGLING_WORDS or word in ("the", "a", "an", "this", "under", "for"):
        return True
    if style.wrapped and not label and above.right > 0.85 * style.width and line.gap <= style.spacing:
        return len(before.lines) > 2 or not prose.is_title(last)
    return not label and len(last) > 60 and word.isalpha() and not prose.is_title(last[-60:].partition(" ")[2])


def _may_title_clauses(title: str) -> bool:
    """Between a number and its first clause stands a title, unless it is a lead-in or a sentence."""
    words = title.split()
    is_sentence = prose.has_verb(title) or STARTS_SENTENCE.match(title) or ". " in title
    return 0 < len(words) <= 10 and title[0].isupper() and title[-1] not in ":;," and not is_sentence


def _titles_a_section(label: re.Match[str], head: str, line: Line, before: Passage | None, style: Style) -> bool:
    """What follows the label is a title, and not the text of a clause or list item."""
    number, title = label["plain"] or "", head[label.end() :]
    if len(title) > 2 * _LONGEST and not number.isupper() and not style.wrapped:
        return False
    title = prose.squeeze(title)
    if not title:
        return bool(label["word"]) or line.indent > 0.25 * style.width or number.isupper()
    if title[-1] in ",;" or (title[-1] == ":" and title.count(" ") > 6) or title[0].islower() or title[0] in '(,"“':
        return False
    if prose.ends_list_item(title) or prose.last_word(title) in prose.DANGLING_WORDS:
        return False
    above = before.lines[-1].text if before else ""
    is_outer = bool(label["word"] or label["dotted"]) or number.isupper()
    if prose.ends_lead_in(above) and not is_outer and not title.isupper():
        return False  # the first item of a list, or a rule that is being quoted
    if style.wrapped and line.indent > 3 and _is_quoted_rule(label, above):
        return False
    if number == "Q" or (number == "A" and above[-1:] == "?") or (number.isupper() and PERSON.search(title)):
        return False  # testimony, or someone's initial
    if title.count(" ") > _MOST_PLAIN_WORDS and not prose.is_title(title[:_LONGEST].rpartition(" ")[0]):
        return False
    if not prose.is_title(title):
        return _is_plain_title(title, label, is_outer, style) and not _CITATION.search(title)
    if _CITATION.search(title) or (title[-1] == "." and not is_outer and " is " in title):
        return False
    run_in = STOPPED_TITLE.match(title) if len(title) > 80 else None
    if run_in and len(prose.last_word(run_in["title"])) > 3:
        return False
    return len(title) <= _LONGEST or number.isupper() or (style.wrapped and not title.isupper())


def _is_quoted_rule(label: re.Match[str], above: str) -> bool:
    """`Rule 121. Waiver`, indented under a lead-in, or the `(A) Generally.` under that."""
    if label["enclosed"]:
        return above.startswith(("Rule ", "§")) and LABEL.match(above) is not None
    return (label["word"] or "").lower() in ("rule", "§", "sec.") and prose.ends_lead_in(above)


def _is_plain_title(title: str, label: re.Match[str], is_outer: bool, style: Style) -> bool:
    """A title in sentence case. Only in a brief or an opinion is it a whole sentence: `A. The claim is barred.`"""
    if ". " in title or title[-1] == ":":
        return False
    words = title.count(" ") + 1
    if (label["word"] or "").lower() in ("§", "sec."):
        return words <= 16
    if style.wrapped and (label["plain"] or "").isupper():
        return words <= _MOST_PLAIN_WORDS
    return words <= (8 if not prose.ends_closed(title) else 5 * is_outer) and not prose.has_verb(title)


def _unlabelled(text: str, line: Line, style: Style) -> Heading | None:
    if not text[:1].isupper():
        return None
    if _USUAL_TITLE.match(text):
        return Heading(text, "usual")
    if text[-1] in _NO_TITLE_END or (text[-1] != "?" and prose.ends_closed(text)):
        return None
    letters = sum(map(str.isalpha, text))
    if letters < 4 or 2 * letters < len(text) or prose.last_word(text).lower() in prose.DANGLING_WORDS:
        return None
    if _NO_HEADING.search(text):
        return None
    words = text.count(" ") + 1
    if text.isupper():
        most_words = 3 if text[-1] == ":" else 6 if prose.has_verb(text) else 16
        return Heading(text, "caps", sure=False) if words <= most_words else None
    if text[-1] == ":" or line.indent > 0.6 * style.width:
        return None
    if prose.is_title(text) and words <= 12 and ":" not in text:
        return Heading(text, "titled", sure=False)
    stands_out = style.size(line) > 1.05 or not style.wrapped or line.gap > style.spacing
    if words <= 7 and stands_out and not prose.has_verb(text) and not _LIKE_A_SENTENCE.search(text):
        return Heading(text, "titled", sure=False)
    return None
