"""The places where a sentence might end, and questions about the text around one."""

import re

from lexchunk.sentences.vocabulary import LEADING, STARTERS, WEAK_STARTERS

Stop = re.Match[str]
"""A match of `STOP`. It ends where the next sentence would start."""

OPENERS = "\"'“‘„‚«‹([{¿¡`*_"
LOOK_BACK = 40
"""No word that a rule asks about is longer. The bound keeps the work at each stop constant."""

# The leading class lets the engine skip to each terminator, and a run of them is only entered at its head,
# so the scan is linear.
OTHER_TERMINATORS = "!?…。！？｡؟۔।॥።։"
_AFTER_TERMINATOR = r"""
    (?> (?P<plain>                        # no initial, label or citation here: `held. The`, `at 12. The`
          (?= [”"]? \ ++ [A-Z“] (?: d\. | (?![a-z]{1,4}\.|ode\b|aw\ §) ) )
          (?: (?<=[\ A-Za-z][a-z]{3}\.) | (?<=\)\.) | (?<=[\d–-]\d\d\.) | (?<=at\ \d\.) | (?<=at\ \d\d\.) )
        )
      | (?<![.!?…][.!?…]) (?<!\.\ \.)
        (?!                               # too common to judge: U. S. 373, Alder v. Birch, Inc. v., 6th Cir. 1999
            (?<=\b[A-Z]\.) (?:\ ?[A-HJ-Z]\.|\ *+[\d§]) | (?<=\ v\.) | \ v\.\  | (?<=Cir\.|\ No\.) \ ++\d
          | (?<=\ Mr\.|\ Ms\.|\ Dr\.|\ Cf\.) \  | (?<=[Ii]d\.|op\.|Tr\.) \ at\  | (?<=\ [np]\.) \ ?\d
          | (?<=\ \.) \ \.\ \.\ [a-z]
        )
    )
    (?P<run> (?: [.!?…。！？] | \ \.(?!\w) )*+ )
    (?P<closers> (?: ["'”’)\]»›」』）*_] | \ [”’»](?!\w) | (?<=['’"])\ ["'](?=\ ) | “(?=\ ) )*+ )
    (?P<marker>
        (?: \d{1,3}(?:,\d{1,3})? | [⁰¹²³⁴-⁹†‡]++ | (?: \ ?\[\d{1,3}\] | \[[^\]]{1,30}+\]++ ){1,8}+
          | \ ?\(\ \d{1,3}\ \) )
        (?: \*\d{1,4} )? (?=\ )
    )?
    (?: \ ++ | (?:(?<=[a-z]{2}[.!?])|(?<=\.”))(?=[A-Z][a-z]*+[\ .,]) | (?<=[。！？｡」』）]) )
    (?= (?P<openers> (?:["'“‘„‚«‹(\[{¿¡`*_]\ ?){0,4}+ ) (?P<next> \w{1,30}+ | [^\ ] ) )
"""
STOP = re.compile(f"[.{OTHER_TERMINATORS}]{_AFTER_TERMINATOR}", re.VERBOSE)
# The engine finds one literal character several times faster than any of a class.
PERIOD = re.compile(rf"\. (?=[^a-z,;:]) {_AFTER_TERMINATOR}", re.VERBOSE)

LONGEST_LABEL = len("Section 10.10.10")
_LONGEST_NUMBER = 5
LABEL = r"(?: \d{1,3}(?:\.\d{1,3}){0,4} | [A-Za-z] | [IVX]{2,6} | [ivx]{2,6} )"
_ONLY_A_LABEL = re.compile(
    rf"""
    ["“(\[•⁃*-]{{0,2}} \ *
    (?: (?: [¶§]{{1,2}} | (?i:section|sec\.|article|art\.|part|chapter|item|rule
                               |artikel|art[ií]culo|artigo|articolo|cl[aá]usula) ) \ * (?: \d[\w.-]* | {LABEL} )
      | (?:{LABEL}\.\ +)? {LABEL} )
    """,
    re.VERBOSE,
)
_LABEL_AFTER_LEAD_IN = re.compile(rf"(?: [:;] | (?:;|(?<!\d),)\ (?:and|or) ) \ + [\"“]? {LABEL} \Z", re.VERBOSE)
_LABEL_AHEAD = re.compile(rf"[\"“]? (?: \( (?:{LABEL}|([a-z])\1) \) | (?!v\.){LABEL}[.)] ) [\ (]", re.VERBOSE)
_SPACED_MARKER = re.compile(r"(?:\d{1,3}|[*†‡]) \ ++ (?= (?P<quote>[\"“])? \[? (?P<word>[A-Z][a-z]*+)\b )", re.VERBOSE)
_ARTICLE_OR_PRONOUN = re.compile(r"[AI](?:['’]|\ +(?!(?:at|to|of|and|or|in|is|for|through|hereto)\b)[a-z\"“])")
_ALL_STARTERS = STARTERS | WEAK_STARTERS
_SIGNALS = frozenset({"Id", "Ibid", "Cf"})


def word_before(text: str, at: int) -> str:
    """The word that ends at `at`, without its opening quotes and brackets."""
    return text[at - LOOK_BACK if at > LOOK_BACK else 0 : at].rpartition(" ")[2].lstrip(OPENERS)


def previous_word(stop: Stop) -> str:
    """The word before the one that the stop follows: `Exhibit` in `Exhibit A.`"""
    words = stop.string[max(0, stop.start() - LOOK_BACK) : stop.start()].split()
    return words[-2].lstrip(OPENERS) if len(words) > 1 else ""


def ends_label(stop: Stop, sentence_start: int) -> bool:
    """The stop is that of `1.` or `Section 4.2.` at a sentence's head, or of `1.` in `as follows: 1.`"""
    text, at = stop.string, stop.start()
    if at - sentence_start <= LONGEST_LABEL and _ONLY_A_LABEL.fullmatch(text, sentence_start, at):
        return True
    if at <= _LONGEST_NUMBER and text[:at].isdigit():  # a section of a code: `1528. Commencement`
        return True
    near = text[max(0, at - 24) : at]
    return (":" in near or ";" in near or "," in near) and _LABEL_AFTER_LEAD_IN.search(near) is not None


def label_follows(stop: Stop) -> bool:
    return _LABEL_AHEAD.match(stop.string, stop.end()) is not None


def starter_follows(stop: Stop) -> bool:
    """The next word is one like `The`, and not part of a citation as in `So. 2d` or `Ex. A at 5`."""
    word = stop["next"]
    if word not in STARTERS:
        return False
    if len(word) == 1:
        return _ARTICLE_OR_PRONOUN.match(stop.string, stop.start("next")) is not None
    return word in _SIGNALS or not stop.string.startswith((".", "-"), stop.end("next"))


def after_spaced_marker(stop: Stop) -> int | None:
    """Where the next sentence starts, if a note marker comes first: `done.” 12 Next`, but not `done. 12 U.S.C.`"""
    marker = _SPACED_MARKER.match(stop.string, stop.end())
    if marker is None:
        return None
    word = marker["word"]
    abbreviated = stop.string.startswith(".", marker.end("word"))
    starts_sentence = (word in _SIGNALS or word in LEADING) if abbreviated else word in _ALL_STARTERS
    return marker.end() if marker["quote"] or starts_sentence else None
