"""The report's building blocks: charts, bars and tables, with no script."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import count
from typing import NamedTuple

from lexchunk.display.html import Content, Html, tag
from lexchunk.display.strings import counted, percent
from lexchunk.tables.digest import ranked

# Heights are in pixels and widths in per cent, so that labels keep their size however narrow the page is.
HEIGHT, TOP, BASELINE = 180, 10, 158
MOST_LABELS = 6


class Column(NamedTuple):
    label: str
    name: str
    chunks: int


def round_step(at_least: float, unit: int = 1) -> int:
    """The smallest of 1, 2, 5, 10, 20, 50… that is `at_least` and a multiple of `unit`."""
    steps = (digit * 10**power for power in count() for digit in (1, 2, 5))
    return int(next(step for step in steps if step >= at_least and step % unit == 0))


def histogram(title: str, columns: Sequence[Column], *, label_edges: bool = False) -> Html:
    """A column chart. Labels stand under each column's middle, or its right edge."""
    step = round_step(max(column.chunks for column in columns) / 4)
    ceiling = max(step, -(-max(column.chunks for column in columns) // step) * step)
    scale, slot = (BASELINE - TOP) / ceiling, 100 / max(len(columns), 5)
    every = round_step(len(columns) / MOST_LABELS)
    parts: list[Html] = []
    for value in range(0, ceiling + 1, step):
        y = round(BASELINE - value * scale)
        parts.append(tag("line", x2="100%", y1=y, y2=y))
        parts.append(tag("text", _brief(value), x=-8, y=y + 4, text_anchor="end"))
    for index, column in enumerate(columns):
        x, height = index * slot, max(round(column.chunks * scale), min(column.chunks, 1))
        hint = tag("title", f"{column.name}: {counted(column.chunks, 'chunk')}")
        parts.append(tag("rect", hint, x=f"{x:.2f}%", y=BASELINE - height, width=f"{slot:.2f}%", height=height))
        if (index + 1) % every == 0:
            middle = f"{x + (slot if label_edges else slot / 2):.2f}%"
            parts.append(tag("text", column.label, x=middle, y=BASELINE + 16, text_anchor="middle"))
    chart = tag("svg", parts, height=HEIGHT, role="img", aria_label=title)
    return tag("div", tag("h3", title), chart)


def bar(label: Content, value: int, largest: int, whole: int) -> list[Html]:
    """The cells of a `.row`: a label, a bar, the value and its share of `whole`."""
    return [
        tag("span", label),
        tag("span.bar", tag("i", style=f"width:{100 * value / max(largest, 1):.1f}%") if value else None),
        tag("span.number", f"{value:,}"),
        tag("span.number.faint", percent(value, whole)),
    ]


def bars(title: str, tally: Mapping[str, int], whole: int) -> Html | None:
    rows = [tag("div.row", bar(tag("code", name), value, max(tally.values()), whole)) for name, value in ranked(tally)]
    return tag("div", tag("h3", title), rows) if rows else None


def table(headings: Sequence[str], rows: Iterable[Sequence[Content]], *, numbers: int = 0) -> Html:
    """The last `numbers` columns are aligned to the right."""

    def line(cell: str, contents: Sequence[Content]) -> Html:
        first_number = len(contents) - numbers
        return tag("tr", (tag(cell + ".number" * (at >= first_number), item) for at, item in enumerate(contents)))

    return tag("table", line("th", headings), (line("td", row) for row in rows))


def _brief(value: int) -> str:
    return f"{value / 1e6:g}M" if value >= 1e6 else f"{value:,}"
