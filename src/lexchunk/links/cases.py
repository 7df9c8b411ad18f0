"""US citations, read by eyecite's tokenizer, and the short forms that lead back to them.

eyecite's own resolver takes an `Id.` after a record cite for the last case, and searches the rest of the document once
for each citation, so short forms are resolved here.
"""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from eyecite.models import CitationToken
from eyecite.tokenizers import default_tokenizer

from lexchunk.authorities import Authority
from lexchunk.model.rows import Link
from lexchunk.model.stages import Repaired

# eyecite tries hundreds of patterns, so it is given only runs of words such as a citation is made of.
_WORD = r"(?: [A-Z\d§(&_][^\s;]{0,30}+ | (?:at|of|on|and|ch\.|c\.|tit\.|art\.|[a-z]\.\S{0,9})(?=\ ) )"
_RUN = re.compile(rf"(?<![\w.]) {_WORD} (?:\ {{1,3}} {_WORD}){{0,40}}", re.VERBOSE)
_MAY_CITE = re.compile(r"\d[ -]+\(?[A-Z].*\d|[A-Z].*(?:§|\.,? \d)")
_NUMBER = re.compile(r"\b\d+\b")
_DIGITS = re.compile(r"\d+")
_SHORT_FORM = re.compile(
    r"""(?: (?P<id> \b[Ii](?:bi)?d\. )
          | (?P<name> \b[A-Z][\w'’-]++ ) \.? (?: ,?\ +supra\b (?!,?\ (?:note|n\.)) | (?=,?\ at\ \d) )
          | \b(?:supra|[Aa]nte|[Pp]ost)(?=[,.]) )
        (?: ,? \ * (?: at\ +(?:pp?\.\ ?)? (?P<page>\d{1,6})\b
                     | (?:at\ )?§\ ?(?P<section>\d[\w.]*(?<!\.)) | (?P<other>at\ \S|[¶§]) ) )?""",
    re.VERBOSE,
)
_PINS = r"(?: (?:,|\ and|\ &)? \ * (?:at\ )? (?:nn?\.|¶+|\*+)? \ * [\d–-]++ | \(\w{1,3}\) )*+"
_PARALLEL = re.compile(rf"{_PINS} ,? \ * [(\[]?", re.VERBOSE)
_OWN_TAIL = re.compile(rf"{_PINS} (?: ,?\ * \( (?:[^()\n]|\([^()\n]*+\))*+ \) )*+", re.VERBOSE)
_CITES_RECORD = re.compile(
    r"""\b (?: [A-Z]{1,4}\.? | App(?:x|endix)?\.? | Tr\. | Exh?s?\. | Exhibit | Docs?\. | Dkt\. | Br\. | Pet\. | Op\. )
        ,? \ ? (?:No\.\ ?|pp?\.\ ?)? -? \d
      | \b (?: Compl | Decl | Aff | Dep | Mem | Mot | Tr | Br | Exh? ) \. | \bBrief\ for | ¶ | \ v\.\ .{1,80}\d{4}\)
      | \b(?:at|pp?\.)\ \*?\d++(?![:,]\d|\ [a-z])""",
    re.VERBOSE,
)
_CITES_LAW = re.compile(r"§|\bRule \d|\bR\. ?(?:Civ|Crim|App|Evid)\.|\d \(.{0,30}\d{4}\)")
_CASE_NAME = re.compile(
    r"(?:(?:[A-Z][\w'’.&-]*,?|of|the|&|ex rel\.|de) +){0,6}(?:v\.?|[Ii]n re|Ex parte|Matter of) [^;()]{1,90}$"
)
_NAME_WORD = re.compile(r"[A-Z][\w'’-]+")
_LONGEST_OPINION = 200
"""In pages."""
_TELLING_PAGE = 100
"""A pinpoint this high that falls within a case is no accident."""
_MOST_CASES = 20
"""A word that is in more cases' names, as `State` may be, names none."""
_REACH = 160


@dataclass(slots=True)
class _Cited:
    start: int
    end: int
    target: str | None = None
    volume: str | None = None
    """With its reporter: `550 U.S.`"""
    page: int | None = None
    is_short: bool = False
    short_form: re.Match[str] | None = None
    parallels: list[_Cited] = field(default_factory=list)
    """The full citations of the same case in each reporter, as printed one after another."""

    def holds(self, page: int | None) -> bool:
        return page is None or (self.page is not None and 0 <= page - self.page <= _LONGEST_OPINION)


def with_cases(repaired: Repaired, authorities: Sequence[Authority]) -> list[Link]:
    """The authorities, with all that eyecite finds besides, and the short forms of both."""
    text = repaired.text
    found = [_Cited(start, end, target) for start, end, target, _ in authorities]
    edges = [edge for authority in authorities for edge in authority[:2]]
    for cited in _tokens(text):
        if (place := bisect_right(edges, cited.start)) % 2 == 0 and place == bisect_right(edges, cited.end - 1):
            found.append(cited)
    found += [_Cited(*match.span(), is_short=True, short_form=match) for match in _SHORT_FORM.finditer(text)]
    found.sort(key=lambda cited: cited.start)
    ordered: list[_Cited] = []
    for cited in found:
        if not ordered or ordered[-1].end <= cited.start:
            ordered.append(cited)
    _Resolver(repaired, ordered).resolve()
    return [Link("citation", cited.start, cited.end, cited.target) for cited in ordered if cited.target]


