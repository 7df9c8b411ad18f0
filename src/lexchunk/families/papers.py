"""What the papers of a case are called, in any court."""

import re

PAPERS = re.compile(
    r"""\b(?: opinion | order | judgment | decision | memorandum | findings | recommendations? | report\ of | ruling
            | complaint | petition | motion | brief | factum | answer | reply | response | opposition | objections?
            | declaration | affidavit | notice\ of | stipulation | indictment | summons | subpoena | counterclaim
            | application\ (?:for|to) | requests?\ for | interrogatories | statement\ of | particulars\ of | defence
            | skeleton\ argument | submissions | deposition | transcript | agreement | instructions | decree )\b""",
    re.VERBOSE | re.IGNORECASE,
)

DECISION_TITLE = re.compile(
    r"""(?: (?: FINAL | AMENDED | SUMMARY | MEMORANDUM | AND | APPROVED | PER\ CURIAM | REASONS\ FOR
        | REPORT\ AND ) \ + ){0,3}
        (?: OPINION | ORDER(?!\ FORM) | JUDGMENT(?!\ RENDERED) | DECISION | FINDINGS\ (?:OF|AND) | RULING
            | RECOMMENDATION ) \b
      | O\ P\ I\ N | J\ U\ D\ G | O\ R\ D\ E""",
    re.VERBOSE,
)
FILING_TITLE = re.compile(
    r"""(?:[A-Z][\w’'-]+\ ){0,3} Brief (?:$|\ (?:for|of|in)\ )
      | (?! ON\  | APPEAL\  | PETITIONS?\ FOR\ REVIEW | .*:$ ) (?:\S+\ +){0,5}?
        (?: COMPLAINT | (?<!ON\ )BRIEF(?!S|:) | FACTUM | MOTION | ANSWER | OPPOSITION | INDICTMENT | INTERROGATORIES
            | STIPULATION
          | STATUS\ REPORT | (?:RESPONSES?|OBJECTIONS?|REPLY)\ (?:TO|IN|OF) | REQUESTS?\ FOR\ (?:ADMISSION|PRODUCTION)
          | ORIGINAL\ PETITION | PETITION\ FOR\ (?:A\ )?WRIT | MEMORANDUM\ (?:OF\ (?:LAW|POINTS)|IN)
              | (?:DECLARATION|AFFIDAVIT)\ OF\ (?!TRUST)
          | NOTICE\ OF\ (?:APPEAL|REMOVAL) | (?:STATEMENT|PARTICULARS)\ OF\ CLAIM | SKELETON
              | WITNESS\ STATEMENT ) \b""",
    re.VERBOSE,
)
