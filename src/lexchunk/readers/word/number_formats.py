"""Word's ways of writing a number (17.18.59). Words are English, and a format that is not here gives digits."""

from lexchunk.readers.markup.numerals import numeral

_NUMERALS = {"lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I", "decimalZero": "01"}
_TEMPLATES = {"none": "", "hex": "{:X}", "numberInDash": "- {} -"}
# After the last sign, the signs come again, doubled.
_REPEATING = {
    "chicago": "*†‡§",
    "russianLower": "абвгдежзиклмнопрстуфхцчшщыэюя",
    "russianUpper": "АБВГДЕЖЗИКЛМНОПРСТУФХЦЧШЩЫЭЮЯ",
}
# After the last sign come digits.
_FINITE = {
    "decimalEnclosedCircle": "①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳",
    "decimalEnclosedParen": "⑴⑵⑶⑷⑸⑹⑺⑻⑼⑽⑾⑿⒀⒁⒂⒃⒄⒅⒆⒇",
    "decimalEnclosedFullstop": "⒈⒉⒊⒋⒌⒍⒎⒏⒐⒑⒒⒓⒔⒕⒖⒗⒘⒙⒚⒛",
    "ideographTraditional": "甲乙丙丁戊己庚辛壬癸",
    "ideographZodiac": "子丑寅卯辰巳午未申酉戌亥",
    "ganada": "가나다라마바사아자차카타파하",
    "chosung": "ㄱㄴㄷㄹㅁㅂㅅㅇㅈㅊㅋㅌㅍㅎ",
    "aiueoFullWidth": "アイウエオカキクケコサシスセソタチツテトナニヌネノハヒフヘホマミムメモヤユヨラリルレロワヲン",
    "irohaFullWidth": "イロハニホヘトチリヌルヲワカヨタレソツネナラムウヰノオクヤマケフコエテアサキユメミシヱヒモセス",
    "hebrew2": "אבגדהוזחטיכלמנסעפצקרשת",
}
_IDEOGRAPHS = "〇一二三四五六七八九"
_DIGITS = {
    "decimalFullWidth": "０１２３４５６７８９",
    "ideographDigital": _IDEOGRAPHS,
    "hindiNumbers": "०१२३४५६७८९",
    "thaiNumbers": "๐๑๒๓๔๕๖๗๘๙",
}
_COUNTING = ("chineseCounting", "chineseCountingThousand", "japaneseCounting", "taiwaneseCounting")
_UNITS = (
    *("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"),
    *("thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen"),
)
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_ORDINAL_ENDINGS = {
    **{"one": "first", "two": "second", "three": "third", "five": "fifth", "eight": "eighth", "nine": "ninth"},
    **{"twelve": "twelfth", "y": "ieth", "": "th"},
}


def formatted(number: int, format: str) -> str:
    """`format` is a name, or a custom format's example: `001, 002, 003, ...`."""
    if format in _TEMPLATES:
        return _TEMPLATES[format].format(number)
    if format in _REPEATING and 0 < number < 1000:
        repeats, index = divmod(number - 1, len(_REPEATING[format]))
        return _REPEATING[format][index] * (repeats + 1)
    if 0 < number <= len(_FINITE.get(format, "")):
        return _FINITE[format][number - 1]
    if format in _DIGITS:
        return "".join(_DIGITS[format][int(digit)] for digit in str(number))
    if format in _COUNTING and 0 < number < 100:
        tens, units = divmod(number, 10)
        return _IDEOGRAPHS[tens] * (tens > 1) + "十" * (tens > 0) + _IDEOGRAPHS[units] * (units > 0)
    if format == "ordinal":
        return f"{number}{'th' if number % 100 in (11, 12, 13) else {1: 'st', 2: 'nd', 3: 'rd'}.get(number % 10, 'th')}"
    if format == "cardinalText":
        return _in_words(number).capitalize()
    if format == "ordinalText":
        words = _in_words(number)
        ending = next(filter(words.endswith, _ORDINAL_ENDINGS))
        return (words.removesuffix(ending) + _ORDINAL_ENDINGS[ending]).capitalize()
    if format.startswith("00"):
        return str(number).zfill(len(format.partition(",")[0][:9]))
    return numeral(number, _NUMERALS.get(format, "1"))


def _in_words(number: int) -> str:
    if number < 20:
        return _UNITS[number]
    if number < 100:
        return _TENS[number // 10 - 2] + (f"-{_UNITS[number % 10]}" if number % 10 else "")
    unit, name = (100, "hundred") if number < 1000 else (1000, "thousand")
    return f"{_in_words(number // unit)} {name}" + (f" {_in_words(number % unit)}" if number % unit else "")
