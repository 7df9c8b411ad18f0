"""Finds the parts that define a term."""

import re
from collections.abc import Sequence

from lexchunk.stages.parts import Part
from lexchunk.text import prose
from lexchunk.text.characters import final_text

_LABELS = rf"""(?: (?: \(\w{{1,6}}\) | (?:Section\ +|§\ *)? \d[\w.-]{{0,11}}+\)? | [A-Za-z]{{1,4}}[.)]
                    | [{prose.BULLETS}*—−–-] ) \s*+ ){{0,3}}"""
# `Qualified person.—`, or in capitals `Certain Definitions.`
_RUN_IN_TITLE = r"""(?: (?: [A-Z][^.“"‘:;]{1,60}+ \.\ *[—–-]++
                      | [A-Z][\w’'-]*+ (?:\ (?:[A-Z][\w’'-]*+|of|and)){0,6} [.:] ) \ *+ )?"""
_SCOPE = r"""(?: (?i: for\ +(?:the\ +|all\ +)?purposes?|as\ +used|when(?:ever)?\ +used|in\ +this|in\ +these )
                 \ (?:[^“"‘;.]|\.(?=\S)){1,100}? \ ++ )?"""
_TERM_WORD = r"(?i: the\ +(?:terms?|expressions?|words?|phrases?) ) \ +"
# A single closing quote before a letter is an apostrophe, and so is a straight one within curly ones.
_QUOTED = r"""(?: [“"„«] [^“”"«»\t]{1,90}+ [”"“»] | ‘‘? (?:[^‘’\t]|’(?=\w)){1,90}+ ’’?
                | (?:‘|``?|') (?:[^‘’'`\t]|'(?=\w)){1,90}+ ''? )"""
_MEANS = r"""(?: (?:shall|will)\ +(?:each\ +)? )?
             (?: means? (?!\ +(?:of|to|by|for)\ [a-z]) | (?:ha(?:s|ve)|bears?)\ +the\ +(?:\w+\ +)?meanings?
               | (?:is|are|be)\ +(?:as\ +)?defined )\b"""
_INCLUDES = r"""(?: (?:shall|will|do(?:es)?)\ +(?:not\ +)? )?
                (?: includes? | refers?\ +to | denotes? | be\ +(?:construed|deemed|interpreted) )\b"""
# `“Affiliate” of any Person means`, `“Dollars” or “$” means`, `‘employee’, in relation to a ship, includes`
_QUALIFIER = r"""(?: ,?\ *+ (?: [(“"‘] | (?:or|and|of|in|as|for|with|when|where|used|on|at|to)\b )
                     (?:[^.;:]|\.(?=\S)){0,140}? )? ,?[\ \t]*+"""

_QUOTED_DEFINITION = re.compile(
    rf"""{_LABELS} {_RUN_IN_TITLE} {_LABELS} {_SCOPE} (?:{_TERM_WORD}|(?:An?|The|an?|the)\ +)? (?P<term>{_QUOTED})
         (?: {_QUALIFIER} (?:{_MEANS}|{_INCLUDES}) | (?P<weak> \ *[:—–\t] | \ +-\ | \ +(?:is|are|shall\ +be)\ ) )""",
    re.VERBOSE,
)
# Regulations and Canadian acts set the term in italics or bold, with no quotes: `Business day means…`
_BARE_DEFINITION = re.compile(
    rf"""{_LABELS} {_RUN_IN_TITLE}? (?:{_TERM_WORD})?
         (?! (?i:this|that|it|which|such|these|those|by|the|an?|any|each|if|in|for|no|nothing|and|or|what|means?)\ )
         (?P<term> [^\W\d_][\w'’&/-]*+ (?:\ [\w'’&/()-]++){{0,6}}? ) (?:,\ [^.;:]{{1,100}}?,|:)? [\ \t]++
         (?: {_MEANS} (?!\ +that\b) | (?P<weak>includes\b|refers\ ) )""",
    re.VERBOSE,
)
# After the end of a sentence or item, or after a wide gap that is not in mid-sentence
_LATER_DEFINITION = re.compile(
    rf"""(?: [.;:][”")]? (?:\ +(?:and|or))? \ ++ | (?<![,a-z\ ]) \ {{3,}}+ )
         (?= ( (?:\(\w{{1,6}}\)\ *+ | \d\d?(?:\.\d{{1,3}}){{1,3}}\.?\ ++)? {_SCOPE} (?:{_TERM_WORD}|An?\ +)?
               {_QUOTED} {_QUALIFIER} {_MEANS} ) )""",
    re.VERBOSE,
)
_OPENING_QUOTES = "“\"'‘`„«"
_DEFINITIONS_TITLE = re.compile(r"defin|interpret|glossary|meaning", re.IGNORECASE)
_HEAD = 200
"""A definition names its term within this many characters."""
_NEAR = 3
"""Parts this close to a definition are in the same list of them, with room for a definition's own items."""


def later_definitions(text: str) -> list[int]:
    """Where a sentence after the first starts a definition, as when a list of them was run into one block."""
    opening = _QUOTED_DEFINITION.match(text)
    starts: list[int] = []
    reached = opening.end() if opening else 0
    if text.find(" mean", reached) < 0 and text.find(" defined", reached) < 0:
        return starts
    for start in (match.start(1) for match in _LATER_DEFINITION.finditer(text)):
        is_aside = text.rfind("(", reached, start) > text.rfind(")", reached, start)  # `(Explanation: "Rate" means …)`
        if start >= reached and not is_aside and (definition := _QUOTED_DEFINITION.match(text, start)):
            starts.append(start)
            reached = definition.end()
    return starts


def mark_definitions(parts: Sequence[Part]) -> None:
    """Set each part's `term`. A wording that ordinary prose has too counts only in a list of definitions."""
    doubtful: dict[int, str] = {}
    found: dict[int, bool] = {}
    for index, part in enumerate(parts):
        text = part.paragraph.text
        head = text[:_HEAD]
        if any(map(head.__contains__, _OPENING_QUOTES)) and (match := _QUOTED_DEFINITION.match(text)):
            term, is_sure = match["term"].strip("“”\"„«»‘’'` "), not match["weak"]
        elif ("mean" in head or "includes" in head or "refers" in head) and (match := _BARE_DEFINITION.match(text)):
            term, is_sure = match["term"], False
        else:
            continue
        # An amendment quotes whole provisions, as in `“(8) Housing.—”`.
        if (term := final_text(term).rstrip(",:;")) and not prose.LIST_LABEL.match(term):
            found[index] = not match["weak"]
            if is_sure:
                part.term = term
            else:
                doubtful[index] = term
    for index, term in doubtful.items():
        has_neighbour = any(found.get(near) for near in range(index - _NEAR, index + _NEAR + 1) if near != index)
        titles = parts[index].paragraph.place.section_path
        if has_neighbour or any(map(_DEFINITIONS_TITLE.search, titles[-2:])):
            parts[index].term = term
