"""Builds HTML in which every plain string is text: only what `tag` returns is markup."""

import base64
import hashlib
from collections.abc import Iterable
from html import escape
from importlib import resources
from typing import TypeAlias

from lexchunk.display.strings import printable


class Html(str):
    """Markup that is already escaped."""


Content: TypeAlias = "str | Iterable[Content] | None"


def tag(name: str, *children: Content, **attributes: str | int | None) -> Html:
    """`tag("td.number", "3", data_row=1)` is `<td class="number" data-row="1">3</td>`."""
    element, *classes = name.split(".")
    named = {"class": " ".join(classes) or None, **attributes}
    written = "".join(
        f' {key.replace("_", "-")}="{escape(printable(str(value)))}"'
        for key, value in named.items()
        if value is not None
    )
    return Html(f"<{element}{written}>" + ("" if element == "img" else f"{_markup(children)}</{element}>"))


def page(title: str, body: Content, *, style: str, script: str = "") -> str:
    """One self-contained file. Its policy lets it fetch nothing, and run no script but `script`."""
    policy = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'"
    if script:
        policy += f"; script-src 'sha256-{base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()}'"
    lines = [
        '<!doctype html><html lang="en"><head><meta charset="utf-8">',
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">',
        '<meta name="viewport" content="width=device-width, initial-scale=1"><link rel="icon" href="data:,">',
        tag("title", title),
        tag("style", Html(asset("lexchunk.display", "base.css") + style)),
        "</head>",
        tag("body", body, tag("script", Html(script)) if script else None),
        "</html>\n",
    ]
    return "\n".join(lines)


def asset(package: str, name: str) -> str:
    return resources.files(package).joinpath(name).read_text(encoding="utf-8")


def _markup(content: Content) -> str:
    if isinstance(content, Html):
        return content
    if isinstance(content, str):
        return escape(printable(content, keep="\n\t"), quote=False)
    return "".join(map(_markup, content or ()))
