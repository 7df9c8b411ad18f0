"""Tells headings from the lines that are only set like them: names, results, legends and a table's cells."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping

from lexchunk.layout.outline.body import Body
from lexchunk.layout.outline.contents import title_key
from lexchunk.layout.outline.entries import Entry, Evidence
from lexchunk.text import prose

USUAL_TITLE = re.compile(
    r"""(?: (?:the|factual|procedural|relevant|legal|statutory|general|applicable|and|&)\ )*
    (?: background | introduction | discussion | analysis | conclusions?(?:\ of\ law)? | facts | history | arguments?
      | (?:standards?|scope)\ of\ review | standards? | findings\ of\ fact | jurisdiction | issues? | disposition
      | summary(?:\ of(?:\ the)?\ argument)? | statement\ of(?:\ the)?\ (?:case|facts) | (?:prayer\ for\ )?relief
      | recitals | overview | decision | opinion | counsel | certificate\ of\ (?:service|compliance)
    ) (?:\ (?:and|&)\ [a-z ]{3,30})? [.:]? $""",
    re.VERBOSE | re.IGNORECASE,
)
"""What the main parts of an opinion or a brief are called."""
# Lines set like headings that name a person, a party or a result, or belong to a signature or an address.
NO_HEADING = re.compile(
    r"""\b(?: Judges?|JUDGES?|Justices?|JUSTICES?|Clerk|CLERK|Esq | P\.[AC]|PLLC | (?<=,\ )(?:[CP]\.\ ?)?JJ?
          | Inc|INC|LLC|LLP|Ltd|LTD|Corp|CORP|Corporation|CORPORATION|LIMITED|CURIAM|Curiam
          | AFFIRMED|REVERSED|REMANDED|VACATED|DISMISSED|DENIED|GRANTED|ORDERED ) \W* $
      | ^(?: By|BY|Name|Title|Date|Dated|Its|Attn|Attention|Signature|Re|RE|Tel|Fax|Email|Schedules|Exhibits ) \ ?:
      | (?i: attorneys? | counsel | solicitors? | advocates? ) \ (?i: for | to ) \s
      | ^(?: IN\ WITNESS | NOW,?\ THEREFORE | WHEREAS | Dear | BY\ (?:M[RS]|THE)
           | [QA][.:]\  | (?i:case|docket)\ No\. | Table\ \d | Figure\ \d | (?i:dated|between|total)\b
           | (?i:entered|signed|decided|filed) \b .{3,30} \d{4} \.?$
           | (?i: version\ \d | copyright\ [(\[©\d] | all\ rights\ reserved | end\ of\ (?:the\ )?terms ) )
      | ^(?: None | Not\ [Aa]pplicable | For\ the(?:\ [A-Z]\w+){1,3} | The\ President ) \.?$
      | Page\ \d | ^\w+\ [A-Z]-\d+$ | [☐☒] | ^[^(]+\ \)$ | \(\d{5,}\)$ | \d\)\ \d{3}-\d{4}
      | ^(?:[A-Z]+\ ){0,2} (?:[A-Z]*[-–])? \d{3,}[-–][A-Z\d–-]+\.?$                     # RIN 2120–AA64
      | [$€£] | ^(?i: (?:(?:confidential|execution|copy|version|draft|treatment|requested)\W*)+ ) $
      | \d{5}$ | \b(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?\ (?:\d\d?,\ )?\d{4}$(?<!.{25})
      | ^[A-Z]+ [-.] [-.A-Z]*+ \d\d \S*$ | ^(?:Section\ [\d.]+\S*|Preamble)\ [“"]        # PM-US-0072; an index of terms
      | IT\ IS\ (?:HEREBY|SO|FURTHER|ORDERED) | /s/ | https?: | @ | ___ | \b[A-Z]{2},?\ \d{5}\b | \*\*""",
    re.VERBOSE,
)
_NAMES_LIST = re.compile(r"(?i:table of (?:contents|authorities))\W*$")
"""Its entries could not be taken out, but what follows them is still no part of it."""
_AFTER_RUN_IN = re.compile(r" +[A-Z][A-Za-z]* [a-z]")
_DIGIT = re.compile(r"\d")
_FEWEST_WITH_VERBS = 3
"""`Minister may appoint officers` is a heading among its like. Alone, it is a sentence that lost its stop."""
REPEATS_OF_A_CELL, _REPEATS_OF_A_LEGEND = 6, 3


def names_other(body: Body, index: int) -> bool:
    """This is the slowest test, so it comes last."""
    text = prose.squeeze(body.head(index))
    return bool(NO_HEADING.search(text) or _NAMES_LIST.match(text)) and not USUAL_TITLE.match(text)


def is_catch_line(body: Body, index: int) -> bool:
    """It repeats a title that runs in with the next paragraph. Its peers run in too, where nothing shows them."""
    words, below = body.first_lines[index], body.first_lines[index + 1]
    return below.startswith(words) and _AFTER_RUN_IN.match(below, len(words)) is not None and not body.is_typed


def without_cells(body: Body, found: dict[int, Entry], labelled: Mapping[int, Entry]) -> dict[int, Entry]:
    """A title that comes again and again is a cell of a table that lost its grid, or a legend on each page."""
    counts = Counter(e.title.words for e in found.values() if e.title and e.title.evidence < Evidence.TYPE)
    headings = sum(entry.is_heading for entry in labelled.values())
    cells = {words for words, count in counts.items() if count >= max(REPEATS_OF_A_CELL, headings + 1)}
    is_contract = body.has_clauses and not body.may_report
    cells |= {
        words for words, count in counts.items() if count >= _REPEATS_OF_A_LEGEND and (is_contract or words.isupper())
    }
    legends = Counter(title_key(words) for words in counts if words.count(" ") > 3 and is_contract)
    cells |= {words for words in counts if legends[title_key(words)] > 1 and _DIGIT.search(words)}  # with its page
    if body.has_clauses and sum(not words.isupper() for words in counts) < _FEWEST_WITH_VERBS:
        cells |= {words for words in counts if not prose.is_title(words) and prose.has_verb(words)}
    return {index: e for index, e in found.items() if e.title and e.title.words not in cells} if cells else found
