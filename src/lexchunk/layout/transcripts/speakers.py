"""Finds the lines of a transcript at which someone starts to speak."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence

from lexchunk.layout.lines import Line
from lexchunk.text import prose

_TITLES = """Mr Mrs Ms Miss Mx Dr Sir Dame Lord Lady Judge Justice Chief General Senator Representative Chairman
    Chairwoman Chair Commissioner Secretary Professor Attorney Arbitrator President Juror Prospective Magistrate"""
_TITLE = "|".join(f"{title}|{title.upper()}" for title in _TITLES.split())
_NAME = r"(?:[A-ZÀ-Þ][\w'’.-]*|de|van|von|\#?\d{1,3})"
_QUESTION_OR_ANSWER = re.compile(
    r"(?P<speaker>[QA]|QUESTION|ANSWER|Question|Answer)(?:(?P<stop>\ ?[.:])(?!\w\.)|(?=\s|$))(?P<gap>\s*)(?P<rest>.?)"
)
_NAMED = re.compile(
    rf"""(?P<speaker> (?P<title> (?:{_TITLE})\b\.? | (?:THE|The)(?=\ +[A-Z]) ) (?:\ +{_NAME}){{0,4}}?
                    | [A-ZÀ-Þ][\w'’.-]+ (?:\ +{_NAME}){{0,3}}? )
        (?: \ +[(\[][^()\[\]]{{1,40}}[)\]] )?                                     # THE WITNESS (through interpreter):
        (?: \ ?: (?!\d) | (?(title) (?<!\ [A-Z])(?P<period>\.)(?=\ +[A-Z\d$“"\[-]) | (?!) ) )  # Senator Dodd. Thank you
    """,
    re.VERBOSE,
)
EXAMINER = re.compile(rf"\(?(?:[A-Z-]+\ +){{0,3}}(?:BY|By)\ +(?:{_TITLE}|THE)\b[^:?]{{1,45}}:(?:\ *\(.{{1,20}}\))?$")
"""`BY MR. SMITH:` says who asks the questions that follow."""
_NOT_SPEAKERS = prose.words(
    "APPEARANCES BY DATE DATED TIME PLACE BEFORE PRESENT RE NOTE REASON PAGE LINE PHONE TEL FAX EMAIL E-MAIL FOR ALSO "
    "REPORTED REPORTER JOB CASE SUBJECT FROM TO CHANGE CORRECTION EXHIBIT EXHIBITS WITNESS WITNESSES LOCATION AS"
)
_OPENS_TURN = re.compile(
    rf"""\n [\ \t\d:·|]*+ (?=[A-Z])
    (?: Q (?: [.:] (?!\w\.) | [\ \t·]+[A-Z] ) | QUESTION:
      | (?: THE\ [A-Z]+ | (?:{_TITLE})\b\.? ) (?!\ FOR) (?:\ [A-Z][\w'’.-]*+){{0,3}} \ ?: [\ \t·]+ [A-Z]
      | (?<=\ \ ) (?: (?:Mr|Mr?s)\. | Senator | Chairman | The(?=\ C[Hh]) ) \ [A-Z][A-Za-z'’-]++ \. \ [A-Z] )""",
    re.VERBOSE,
)
_PROSE = re.compile(r"(?: [a-z]+){3}")
"""In a short text, only titles stand above the first turn."""
_DECISIVE = 30
_DOUBTFUL = 3
"""Too little without a title that says so: half of an opinion may be quoted testimony."""
_SLICES = 10
_MOST_SLICES = 8
"""Half are enough on numbered paper, where a cover and a word index take up much of the text."""
_SHORTEST_SLICE = 400
_LONGEST_SLICE = 1500
_FEWEST_TURNS = 3
"""A name with no title, such as `OKAFOR:`, is a speaker's if it opens this many lines."""


def spoken_weight(text: str) -> int:
    """The weight of the evidence for a transcript: people speak all through one, while a brief only quotes them."""
    step = len(text) // _SLICES
    if step < _SHORTEST_SLICE:
        turns = [match.start() for match in _OPENS_TURN.finditer(f"\n{text}")]
        is_quoted = len(turns) < _FEWEST_TURNS or _PROSE.search(text, 0, turns[0])
        return 0 if is_quoted else min(_DECISIVE, 2 * len(turns))
    starts = range(0, step * _SLICES, step)
    found = [
        turn[0] for start in starts if (turn := _OPENS_TURN.search(text, start, start + min(step, _LONGEST_SLICE)))
    ]
    numbered = sum(any(map(str.isdecimal, turn)) for turn in found)
    return _DECISIVE if len(found) >= _MOST_SLICES or 2 * numbered >= _SLICES else min(len(found), _DOUBTFUL + numbered)


def find_speakers(lines: Sequence[Line]) -> dict[int, str]:
    """The speaker as printed, by the index of the line that names them."""
    named = {
        index: match
        for index, line in enumerate(lines)
        if line.text[0].isupper() and (match := _NAMED.match(line.text))
    }
    # `Mr. Long. The Court…` opens a turn in a hearing of Congress, and is only said aloud where others have colons.
    with_period = sum(bool(match["period"]) for match in named.values())
    with_colon = sum(bool(match["title"]) for match in named.values()) - with_period
    named = {index: match for index, match in named.items() if not match["period"] or with_period > 3 * with_colon}
    times = Counter(match["speaker"] for match in named.values())
    speakers: dict[int, str] = {}
    is_asked = False
    for index, line in enumerate(lines):
        above = lines[index - 1] if index else None
        match = _QUESTION_OR_ANSWER.match(line.text)
        if match and _asks_or_answers(match, line, above, is_asked):
            speakers[index], is_asked = match["speaker"], match["speaker"][0] == "Q"
        elif (match := named.get(index)) and _names_speaker(match, line, above, times[match["speaker"]]):
            speakers[index] = prose.squeeze(match["speaker"])
    return speakers


def _asks_or_answers(match: re.Match[str], line: Line, above: Line | None, is_asked: bool) -> bool:
    """`A.  Yes` and `A    Yes` answer, but not `A lot of them did`, nor the end of `marked as Exhibit A.`"""
    speaker, rest = match["speaker"], match["rest"]
    if len(speaker) > 1 and not match["stop"]:
        return False
    if len(match["gap"]) > 1 or "\t" in match["gap"]:
        return _is_set_off(line, above) or speaker[0] == "Q" or is_asked
    if speaker[0] == "Q":
        is_spaced_out = line.text[3:4] == " " and not match["stop"] and rest not in "IA"
        return bool(rest) and not is_spaced_out and (_is_set_off(line, above) or not rest.islower())
    if match["stop"]:
        return _is_set_off(line, above) and (is_asked or len(speaker) > 1 or bool(above and above.text[-1] in "?-—."))
    return is_asked and bool(rest) and not rest.islower() and _is_set_off(line, above)


def _names_speaker(match: re.Match[str], line: Line, above: Line | None, times: int) -> bool:
    """`MR. LONG:` does, but not `the Court:` at the end of `may it please the Court:`, nor `APPEARANCES:`."""
    speaker = match["speaker"]
    if " FOR " in speaker:
        return False  # ATTORNEY FOR APPELLANT:
    if match["title"] and speaker.split()[-1][-1].isupper() and not match["period"]:
        return speaker not in ("THE FOLLOWING", "THE RECORD") and (times > 1 or _is_set_off(line, above))
    if not _is_set_off(line, above) or match.end() == len(line.text):
        return False
    if match["title"]:
        is_plain = line.indent > 1 if match["period"] else match["title"] != "The"
        return times > 1 or speaker.isupper() or is_plain
    return times >= _FEWEST_TURNS and speaker.upper().split()[0] not in _NOT_SPEAKERS


def _is_set_off(line: Line, above: Line | None) -> bool:
    """It doesn't merely go on from the line above."""
    if above is None or not (above.text[-1].isalnum() or above.text[-1] == ","):
        return True
    return (
        abs(line.indent - above.indent) > 1
        or line.gap > above.gap
        or (above.text.isupper() and not line.text.isupper())
    )
