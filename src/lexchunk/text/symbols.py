"""Fonts that draw other characters than those stored: in Symbol, `³` shows as `≥`, and in Wingdings `þ` as `☑`."""

import re
from functools import lru_cache

# Windows keeps a symbol font's characters at U+F020 to U+F0FF, and accepts U+0020 to U+00FF for them.
_PRIVATE = 0xF000
_BULLETS = dict.fromkeys(range(0x21, 0x100), "•") | {0xA0: " "}


def _from(code: int, characters: str) -> dict[int, str]:
    return dict(enumerate(characters, code))


def _pairs(stored: str, shown: str) -> dict[int, str]:
    return dict(zip(map(ord, stored), shown, strict=True))


_SYMBOL = (
    _from(0x21, "!∀#∃%&∋()*+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼")
    | _from(0xA1, "ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐—↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪")
    | _from(0xF1, "⟩∫⌠⎮⌡⎞⎟⎠⎤⎥⎦⎫⎬⎭")
)
# Of the picture fonts, these are the characters that say something. Any other is an ornament, and becomes a bullet.
_WINGDINGS = (
    _pairs('"(*+FJKLlmnopqrtuvx', "✂☎✉✉☞☺😐☹●○■☐☐☐☐◆◆❖☒")
    | _from(0x80, "⓪①②③④⑤⑥⑦⑧⑨⑩⓿❶❷❸❹❺❻❼❽❾❿")
    | _pairs("¡¢£¤¥§¨«Øßàáâçèéêïðñòóûüýþ", "○○○◉◉▪☐★➢←→↑↓←→↑↓⇦⇨⇧⇩⇔✗✓☒☑")
)
_WINGDINGS_2 = _pairs("OPQRST£", "✗✓☒☑☒☒☐") | _from(0x69, "⓪①②③④⑤⑥⑦⑧⑨⑩⓿❶❷❸❹❺❻❼❽❾❿")
_ZAPF_DINGBATS = (
    _from(0x33, "✓✔✕✖✗✘")
    | _pairs("Hlmnopqrstuv", "★●○■☐☐☐☐▲▼◆❖")
    | _from(0xAC, "①②③④⑤⑥⑦⑧⑨⑩❶❷❸❹❺❻❼❽❾❿➀➁➂➃➄➅➆➇➈➉➊➋➌➍➎➏➐➑➒➓➔→↔↕")
)
_FONTS = {
    "symbol": _SYMBOL,
    "wingdings": _BULLETS | _WINGDINGS,
    "wingdings2": _BULLETS | _WINGDINGS_2,
    "wingdings3": _BULLETS,
    "webdings": _BULLETS | _pairs("acr", "✓☐✗"),
    "zapfdingbats": _BULLETS | _ZAPF_DINGBATS,
    # A document that began in WordPerfect has `A` and `@` round its quotations, and `'` for a section sign.
    "wptypographicsymbols": _pairs("A@>=BC'&23:78J!$", "“”‘’–—§¶½¼¾®©™••"),
    "wpiconicsymbolsa": _pairs("'’", "☐☐"),
}
_FONT_NAME = re.compile(rf"(?:[a-z]{{6}}\+)?(?:itc)?({'|'.join(_FONTS)})(?:mt|itc|std|regular)*")


def is_symbol_font(font: str) -> bool:
    return bool(_table(font))


def symbol_text(font: str, text: str) -> str:
    """What `text` shows in the font of that name, such as `Symbol` or `ABCDEF+Wingdings-Regular`."""
    table = _table(font)
    return text.translate(table) if table else text


@lru_cache(maxsize=256)
def _table(font: str) -> dict[int, str]:
    match = _FONT_NAME.fullmatch(re.sub(r"""[\s"'-]""", "", font.partition(",")[0].lower()))
    table = {0x20: " "} | _FONTS[match[1]] if match else {}
    return table | {_PRIVATE + code: shown for code, shown in table.items()}
