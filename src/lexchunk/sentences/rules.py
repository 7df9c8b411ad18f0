"""Decides whether a sentence ends at a stop, and how sure that is."""

import re
from typing import Final

from lexchunk.sentences.stops import (
    Stop,
    after_spaced_marker,
    ends_label,
    label_follows,
    previous_word,
    starter_follows,
    word_before,
)
from lexchunk.sentences.vocabulary import (
    ABBREVIATIONS,
    EXCLAIMED_NAMES,
    INFORMAL_STARTERS,
    LEADING,
    NAME_ENDINGS,
    NUMBERED,
    REFERRERS,
    STARTERS,
    WEAK_STARTERS,
    spellings,
)

# Verdicts. A sentence ends at LIKELY and YES; the middle two are the doubts that an LLM may be asked about.
NO: Final = 0
UNLIKELY: Final = 1
LIKELY: Final = 2
YES: Final = 3

_BACK_REFERENCES = frozenset({"Id", "id", "Ibid", "ibid"})
_OFTEN_LAST = NAME_ENDINGS | _BACK_REFERENCES
_SIGNS = REFERRERS | {"§", "§§", ""}
_TIMES = frozenset({"a.m", "p.m", "A.M", "P.M"})
_NEVER_FIRST = frozenset(",;:.!?)]}%&/=")
_LAST_PART = re.compile(r"[^\W\d_]+(?:['’][a-z]{1,2})?\Z")
_ENDS_NUMBER = re.compile(r"\d[A-Z]?[-–][A-Z]\Z")
_SHAPED_LIKE_ABBREVIATION = re.compile(r"[B-DF-HJ-NP-TV-Z][b-df-hj-np-tv-xz]{1,4} | [A-Z][a-z]+['’][a-rt-z]s?", re.X)
_NUMBER_AHEAD = re.compile(r"[\d§¶#] | [IVXL]{2,6}\b | [IVX][,.;)] | [A-Z]{1,4}[-:\d] | [A-Z]{2,4}\ \d | _", re.X)
_VERB_AHEAD = re.compile(
    r"""(?:['’]s\ [a-z]+)? (?:\ [A-Z]\w+)?
    \ (?:[a-z]{2,}ed|is|was|has|had|did|does|also|then|argues|contends|claims|asserts|alleges|sold|made|said)\b""",
    re.VERBOSE,
)
_CODE_AHEAD = re.compile(r"(?:[A-Z][a-z]{1,6}\. |& ){0,3}(?:Code|Laws?)(?: Ann\.)?,? §")
_YEAR = re.compile(r"(?:1[789]|20)\d\d")