@lru_cache(maxsize=4096)
def _extractors(words: str) -> list[Any]:
    """In an order that is the same in every process."""
    found = (one for one in default_tokenizer.get_extractors(words) if one.constructor == CitationToken.from_match)
    return sorted(found, key=lambda extractor: extractor.regex)


def _tokens(text: str) -> Iterator[_Cited]:
    for run in _RUN.finditer(text.replace("–", "-")):
        if _MAY_CITE.search(words := run[0]):
            matches = [(one, match) for one in _extractors(_NUMBER.sub("0", words)) for match in one.get_matches(words)]
            tokens = [one.get_token(match) for one, match in matches]
            for token in sorted(tokens, key=lambda token: (token.start, -token.end, not token.exact_editions)):
                yield _read(token, run.start())


def _read(token: Any, offset: int) -> _Cited:
    cited, groups = _Cited(offset + token.start, offset + token.end, is_short=token.short), token.groups
    editions = token.exact_editions or token.variation_editions
    names = {edition.short_name for edition in editions}
    reporter = names.pop() if len(names) == 1 else groups.get("reporter")  # `Wash.` may be either of two
    if editions[0].reporter.source == "laws" or not groups.get("volume"):
        printed = "" if "subject" in groups else groups.get("reporter")  # `N.Y. Transp. Law` has its subject inside.
        spelt = str(token).replace(printed, reporter or printed, 1) if printed else str(token)
        spelt = re.sub(r",? *§+ *", " § ", spelt.rstrip(",."))
        cited.target = None if token.short else " ".join(spelt.split())
    else:
        cited.volume = f"{groups['volume']} {reporter}"
    if page := _DIGITS.match(groups.get("page") or ""):
        cited.page = int(page[0][:9])
        cited.target = f"{cited.volume} {groups['page']}" if cited.volume and not token.short else cited.target
    return cited


class _Resolver:
    def __init__(self, repaired: Repaired, found: Sequence[_Cited]) -> None:
        self._repaired, self._text, self._found = repaired, repaired.text, found
        self._by_volume: dict[str | None, dict[int | None, _Cited]] = defaultdict(dict)
        self._by_name: dict[str, dict[str | None, _Cited]] = defaultdict(dict)
        previous = _Cited(0, 0)
        for cited in found:
            if cited.target:
                is_parallel = (
                    previous.volume and cited.volume and _PARALLEL.fullmatch(self._text, previous.end, cited.start)
                )
                cited.parallels = previous.parallels if is_parallel and len(previous.parallels) < _MOST_CASES else []
                cited.parallels.append(cited)
                self._by_volume[cited.volume].setdefault(cited.page, cited)
                name = _CASE_NAME.search(self._text, max(previous.end, cited.start - _REACH), cited.start)
                for word in _NAME_WORD.findall(name[0]) if name and cited.volume else ():
                    self._by_name[word].setdefault(cited.target, cited)
            previous = cited

    def resolve(self) -> None:
        """The body and the notes each have their own last citation. One inside another's parenthesis doesn't count."""
        last: dict[str, tuple[_Cited, int]] = {}
        for cited in self._found:
            role = self._repaired.paragraphs[self._repaired.paragraph_at(cited.start)].place.role
            previous, tail = last.get(role, (None, 0))
            if cited.is_short and (full := self._antecedent(cited, previous if tail <= cited.start else None, tail)):
                cited.target, cited.parallels = full.target, full.parallels
            is_outer = tail <= cited.start or (previous and _PARALLEL.fullmatch(self._text, previous.end, cited.start))
            if is_outer and (own := _OWN_TAIL.match(self._text, cited.end, cited.end + 10 * _REACH)):
                last[role] = cited, own.end()

    def _antecedent(self, cited: _Cited, previous: _Cited | None, tail: int) -> _Cited | None:
        if not (form := cited.short_form):  # `550 U.S., at 555`
            by_page = self._by_volume[cited.volume] if cited.volume else {}
            if cited.page is None:
                return next(iter(by_page.values())) if len(by_page) == 1 else None
            return next(filter(None, map(by_page.get, range(cited.page, cited.page - _LONGEST_OPINION, -1))), None)
        page = int(form["page"]) if form["page"] else None
        if form["name"]:
            named = self._by_name[form["name"]].values()
            if len(named) > _MOST_CASES:
                return None
            cases = [full for case in named for full in [one for one in case.parallels if one.holds(page)][:1]]
            return cases[0] if len(cases) == 1 else None
        if not form["id"] or not previous or not previous.target:
            return None
        if form["section"]:  # another section of the same title
            title = previous.target.partition(" § ")[0]
            if not title.endswith("C.F.R." if "." in form["section"] else "U.S.C."):
                return None
            previous = _Cited(0, 0, f"{title} § {form['section']}")
            previous.parallels.append(previous)
        full = next((one for one in previous.parallels if one.holds(page)), None)
        if not full or form["other"]:
            return None
        is_telling = page is not None and (full.page or 0) >= _TELLING_PAGE
        others = (_CITES_RECORD,) if is_telling else (_CITES_RECORD, _CITES_LAW)
        return None if any(pattern.search(self._text, tail, cited.start) for pattern in others) else full
