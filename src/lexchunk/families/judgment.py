"""Judgments of UK, Canadian, Australian, Indian and European courts."""

import re

from lexchunk.families.family import Family
from lexchunk.families.papers import PAPERS
from lexchunk.families.separate import SEPARATE_HINT, SEPARATE_OPINION
from lexchunk.layout.conventions.courts import Courts
from lexchunk.layout.conventions.numbering import Numbering
from lexchunk.model.stages import Habits

_WORD = r"(?:[^\W\d_a-z][\w’'.-]*|of|de|van)"
_OFFICE = r"""(?i: (?:the\ )?(?:(?:rt\.?\ )?hon(?:\.|ourable)?\ )?
    (?: (?:lord|lady|mrs?\.?|ms\.?|madam|chief)\ justice | lord | lady | baroness | sir | dame
        | (?:his|her)\ honour\ judge ) )"""
_TITLED = rf"{_OFFICE}(?:\ {_WORD}){{1,5}}?"
# `COLE J.`, `Lane CJ, Ames and Pike JJ`, `Indira Cole, J.`
_INITIALLED = rf"(?:(?:{_WORD},?|and|AND)\ ){{1,14}}? (?:[ACL]\.?)?J\.?(?:[JI]\.?)?(?:C?A\.?)?(?![\w’'])"
_JUDGES = (
    rf"(?: {_TITLED}(?:(?:,\ |\ AND\ |\ and\ ){_TITLED}){{0,4}} | {_INITIALLED} | THE\ (?:CHIEF\ JUSTICE|PRESIDENT) )"
)
_OPENING = re.compile(
    rf"""(?! Per\  | By\  | Before | BEFORE | Present | CORAM | Coram )
      (?: (?P<judge>{_JUDGES})
          (?: (?:\ ?:)? \ ?\( (?: [^()]{{0,200}}? (?P<stance>(?i:dissenting))[^()]{{0,60}}
              | (?P<stance_2>(?i:concurring))
                               | [^()]{{0,40}}? (?P<court>(?i:judgment\ of\ the\ court))
                                   | (?:with\ whom|orally|for\ )[^()]{{0,300}} | [^()]{{3,200}}\ concurring ) \)
            | ,\ (?P<stance_3>(?i:dissenting|concurring)) )?
          (?: \ ?[:—–]-?\ ? | \.?$ | (?:(?<=[A-Z]\ J\.)|(?<=[A-Z]\ [JC]J\.))\ (?=[A-Z]) )
        | (?P<court_2> The\ (?:judgment|reasons)\ of\ .{{5,200}}?\ (?:was|were)\ delivered\ by (?=$|\ [A-Z])
                     | The\ following\ is\ the\ judgment\ delivered\ by | THE\ COURT\ ?[:—.] | BY\ THE\ COURT: )
        | The\ following\ are\ the\ reasons\ delivered\ by
        | (?i: (?:joint(?:ly)?\ )?(?:partly\ concurring(?:,|\ and)\ )?(?:partly\ )?
               (?: (?P<stance_4>dissenting|concurring) | (?P<apart>separate) ) \ opinion\ of\ (?:judges?|mrs?)\ )
          (?:\W*+(?:[^\W\d_a-z]\w*+|and|joined\ by|de|van)){{1,24}}+$
        | (?P<stance_5>MINORITY)\ (?:JUDGMENT|OPINION|REASONS)$ )""",
    re.VERBOSE,
)
_OPENING_HINT = re.compile(
    r"J(?:[. :]|$|C?A\b|ustice|USTICE|UDGE|udge)|L(?:ord|ady|ORD|ADY)|S(?:ir|IR) |D(?:ame|AME) |B(?:aroness|ARONESS)"
    rf"|THE (?:COURT|PRES)|The (?:judgment|reasons|following) (?:of|is|are) |MINORITY|{SEPARATE_HINT}"
)

JUDGMENT = Family(
    name="judgment",
    doc_type="opinion",
    habits=Habits(quotes_definitions=True),
    courts=Courts(
        papers=PAPERS,
        unprinted=(
            (re.compile(r"(?:JUDGMENT|ORDER) OF THE GENERAL COURT"), "General Court of the European Union"),
            (
                re.compile(
                    r"(?:JUDGMENT|ORDER) OF THE COURT \((?:\w+ Chamber|Full Court)\)|OPINION OF ADVOCATE GENERAL"
                ),
                "Court of Justice of the European Union",
            ),
            (re.compile(r"CASE OF [^\n]+ v\.[^(]{3,200}\(Applications? nos?\."), "European Court of Human Rights"),
        ),
        day_first=True,
        dates_decision=re.compile(r"(?m)^ *(?i:judgment) of [^\n]{5,60}?\sdelivered\s+(?:on\s+)?(?:the\s+)?"),
        openings=(_OPENING, SEPARATE_OPINION),
        opening_hint=_OPENING_HINT,
        in_turn=True,
        decides=True,
        advisory=re.compile("OPINION OF ADVOCATE GENERAL"),
    ),
    numbering=Numbering(
        sign="¶",
        closings=(
            "on those grounds, the",
            "for these reasons, the court",
            "appeal from a judgment",
            "appeals from a judgment",
        ),
    ),
)