class Rules:
    def __init__(self, abbreviations: tuple[str, ...], built_in: frozenset[str] = ABBREVIATIONS | NUMBERED) -> None:
        self._leading = LEADING | spellings(word.strip().rstrip(".") for word in abbreviations) - {""}
        self._known = self._leading | built_in
        self.tails = frozenset(word[-4:].rjust(4) for word in self._known)
        """The last four characters of every abbreviation."""

    def judge(self, stop: Stop, sentence_start: int) -> int:
        text, at = stop.string, stop.start()
        _, run, closers, marker, _, following = stop.groups()
        if following in _NEVER_FIRST:
            return NO
        if run or text[at] != ".":
            return _after_other_marks(stop)
        word = word_before(text, at)
        if word in self._known:
            return self._after_abbreviation(stop, word, sentence_start)
        if marker and word[-1:].isdigit() and marker[0].isdigit() and not closers:
            # `in 1999.12 The` has a note marker, and `Section 4.2 The` has none.
            return (
                LIKELY if _YEAR.fullmatch(word) and following[0].isupper() and previous_word(stop) not in _SIGNS else NO
            )
        if not marker and ends_label(stop, sentence_start):
            return NO
        if abbreviation := self._abbreviation_in(word):
            return self._after_abbreviation(stop, abbreviation, sentence_start)
        if _inside_citation(stop, word):
            return UNLIKELY
        return _after_word(stop, word, sentence_start)

    def is_abbreviation(self, word: str) -> bool:
        """With no text after it to go by, the period of `word.` is more likely an abbreviation's."""
        if word in NUMBERED and word not in self._leading:
            return not word.islower()
        return word in self._known or bool(self._abbreviation_in(word))

    def _abbreviation_in(self, word: str) -> str:
        """The abbreviation or initial that ends `word`, such as `Supp` in `F.Supp`, or an empty string."""
        if word.isalpha():
            last = word
        elif word[-1:].isalpha() and (part := _LAST_PART.search(word)):
            last = part[0]
            if word[part.start() - 1].isdigit() or _ENDS_NUMBER.search(word):  # 1681a, 2d, 45B-C
                return ""
        else:
            return ""
        if len(last) == 1:
            return word if last.isupper() or last.islower() else ""
        return last if last in self._known or _SHAPED_LIKE_ABBREVIATION.fullmatch(last) else ""

    def _after_abbreviation(self, stop: Stop, word: str, sentence_start: int) -> int:
        _, _, closers, marker, _, following = stop.groups()
        if word in self._leading and closers in ("", "]"):
            return NO
        if marker and marker[0].isdigit() and not closers and word not in _OFTEN_LAST:  # n.4, No.12
            return NO
        if word in NUMBERED:
            if not closers and _NUMBER_AHEAD.match(stop.string, stop.end()):
                return NO
            if word not in ABBREVIATIONS and not following.islower():
                is_code = following.isupper() and not starter_follows(stop)
                is_citation = not word.islower() and (is_code or _abbreviation_follows(stop))  # No. CV 12, Ser. No. 9
                return NO if is_citation else _after_word(stop, word, sentence_start)
        if following[0].isupper():
            return _between_abbreviation_and_capital(stop, word, sentence_start)
        if closers and closers[0] in '"”' and not following[0].islower():  # “of Acme, Inc.” 12 F.3d 4
            return LIKELY
        if word in _BACK_REFERENCES and after_spaced_marker(stop):
            return LIKELY
        return UNLIKELY if word in _OFTEN_LAST and stop["openers"] and label_follows(stop) else NO


def _between_abbreviation_and_capital(stop: Stop, word: str, sentence_start: int) -> int:
    _, _, closers, marker, openers, following = stop.groups()
    if "(" in openers:  # `Co. (See below.)` against `Co. (The Bank)` and `Id. (“We decline”)`
        return (
            LIKELY
            if starter_follows(stop) and following not in ("The", "In") and openers == "(" and not closers
            else NO
        )
    if starter_follows(stop):
        return YES if len(word) > 1 or previous_word(stop) in REFERRERS else LIKELY
    if marker or (closers and closers not in "'’"):  # a lone apostrophe is a possessive: Defs.' Mot.
        return LIKELY
    if stop.string.startswith(".", stop.end("next")) and following not in LEADING:  # Fed. R. Civ. P.
        return UNLIKELY if word in _BACK_REFERENCES else NO
    return YES if word in _BACK_REFERENCES else _between_abbreviation_and_name(stop, word, sentence_start)


def _between_abbreviation_and_name(stop: Stop, word: str, sentence_start: int) -> int:
    """The hardest case: the capital may be a new sentence's subject, or more of the same name."""
    following = stop["next"]
    if len(word) == 1 and previous_word(stop) in REFERRERS:  # Exhibit A. Birch
        return LIKELY
    if word.isupper() and following.isupper() and len(following) > 1:  # ACME CORP. AGREEMENT
        return NO
    if word in _TIMES:  # `At 5 a.m. Mr. Smith left` against `He left at 6 p.m. Mr. Smith stayed`
        return LIKELY if _subject_follows(stop) and stop.start() - sentence_start > 20 else UNLIKELY
    if word in NAME_ENDINGS:
        starts_anew = following in WEAK_STARTERS or _subject_follows(stop) or stop["openers"] or word == "etc"
        return LIKELY if starts_anew else UNLIKELY
    if word.isupper() and word.isalpha() and len(word) > 1 and not following.isupper():  # the SEC. Smith
        return LIKELY
    if following in WEAK_STARTERS:
        starts_anew = stop.string.startswith(",", stop.end("next")) or _subject_follows(stop)
        return LIKELY if starts_anew and word != "U.S" else UNLIKELY
    return LIKELY if stop["openers"] in ('"', "“") else NO


