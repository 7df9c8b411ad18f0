"""How each family's documents state their title and parties."""

import re

from lexchunk.layout.captions.names import NAME
from lexchunk.layout.conventions.naming import Naming


def _forms(*patterns: str) -> tuple[re.Pattern[str], ...]:
    return tuple(re.compile(pattern, re.VERBOSE | re.MULTILINE) for pattern in patterns)


_CONTRACT_KINDS = r"""(?i: agreement | contract | lease | sublease | licen[cs]e | amendment | addendum | deed
    | indenture
    | guarant(?:y|ee) | undertaking | mortgage | warrant | waiver | release | policy | by-?laws | charter | nda | eula
    | (?:promissory|convertible|secured|senior)\s+note | memorandum\s+of\s+(?:understanding|association) | treaty
    | terms\s+(?:of\s+(?:service|use|sale|business)|(?:and|&)\s+conditions) | (?:standard|general|service)\s+terms
    | (?:privacy|cookie)\s+(?:notice|statement) | statement\s+of\s+work | (?:purchase|work|change)\s+order
        | order\s+form
    | letter\s+of\s+(?:intent|credit|engagement) | term\s+sheet | power\s+of\s+attorney | bill\s+of\s+sale | convention
    | (?:articles|certificate)\s+of\s+(?:incorporation|association|organization) | will\s+and\s+testament
    | (?:incentive|option|stock|compensation|savings|retirement|severance|bonus)\s+plan | plan\s+of\s+\w+
    | declaration\s+of\s+trust | (?:offer|side|engagement|commitment)\s+letter )"""
_TITLE_WORD = r"(?: (?!This\s|THIS\s) [A-Z\d][\w&/’'.-]*+ (?<![A-Za-z]{5}\.) ,? | and | of | to | for | the | & | - )"
_SPEAKER = r"((?:[A-Z]|\d+[a-z]*[A-Z]|[a-z][A-Z])[\w&-]+(?:\ [A-Z][\w&-]+){0,2}?(?:,?\ (?:Inc|LLC|Ltd|Limited|GmbH))?)"

_KINDS = re.compile(
    rf"""\b(?: {_CONTRACT_KINDS} | (?i: terms | conditions | plan | covenants | (?<!^an\ )act | (?<!^a\ )bill
        | ordinance | code | law(?!\ (?:school|firm|offices?|review)) | constitution | statute
        | regulations? | rules | directi(?:ve|ons) | resolution | guide(?:lines)?
        | guidance | \w*(?:vertrag|gesetz|ordnung) | satzung | statut\w+ | contratt?o? | loi | ley | lei | legge
        | r[eè]g\w?lament\w? | d[eé]creto? | estatutos? | convenio | \w*overeenkomst | voorwaarden | wet ) )\b""",
    re.VERBOSE,
)
_MADE = re.compile(
    r"""(?i) (?=[medi)”"]) (?: \b(?<!was\ )(?:made|entered\s+into|executed) (?:\s+(?:and\s+)?effective)?
             | (?:^|\bis\s+|(?:ment|[)”"]),?\s+)dated:?
             | \b(?:is\s+effective|^effective(?:\ date)?:?) | \beffective(?=\s+as\s+of) )
        \s+ (?:(?:as\s+of|on|this|the)\s+){0,3} (?=\w)""",
    re.VERBOSE | re.MULTILINE,
)
_ENACTED = re.compile(
    r"""(?im) (?: ^(?:of|vom|du|del|van) | \bassent(?:ed\s+to|\s+date)?(?:\s+on)?:? | \.\s+\[
        | ^\[?(?:approved|adopted|made|issued|enacted|passed|published|gazetted)(?:\s+on)?:?
        | \bdated(?:\s+the)?(?=\s+\d)
        | ^(?:public\ law|loi|lei|ley|legge|resolu\w+|d[eé]cret\w?|executive\ order) (?:\ n\S*)? (?:\ [\d–./-]+)?,?
          (?:—|\ (?:of|du|del?)) ) \s* (?=\w)""",
    re.VERBOSE,
)

CONTRACT_NAMING = Naming(
    kinds=_KINDS,
    dated=_MADE,
    fallbacks=_forms(
        # `This Supply Agreement (the “Agreement”) is made`
        rf"""T(?<!\w.)(?:his|HIS|hese|HESE)\s+(?:is\s+an?\s+)?
             (?P<title> (?:{_TITLE_WORD}\s+){{1,14}} {_CONTRACT_KINDS} (?:\s+(?i:and\s+)?{_CONTRACT_KINDS})? )
             (?=\s*[(,]|\s+[a-z]|\s+(?:IS|MADE|DATED)\b)""",
        r"""[Tt](?<!\w.)his\s(?:letter\s)?agreement\s\((?:the|this)\s["“](?P<title>(?:[A-Z][\w-]+\s){1,5}Agreement)""",
        # A title in capitals that lost its line's end.
        rf"\A\n(?P<title>(?:[A-Z&,-]+\ ){{1,10}}?(?=[A-Z]{{3}}){_CONTRACT_KINDS})\b",
        # The subject of a letter agreement.
        rf"\n(?:Re|RE|Subject):\s+(?P<title>[^\n]{{0,120}}\b{_CONTRACT_KINDS}\b[^\n]{{0,120}})$",
        r"[Tt](?<!\w.)h(?:is|ese)\s(?P<title>(?i:privacy\s(?:policy|notice|statement)|terms\sof\s(?:service|use)))",
    ),
    party_lists=re.compile(
        r"""(?=[BbAaMmEeGgPp]) (?i: \b (?: by\ and\ (?:between|among(?:st)?) | (?<!by\ and\ )(?:between|among(?:st)?)
                      | (?:made|entered\ into|executed|given)\ by(?!\ and) | parties\ (?:to\ this\ \w+\ |hereto\ )?are
                      | parties(?=:|¦\ \(?1) ) \b )""",
        re.VERBOSE,
    ),
    publisher=re.compile(
        rf"""\bAt\ {_SPEAKER},?\ we\b | \b[Ww]elcome\ to\ {_SPEAKER}[.!,]
           | \b{_SPEAKER}\.?\ (?: \([^()]{{0,60}}\b(?:we|We|us)\b
               | (?:is\ committed\ to|respects|values|takes\ your)\b )
           | \b(?:collected|disclosed|operated|provided|offered)\ by\ {_SPEAKER}(?=[.,]|\ [a-z(])
           | \b{_SPEAKER}(?:['’]s)?\ (?i:privacy\ (?:policy|statement|notice)|terms\ of\ (?:service|use)|services
               |account)\b""",
        re.VERBOSE,
    ),
)

