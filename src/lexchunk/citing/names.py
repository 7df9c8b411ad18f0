"""A case's name and a document's title, as a citation writes them."""

import re
from functools import lru_cache
from textwrap import shorten

from lexchunk.layout.captions.names import is_body
from lexchunk.text import prose
from lexchunk.text.dictionary import english

_LONGEST = 130
_CAPITALS = re.compile(r"(?<![\w.&-])(?:Mc)?[^\W\d_a-zß-ÿ]{2,}(?:['’-][A-ZÀ-Þ]+)*(?![\w&]|/\d|\.\w)")
_OTHERS = re.compile(
    r"(?i),? (?:et\.? (?:al|ux)\b|(?:and|&) (?:anr|anor|ors|others|another)\b).*|(?<=united states) of america"
)
_SHORT_FORMS = prose.words("inc ltd co corp jr sr st mr mrs dr la")
_SMALL_WORDS = prose.words("of the and for to in on by or at with from as an ex rel re under de del du der und")
_INITIAL_OR_SUFFIX = re.compile(r"[A-Z]\.|[JS][rR]\.?|II+")
_MAY_BE_NAME = re.compile("OHIO|IOWA|UTAH|[^AEIOU]{1,2}[AEIOU]{1,2}[^AEIOU]{1,2}[AEIOU]?")
"""`RUIZ`, but not `EEOC` or `NLRB`."""
_GIVEN_NAMES = prose.words(
    """aaron adam alan albert alberto alexander alfred alice amanda amy ana andrea andrew angel angela ann anna anne
    anthony antonio arthur barbara barry benjamin betty beverly bradley brandon brenda brian bruce carl carlos carmen
    carol carolyn catherine charles cheryl christina christine christopher craig cynthia dale daniel david deborah debra
    denise dennis diana diane donald donna dorothy douglas eduardo edward edwin elizabeth emily eric ernest eugene felix
    fernando francis francisco frank fred frederick gary george gerald gloria gregory harold harry hector helen henry
    howard jack jacob james jane janet jason javier jean jeffrey jennifer jeremy jerry jesse jessica jesus joan joe joel
    john jonathan jorge jose joseph joshua joyce juan judith julia julie julio justin karen katherine kathleen keith
    kenneth kevin kimberly larry laura lawrence leonard linda lisa louis luis manuel margaret maria marie mario mark
    martha mary matthew melissa michael michelle miguel nancy nicholas nicole pablo pamela patricia patrick paul pedro
    peter philip rachel rafael ralph ramon raul raymond rebecca ricardo richard robert roberto roger ronald roy ruth
    ryan samuel sandra sara sarah scott sean sharon stephanie stephen steve steven susan teresa terry theodore thomas
    timothy todd victor vincent walter wayne william"""
)


def short_case_name(name: str) -> str:
    """`Sines v. Kessler` for `ELIZABETH SINES, ET AL. v. JASON KESSLER, ET AL.`"""
    return " v. ".join(_short_party(_OTHERS.sub("", side)) for side in name.split(" v. "))


def _short_party(party: str) -> str:
    """A person goes by the surname. A reporter prints that in capitals; or else a common given name shows one."""
    words = [word for word in party.replace(",", "").split() if not _INITIAL_OR_SUFFIX.fullmatch(word)]
    surname = words[1:]
    while len(surname) > 1 and (surname[0].lower() in _GIVEN_NAMES or (surname[0].istitle() and words[-1].isupper())):
        del surname[0]
    is_person = 0 < len(surname) < 3 and not is_body(party) and "." not in "".join(words) and "&" not in party
    if is_person and words[0].lower() not in _GIVEN_NAMES:
        is_person = words[0].istitle() and words[0].lower() not in english() and all(map(str.isupper, surname))
        is_person &= len(surname[0]) > 3
    if is_person and (not surname[1:] or surname[-1].lower() not in english()):
        return _CAPITALS.sub(lambda word: _capitalised(word[0]), " ".join(surname))
    return _CAPITALS.sub(lambda word: _lowered(word, _MAY_BE_NAME.fullmatch(word[0]) is not None), party)


@lru_cache(maxsize=256)
def short_title(title: str) -> str:
    """Words in capitals are lowered, but for those that may be initials, such as `NDA`."""
    title = shorten(title, _LONGEST, placeholder="…") if len(title) > _LONGEST else title
    return _CAPITALS.sub(_lowered, title)


def _lowered(word: re.Match[str], is_word: bool = False) -> str:
    lower = word[0].lower()
    if lower in _SMALL_WORDS and word.start():
        return lower
    is_word = is_word or len(lower) > 4 or lower in _SHORT_FORMS or lower in _SMALL_WORDS
    is_word = is_word or (len(lower) > 2 and lower in english())
    return _capitalised(word[0]) if is_word else word[0]


def _capitalised(word: str) -> str:
    return re.sub(r"(?<=^Mc)\w|(?<=\w\w['’])\w", lambda letter: letter[0].swapcase(), word.title())
