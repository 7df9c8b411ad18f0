"""What the papers of a case are called, in any court."""

import re

PAPERS = re.compile(
    r"""\b(?: opinion | order | judgment | decision | memorandum | findings | recommendations? | report | ruling
            | complaint | petition | motion | brief | factum | answer | reply | response | opposition | objections?
            | declaration | affidavit | notice\ of | stipulation | indictment | summons | subpoena | counterclaim
            | application\ (?:for|to) | requests?\ for | interrogatories | statement | particulars\ of | defence
            | skeleton\ argument | submissions | deposition | transcript | agreement | instructions | decree )\b""",
    re.VERBOSE | re.IGNORECASE,
)