_CITED_AS = r"""Th(?<!\w..)(?:is|ese)\s+(?:Act|Regulations?|Rules|Order|Ordinance|Measure|Scheme|By-?laws?|instrument
    |[Jj]oint\s+[Rr]esolution)
    \s+(?: (?:may|shall)\s+be\s+(?:known\s+and\s+may\s+be\s+)?(?:cited|called|known)(?:\s+as)? | is(?=\s+the\s+[A-Z]) )
    \s+(?:the\s+)?[`‘“"']{0,2}
    (?P<title> [A-Z\d][^“”"`]{3,240}? ) (?: ''|’’|[”"] | (?<![A-Z])\.(?:\s*$|\s+[A-Z(])
        | ,?\s+and\s+(?:shall\s+)?comes?\s )"""
# An extract of a code is named by the division at its very top: `PART 16—AGENCY REPRESENTATIVES`.
_DIVISION = r"""\A\n(?P<title> (?i:title|chapter|subchapter|part|subpart)\ [\dA-Z][\w.-]{0,8}\ ?(?:[—–]|--)\ ?
    [A-Z][^\n]+ (?:\n[A-Z][A-Z ,;’'-]+$)? )"""
# Lines up to the next blank one, or to a period that ends a line.
_SENTENCE = r"(?:[^\n]|(?<!\.)\n(?!\n)){10,390}?(?:\.$|(?=\n\n))"

STATUTE_NAMING = Naming(
    stated=_forms(_DIVISION, _CITED_AS),
    kinds=_KINDS,
    dated=_ENACTED,
    fallbacks=_forms(
        rf"\n(?P<title>(?i:an\ act|a\ bill|joint\ resolution|an\ ordinance)\s+(?i:to|for|of|[a-z]+ing)\b{_SENTENCE})"
    ),
)

_EU_ACT = r"""\n(?P<title> (?i:(?:(?:commission|council|implementing|delegated|framework)\ ){0,3}
       (?:regulation|directive|decision|recommendation))
    \ (?:\([A-Za-z, ]{2,14}\)\ )?(?:No\.?\ )?\d{1,4}/\d{1,4}(?:/[A-Z]{2,7})?
    (?i:\s+of\s+the\s+european\s+parliament\s+and\s+of\s+the\s+council)? (?:\ OF\ [A-Z ]{5,50})?
    \s+of\s+\d\d?\s\w+\s\d{4}
    (?: \s+[a-z] (?:[^\n]|\n(?!\n|\(Text|THE\ )){5,280} (?=\n\n|\n\(Text|\nTHE\ ) )? )"""

REGULATION_NAMING = Naming(
    stated=_forms(
        _EU_ACT,
        _DIVISION,
        # The Federal Register prints a rule's subject between its numbers and its agency.
        r"\nRIN\ [^\n]+\n+(?P<title>[A-Z][^\n]+(?:\n+(?!AGENCY)[^\n]+){0,5})\n+AGENCY:",
        r"\n(?!RIN\ |\[|\d+\ CFR)(?P<title>[A-Z][^\n]+(?:\n(?!RIN\ |\[|AGENCY)[^\n]+){0,5})\n+AGENCY:",
        r"\n(?!The\ President)(?P<title>[A-Z][^\n]+(?:\n[^\n]+){0,2})\n+By\ the\ authority\ vested\ in\ me",
        r"""\n(?P<title>(?:Executive\ Order|Proclamation)\ \d+\ of\ \w+\ \d\d?,\ \d{4})$""",
        _CITED_AS,
    ),
    kinds=_KINDS,
    dated=_ENACTED,
)

CORRESPONDENCE_NAMING = Naming(
    stated=_forms(
        r"\n(?:Subject|SUBJECT|Re|RE):\s+(?P<title>[^\n]{3,200}(?:\n(?![A-Z]\w+:|Dear\ )[^\n]{3,60}(?=\n\n))?)$"
    ),
    kinds=_KINDS,
    dated=re.compile(r"(?m)^(?:Date|DATE|Sent):\s+(?:[A-Z][a-z]+, )?"),
    party_label=re.compile(rf'(?:^|¦\ |>\ )(?:From|FROM|To|TO):¦?\ "?(?P<party>{NAME})', re.VERBOSE),
)

ANY_NAMING = CONTRACT_NAMING._replace(
    dated=_ENACTED,
    stated=REGULATION_NAMING.stated,
    fallbacks=CONTRACT_NAMING.fallbacks + STATUTE_NAMING.fallbacks + CORRESPONDENCE_NAMING.stated,
    needs_title=True,
)
"""For a document of no known kind."""
