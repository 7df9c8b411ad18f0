"""The rules for a language other than English."""

import re

from lexchunk.sentences.rules import LIKELY, NO, UNLIKELY, Rules
from lexchunk.sentences.stops import Stop, ends_label, previous_word, word_before
from lexchunk.sentences.vocabulary import Language

_ELISION = re.compile(r"^[A-Za-z]{1,5}['’]")
_ORDINAL = re.compile(r"(?:\d{1,2}\.?[/–-])?\d{1,3}|[IVX]{1,5}")
_DOTTED = re.compile(r"(?:[^\W\d_]{1,4}\.)+[^\W\d_]{1,4}")
_COUNTED = re.compile(r"§§?|Abs(?:\.|atz)|Art(?:\.|ikel)|Satz|Nr\.|Nummer|Ziff(?:\.|er)|Rn\.|S\.|Anlage|Anhang")
"""A number after one of these is no ordinal: `nach Absatz 2.`"""


class LanguageRules(Rules):
    """Its own abbreviations take the place of the English ones, many of which are its words: `est`, `mar`."""

    def __init__(self, abbreviations: tuple[str, ...], language: Language) -> None:
        super().__init__(abbreviations, language.abbreviations)
        self._language = language

    def judge(self, stop: Stop, sentence_start: int) -> int:
        word, language = _ELISION.sub("", word_before(stop.string, stop.start())), self._language
        if stop["run"] or stop["closers"] or stop[0][0] != "." or word in self._leading:
            return super().judge(stop, sentence_start)
        if ends_label(stop, sentence_start) or (word in language.numbered and stop["next"].isdigit()):
            return NO
        is_ordinal = language.dotted_ordinals and _ORDINAL.fullmatch(word) and not _COUNTED.match(previous_word(stop))
        if is_ordinal or word in language.abbreviations or _DOTTED.fullmatch(word) or (word.isalpha() and not word[1:]):
            return LIKELY if stop["next"] in language.starters else UNLIKELY if is_ordinal else NO
        return super().judge(stop, sentence_start)
