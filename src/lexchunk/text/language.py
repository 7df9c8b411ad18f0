"""The language that a text is written in."""

import pycld2

_SAMPLES = 3
_SAMPLE = 300
_RENAMED = {"iw": "he", "jw": "jv", "zh-Hant": "zh"}


def language_of(text: str) -> str | None:
    """Its ISO 639-1 code, going by a few stretches from all over the text. None if it is too short or too mixed."""
    step = max(_SAMPLE, len(text) // _SAMPLES)
    starts = range((step - _SAMPLE) // 2, len(text), step)
    sample = " ".join(text[start : start + _SAMPLE] for start in starts)
    words = " ".join(filter(str.isprintable, sample.split()))  # The library refuses control characters.
    is_reliable, _, ((_, code, _, _), *_) = pycld2.detect(words, isPlainText=True)
    code = _RENAMED.get(code, code)
    return code if is_reliable and len(code) == 2 and code != "un" else None