def _subject_follows(stop: Stop) -> bool:
    return stop["next"] in LEADING or _VERB_AHEAD.match(stop.string, stop.end("next")) is not None


def _after_word(stop: Stop, word: str, sentence_start: int) -> int:
    """A period after an ordinary word or a number."""
    _, _, closers, marker, openers, following = stop.groups()
    if stop.string[stop.end() - 1] != " ":  # a lost space: `the end.The next`
        return LIKELY if closers or (following in STARTERS and word.isalpha()) else NO
    if following[0].islower():
        if label_follows(stop):
            return YES
        if closers or openers or marker:
            return NO
        if not following.islower():  # eBay
            return YES
        # Informal writing drops its capitals. In formal writing this is a stray period or an unknown abbreviation.
        is_informal = following in INFORMAL_STARTERS or stop.string[sentence_start].islower()
        return LIKELY if is_informal and len(word) > 1 else UNLIKELY
    return YES


def _after_other_marks(stop: Stop) -> int:
    """An ellipsis, a question or exclamation mark, or another script's stop."""
    text, following = stop.string, stop["next"]
    marks = text[stop.start() : stop.end("run")]
    if marks[0] not in ".…!?":
        return YES
    if marks.strip(".… "):
        if marks == "!" and word_before(text, stop.start()) in EXCLAIMED_NAMES:
            return LIKELY if starter_follows(stop) else NO
        if following[0].islower():
            is_informal = marks != "!" or following in INFORMAL_STARTERS or text[stop.start() - 1].islower()
            return LIKELY if is_informal and not stop["closers"] and not stop["openers"] else UNLIKELY
        return YES if not stop["closers"] or starter_follows(stop) else LIKELY
    dots = marks.count(".") + 3 * marks.count("…")
    if following[0].islower():
        return NO
    if stop["closers"]:
        return NO if text[stop.start() - 1] in "[(" else YES if dots > 3 else LIKELY
    if dots == 3:
        return LIKELY if starter_follows(stop) and following != "I" and text[stop.start() - 1] != " " else UNLIKELY
    if dots > 5 and not following[0].isupper():  # a leader in a table of contents
        return NO
    return YES if dots == 4 and starter_follows(stop) else LIKELY


def _inside_citation(stop: Stop, word: str) -> bool:
    """A short capitalised word amid a citation is an abbreviation that we lack: `12 Zool. Rev. 3`, `Zool. Corp.`"""
    if len(word) > 7 or not word.istitle() or not word.isalpha() or stop["closers"] or stop["openers"]:
        return False
    if _CODE_AHEAD.match(stop.string, stop.end()):  # `(Pen. Code, § 187)`, but not `the Act. Code § 8`
        return previous_word(stop).endswith((".", ";", "&")) or stop.string.startswith(
            "(", stop.start() - len(word) - 1
        )
    following, is_abbreviation = stop["next"], _abbreviation_follows(stop)
    if is_abbreviation and following in NAME_ENDINGS:
        return True
    if not is_abbreviation and following[0] not in "0123456789§¶":
        return False
    previous = previous_word(stop)
    return previous.isdigit() or (previous.endswith(".") and previous[:-1] in ABBREVIATIONS)


def _abbreviation_follows(stop: Stop) -> bool:
    following = stop["next"]
    is_known = (following in ABBREVIATIONS or following in NUMBERED) and following not in _BACK_REFERENCES
    return is_known and stop.string.startswith(".", stop.end("next"))
