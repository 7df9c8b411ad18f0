"""Roman numbers under a hundred, in lower case, with their values."""

_UNITS = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
_TENS = ("", "x", "xx", "xxx", "xl", "l", "lx", "lxx", "lxxx", "xc")
ROMANS = {_TENS[value // 10] + _UNITS[value % 10]: value for value in range(1, 100)}
