"""One spelling for a docket number."""

import re

_LABEL = re.compile(r"^(?:[a-z. ]*\b(?:nos?|number)\b[.: ]*|(?:joined )?cases?[: ]+|# ?)")
_DASHES = re.compile(r" ?[-‐‑‒–—−]+ ?")
_FEDERAL = re.compile(r"(?:(\d\d?)[:-])?(?:19|20)?(\d\d)[- ]?(cv|civ|cr|mc|md|mj|bk|ap)\.?[- ]?0*(\d+)")
_JUDGES = re.compile(r"(?: ?\([a-z]{2,4}\))+$")


def docket_key(number: str | None) -> str | None:
    """`3:17-cv-72` for `3:17-CV-00072-NKM-JCH`. Of several numbers, the first."""
    if not number:
        return None
    key = _DASHES.sub("-", _LABEL.sub("", " ".join(number.lower().split())))
    if federal := _FEDERAL.match(key):
        office, year, kind, serial = federal.groups()
        return f"{f'{int(office)}:' if office else ''}{year}-{kind.replace('civ', 'cv')}-{serial}"
    first = re.split(r"; |, (?=\S*\d)| and | & ", key)[0]
    return re.sub(r"(?<=-)0+(?=\d+$)", "", re.sub("[ .]+", "-", _JUDGES.sub("", first)).strip("-")) or None
