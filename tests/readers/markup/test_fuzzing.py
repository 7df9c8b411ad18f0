"""Markup of every kind, with its elements, attributes and bytes mixed up, gives a sound document or a named failure."""

import random
import re
from itertools import pairwise

import pytest

from lexchunk import Config, Failure
from lexchunk.chunking import chunk_document
from lexchunk.readers import UnreadableError
from tests.readers.markup import test_collections, test_html
from tests.readers.markup.publishers import SAMPLES
from tests.readers.samples import read
from tests.readers.test_fuzz import ROUNDS, check, damage_bytes, shuffle_tree

SHEET = test_html.COUNTERS + '.a { display: flex; font: bold 2em/1 Symbol } b::after { content: attr(x) "1" }'
BODY = (
    "".join(f"<p>{markup}</p>" for markup in test_html.SCRIPTS)
    + '<ol start="3"><li value="2"><s>a</s><q>b</q><ul><li><b x="1">c</b></li></ul></li></ol><h2 class="a">T</h2>'
    + test_html.table(['<th colspan="2">A</th>', "B"], ["$", "1", ")"], ['<td rowspan="2">(a)</td>', "x y"])
    + '<p>A<a id="r" href="#n">1</a><select><option>a</option></select></p><p><a id="n" href="#r">1</a> B.</p>'
)
SEEDS = SAMPLES | {
    "page.html": test_html.page(SHEET, BODY),
    "filing.txt": test_collections.SUBMISSION,
    "issue.xml": test_collections.ISSUE,
    "notes.md": "---\ntitle: A\n---\n# A\n\n1. **B**[^1]\n   > ~~c~~ <b>\n\n|a|b|\n|-|-|\n|1|2|\n\n"
    "[^1]: D\n\n```\ne\n```\n",
}


def move_elements(markup, rng):
    """Copies whole elements to other places, so that it stays well-formed."""
    for _ in range(rng.randint(1, 3)):
        elements = [match[0] for match in re.finditer(r"(?s)<([\w.:-]+)[^<>]*>(?:(?!<\1[\s>]).){0,200}?</\1>", markup)]
        at = rng.choice([match.end() for match in re.finditer(">", markup)][:-1] or [0])
        markup = markup[:at] + rng.choice(elements or [""]) + markup[at:]
    return markup


def check_structure(name, data):
    check(name, data)
    try:
        documents = [item for item in read(name, data) if not isinstance(item, Failure)]
    except UnreadableError:
        return
    for document in documents:
        assert all(first.end <= second.start for first, second in pairwise(document.looks))
        divisions = [mark for mark in document.marks if mark.kind == "division"]
        assert not any(outer.start < inner.start < outer.end < inner.end for outer in divisions for inner in divisions)
        chunk_document(document, Config())


@pytest.mark.parametrize("name", SEEDS)
def test_damaged_markup(name):
    rng = random.Random(name)
    for _ in range(ROUNDS // 25):
        check_structure(name, damage_bytes(SEEDS[name].encode(), rng))
        check_structure(name, move_elements(SEEDS[name], rng))
        check_structure(name, shuffle_tree(move_elements(SEEDS[name], rng), rng))


@pytest.mark.parametrize("name", [name for name in SAMPLES if name.endswith(".xml")])
def test_any_element_may_be_the_root(name):
    root, attributes, inner = re.fullmatch(r"(?s)<([\w.]+)([^>]*)>(.*)</\1>", SAMPLES[name]).groups()
    for tag in sorted({*re.findall(r"<([\w.]+)", inner), root, "li", "span", "blockquote", "tr", "sup", "ITEM"}):
        check(name, f'<{tag}{attributes} class="num">{inner}</{tag}>')
