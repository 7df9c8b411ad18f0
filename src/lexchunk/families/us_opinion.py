"""Opinions of US courts."""

import re

from lexchunk.families.family import Family
from lexchunk.families.papers import PAPERS
from lexchunk.families.separate import SEPARATE_HINT, SEPARATE_OPINION
from lexchunk.layout.conventions.courts import Courts
from lexchunk.layout.conventions.furniture import Furniture
from lexchunk.layout.conventions.numbering import Numbering
from lexchunk.model.stages import Habits

_RUNNING_HEAD = re.compile(
    r"""(?: Cite\ +as:?\ .{5,70}
      | \(Slip\ Opinion\).{0,80} | \(Bench\ Opinion\).{0,80}
      | Syllabus | Per\ Curiam | Opinion\ of\ the\ Court | Decree
      | (?:Opinion|Statement|Appendix\ (?:\w\ )?to\ (?:the\ )?opinion)\ of\x20
        (?:the\ Court|[A-Z][\w’'\ ,]+,\ (?:C\.\ ?)?JJ?\.(?:,\ [a-z\ ]+)?)
      | [A-Z][A-Za-z’'\ ,]{2,60},\ (?:C\.\ ?)?JJ?\.\ ?,\ (?:concurring|dissenting)[a-z\ ,]*
    )$""",
    re.VERBOSE,
)
"""The heads of slip opinions, where a part one page long has nothing to repeat."""

_SCRAMBLED_HEAD = re.compile(
    r"(?:(?:[Oo]pinion|Appendix|of|the|Court|to|dissenting|concurring|[CJ]\.|,|[A-Z]{1,12}+) *+)++$"
)
"""Two such heads printed over one another come out as shuffled words and pieces of a judge's name."""

_NAME = r"(?:[A-Z][\w’'.-]*,?\ +(?:(?:de|van|von|and)\ +)?){1,7}?"
_KIND_OF_JUDGE = r"""(?i: senior | chief | circuit | district | presiding | associate | acting | special | magistrate
                         | bankruptcy | united\ states | u\.\ ?s\. )"""
_OFFICE = rf"""(?: (?:{_KIND_OF_JUDGE}\ +){{0,4}} (?:Judge|Justice|JUDGE|JUSTICE)s? | (?:[CPAS]\.\ ?){{0,2}}JJ?\.
                 | (?<=,\ ) (?: (?:Vice\ )?Chancellor | V\.\ ?C\. ) )"""
_TITLED = r"(?:(?:MR\.|Mr\.|THE|The)\ +)?(?:(?:CHIEF|Chief|PRESIDING|Presiding)\ +)?(?:JUSTICE|Justice|JUDGE|Judge)"
_STANCE = r"(?P<stance>(?i:(?:specially\ +)?(?:concurring|dissenting)\b[^.:]{0,160}))"
_JOINED = r"(?:\ *\(?(?:with\ +whom|joined\ +by)\b.{0,220}?[,)])?"
_OPENING = re.compile(
    rf"""(?! Per\ (?![Cc]uriam) | By\  | Before | BEFORE | See\  | Present | PRESENT | Hon | The\ Hon
        | (?:{_KIND_OF_JUDGE}\ +)* (?:Judge|JUDGE)[.:] | .{{0,40}}[’'][sS]\ (?i:dissent|concur) )
      (?: (?!(?i:concurring|dissenting)) (?: {_TITLED}(?:\ +{_NAME})??(?:\ *[A-Z][\w’'-]+)? | {_NAME}{_OFFICE} )
          (?: \ *[,.]?{_JOINED}\ *[(\[]?{_STANCE} (?:[.:]|$)
            | ,?\ +(?P<court>delivered|announced|authored|filed)\ +the\ +(?i:opinion|judgment|decision)\ +(?:of
                |for)\ +the
              \ +[Cc]ourt(?!,\ in\ which|:\ [A-Z].*concur) [.:]?
            | ,?\ +(?P<vote>(?P<stance_3>(?:specially\ )?(?:dissents|concurs)(?:\ [a-z\ ]{{0,40}})?)) \.$
            | ,\ +(?P<court_2>(?:writing\ )?for\ the\ [Cc]ourt) [.:]
            | (?<=[JC]\.)(?<!JJ\.)(?:\ *[:—–-]|$) | (?<![sS])(?<!J\.)(?:\d|\[\d\])?\*?\ *[.:](?=\ |$|\d) )
        | (?P<court_3> PER\ +CURIAM | Per\ +[Cc]uriam | BY\ THE\ COURT(?=\.\ \w) ) \ *(?:[.:*\d\[]|$)
        | (?P<court_4> The\ opinion\ of\ the\ court\ was\ delivered\ by )
        | (?P<apart> Statement\ of\ {_TITLED}\ .{{3,160}}?\ respecting\ the\ denial )
        | (?P<stance_2> (?:CONCURRING\ +(?:AND|&)\ +)?(?:DISSENTING|CONCURRING)(?:\ +MEMORANDUM)?
                        (?:\ +(?:OPINION|STATEMENT|MEMORANDUM|O\ P\ I\ N\ I\ O\ N))
                      | (?:CONCURRENCE\ +(?:AND|&)\ +)?DISSENT | D\ I\ S\ S\ E\ N\ T | CONCURRENCE
                      | (?:Dissenting|Concurring)\ +Opinion | CONCURRING\ IN\ PART(?:,|\ AND)\ DISSENTING\ IN\ PART
          ) (?:$|\ (?:BY|by)\ ) )
    """,
    re.VERBOSE,
)
_OPENING_HINT = re.compile(
    r"J(?:udge|ustice|UDGE|USTICE|\.)|C(?:URIAM|uriam|OURT\.)|D I S S"
    rf"|Per c|The opinion of the c|Chancellor|V\. ?C\.|{SEPARATE_HINT}"
)

_CORRECTS = re.compile(
    r"The\s+(?:opinion|order|judgment)\s+of\s+th(?:is|e)\s+[Cc]ourt,?\s+(?:issued|filed)\s+(?:on\s+)?"
)

US_OPINION = Family(
    name="us_opinion",
    doc_type="opinion",
    numbering=Numbering(
        sign="¶",
        closings=("it is so ordered", "so ordered"),
        relief=re.compile("IT IS(?:,? (?:HEREBY|THEREFORE),?){0,2} ORDERED"),
    ),
    furniture=Furniture(_RUNNING_HEAD, ("Cite", "(Sli", "(Ben"), _SCRAMBLED_HEAD, exhibit_legends=False),
    habits=Habits(quotes_definitions=True),
    courts=Courts(
        papers=PAPERS,
        day_first=False,
        dates_decision=_CORRECTS,
        decides=True,
        openings=(_OPENING, SEPARATE_OPINION),
        opening_hint=_OPENING_HINT,
        parts_in_heads=(
            (re.compile("^Syllabus$"), "syllabus"),
            (re.compile("^(?:Opinion of the Court|Per Curiam)$"), "majority"),
            (re.compile(r"J\.\)? ?, \(?(?:concurring.*)?dissent"), "dissent"),
            (re.compile(r"J\.\)? ?, \(?concurring"), "concurrence"),
        ),
    ),
)
