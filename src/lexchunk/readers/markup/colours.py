"""Whether words can be seen against what is behind them. A colour is `0xRRGGBB`, or None if it can't be worked out."""

import re
from functools import lru_cache

BLACK, WHITE = 0x000000, 0xFFFFFF
BAR = "█"
_WORDS_OF_A_LINE = re.compile(r"\S(?:.*\S)?")
# These are on a channel's scale of 0 to 255.
_SAME, _NEARLY_BLACK, _LOST_ON_BLACK, _NEARLY_WHITE = 16, 48, 72, 232


@lru_cache(maxsize=256)
def concealment(ink: int | None, ground: int | None, *, is_bar: bool) -> tuple[bool, bool]:
    """Whether the words are blacked out, and whether they are merely hidden, as white ones on white are.

    `is_bar` says that the ground lies behind these words only, as a highlight does. A grey bar blacks out too.
    """
    if ink is None or ground is None:
        return False, False
    inks, grounds = ink.to_bytes(3), ground.to_bytes(3)
    if max(grounds) <= _NEARLY_BLACK and max(inks) <= _LOST_ON_BLACK:
        return True, False
    is_same = all(abs(one - other) <= _SAME for one, other in zip(inks, grounds, strict=True))
    is_covered = is_same and is_bar and min(grounds) < _NEARLY_WHITE
    return is_covered, is_same and not is_covered


def blacked_out(text: str) -> str:
    return _WORDS_OF_A_LINE.sub(BAR, text)


def blended(top: int, bottom: int, share: float) -> int:
    """`share` of the top colour, over the bottom one."""
    pairs = zip(top.to_bytes(3), bottom.to_bytes(3), strict=True)
    return int.from_bytes(round(share * one + (1 - share) * other) for one, other in pairs)
