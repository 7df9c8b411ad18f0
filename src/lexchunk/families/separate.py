"""How a separate opinion may be announced in any court, whatever its author's office."""

import re

_SMALL_WORD = r"""(?: an? | and | the | of | by | in | for | to | with | whom | de | van | part | only | result | order
    | opinion | judgment | reasons | statement | memorandum | separate(?:ly)? | specially | written | following
    | file[sd] | assigns | votes | reverse | affirm | join(?:s|ed)? | sitting | designation
    | dissent\w* | concur\w* )"""
_WORD = rf"(?: [A-Z][\w’'.-]*+ (?<![’']s) (?<![’']S) | {_SMALL_WORD}\b\.? | & )"

SEPARATE_OPINION = re.compile(
    rf"""(?! (?:\w{{1,4}}\.\ )? (?:The|THE)\ (?!Hon|Chief|CHIEF) )       # `The Dissenting Opinion` answers one
    (?= (?i: dissent\b | concurrence | concur\ by | .*\b(?:dissent|concurr?)(?:s|ing)\b ) )
    (?P<stance> {_WORD} (?: [\ ,;:]++ (?:\((?=(?i:dissent|concur)))? {_WORD} ){{0,24}}+ )
    \)? (?: :$ | (?P<vote>\.?$) )""",
    re.VERBOSE,
)
"""A line of names and set words: `Birch, Commissioner, dissenting:`. With no colon, it may only record a vote."""
SEPARATE_HINT = r"D(?:issent|ISSENT)|C(?:oncur|ONCUR|ommissioner|OMMISSIONER|hair|HAIR)|M(?:ember|EMBER)"
