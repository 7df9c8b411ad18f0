import random
import shutil
import subprocess

import pytest

from lexchunk.readers.word.number_formats import formatted
from tests.readers.samples import docx, marked, read_one
from tests.readers.word.building import (
    NUMBERING,
    OUTLINE,
    definition,
    field,
    instance,
    level,
    lines,
    paragraph,
    read,
    run,
    style,
    tags,
)


def labels(places, numbering=NUMBERING):
    """The labels of items at these places, each a list's id and a depth, as in `10 11`."""
    items = (paragraph("x", item=place) for place in places.split())
    return " ".join(line.removesuffix(" x") for line in lines(*items, numbering=numbering))


@pytest.mark.parametrize(
    ("format", "number", "shown"),
    [
        *(("lowerLetter", 28, "bb"), ("upperRoman", 1999, "MCMXCIX"), ("decimalZero", 7, "07"), ("hex", 255, "FF")),
        *(("ordinal", 112, "112th"), ("ordinal", 22, "22nd"), ("cardinalText", 121, "One hundred twenty-one")),
        *(("ordinalText", 12, "Twelfth"), ("ordinalText", 20, "Twentieth"), ("ordinalText", 43, "Forty-third")),
        *(("chicago", 6, "††"), ("decimalEnclosedCircle", 3, "③"), ("decimalEnclosedCircle", 21, "21")),
        *(("chineseCounting", 21, "二十一"), ("ideographDigital", 10, "一〇"), ("russianLower", 2, "б")),
        *(("0001, 0002, 0003, ...", 12, "0012"), ("numberInDash", 3, "- 3 -"), ("none", 3, ""), ("unknown", 3, "3")),
    ],
)
def test_formats(format, number, shown):
    assert formatted(number, format) == shown


def test_a_level_starts_again_after_a_higher_one_and_a_skipped_level_counts():
    assert labels("11 12 12 11 12 10 11") == "1.1 (a) (b) 1.2 (a) 2. 2.1"


@pytest.mark.parametrize(("restart", "shown"), [(0, "1. 1.1 (a) 1.2 (b) 2. (c)"), (1, "1. 1.1 (a) 1.2 (b) 2. (a)")])
def test_a_level_may_restart_later_or_never(restart, shown):
    numbering = NUMBERING.replace(
        level(2, "lowerLetter", "(%3)"), level(2, "lowerLetter", "(%3)", f"lvlRestart={restart}")
    )
    assert labels("10 11 12 11 12 10 12", numbering) == shown


def test_a_start_is_overridden_only_for_the_first_item_of_its_list():
    numbering = NUMBERING + instance(2, 1, {0: 32, 2: 6}) + instance(3, 1, {0: 1})
    assert labels("10 22 20 22 10 30 30", numbering) == "1. (f) 2. (a) 3. 1. 2."


def test_an_overridden_level_keeps_the_count():
    assert labels("10 20 10", NUMBERING + instance(2, 1, {0: level(0, "upperRoman", "Part %1")})) == "1. Part II 3."


def test_a_list_may_take_its_levels_from_a_list_style():
    linked = definition(2, tags("numStyleLink=Legal")) + OUTLINE.replace(
        "<w:lvl ", tags("styleLink=Legal") + "<w:lvl ", 1
    )
    assert labels("10 20", linked + instance(1, 1) + instance(2, 2)) == "1. 2."


def test_styles_number_their_paragraphs_unless_the_paragraph_declines():
    listed = f"<w:numPr>{tags('numId=1')}</w:numPr>"
    styles = style("Top", "name=heading1", listed) + style("Mine", "basedOn=Top") + style("Sub", "", listed)
    numbering = definition(
        1, level(0, "upperRoman", "ARTICLE %1", start=4), level(1, "decimalZero", "%1.%2", "pStyle=Sub isLgl")
    )
    document = read(
        paragraph("Payment", own="pStyle=Mine"),
        paragraph("In cash.", own="pStyle=Sub"),
        paragraph("Schedule", own="pStyle=Top", item=(0, 0)),
        styles=styles + style("Loop", "basedOn=Loop"),
        numbering=numbering + instance(1, 1),
    )
    assert marked(document, "label") == [(1, "ARTICLE IV"), (2, "4.01")]
    assert marked(document, "heading") == [(1, "ARTICLE IV Payment"), (1, "Schedule")]


def test_what_counts_though_it_shows_no_text():
    assert lines(
        paragraph(item="10", section=""),
        paragraph("One.", item="10"),
        paragraph(item="10"),
        paragraph(run("Hidden.", "vanish"), item="10", mark="vanish"),
        paragraph(f"<w:del>{run('Gone.')}</w:del>", item="10", mark="del"),
        paragraph("Four, ", item="10", mark="del"),
        paragraph("joined.", item="10"),
        numbering=NUMBERING,
    ) == ["1. One.", "2.", "4. Four, joined."]


def test_a_bullet_is_no_label_and_a_tick_box_is_kept():
    box = level(1, "bullet", "\uf0fe").replace("</w:lvl>", f"<w:rPr>{tags('rFonts=ascii:Wingdings')}</w:rPr></w:lvl>")
    numbering = definition(1, level(0, "bullet", "o"), box) + instance(1, 1)
    document = read(paragraph("A", item="10"), paragraph(item="10"), paragraph("B", item="11"), numbering=numbering)
    assert (document.text, marked(document, "label")) == ("• A\n\n☑ B", [])


def test_numbers_in_fields():
    assert lines(
        paragraph("Pay ", field("LISTNUM"), " rent and ", field("LISTNUM"), " tax.", item="11"),
        paragraph("More.", item="12"),
        paragraph(field(r"LISTNUM NumberDefault \l 5 \s 3"), " Named."),
        *[paragraph(field("AUTONUM"), " Old.")] * 2,
        numbering=NUMBERING,
    ) == ["1.1 Pay (a) rent and (b) tax.", "(c) More.", "(c) Named.", "1. Old.", "2. Old."]


def generated(rng):
    """Leaves out `lvlRestart` and `isLgl`, which LibreOffice 7.4 ignores, and tracked changes, which it exports."""
    formats = ["decimal", "lowerLetter", "upperLetter", "lowerRoman", "upperRoman", "decimalZero", "ordinal"]
    formats += ["cardinalText", "ordinalText"]

    def some_level(depth):
        outer = "".join(f"%{n + 1}." for n in range(depth)) if rng.random() < 0.4 else ""
        template = rng.choice(["{}.", "({})", "Part {}"]).format(f"{outer}%{depth + 1}")
        return level(depth, rng.choice(formats), template, start=rng.choice([1, 1, 1, 4, 25]))

    numbering = "".join(definition(number, *map(some_level, range(4))) for number in (1, 2))
    numbering += instance(1, 1) + instance(2, 2) + instance(3, 1) + instance(4, 2, {3: some_level(3)})
    numbering += "".join(instance(number, 1, {rng.randrange(3): rng.randint(1, 9)}) for number in (5, 6, 7))
    styles = "".join(style(f"L{n}", f"name=L{n}", f"<w:numPr>{tags(f'ilvl={n} numId=1')}</w:numPr>") for n in range(4))
    body, depth = [], 0
    for index in range(80):
        depth = rng.randint(0, min(depth + 2, 3))
        place, text = (rng.randint(0, 7), depth), f"Item {index}"
        body.append(rng.choice([paragraph(text, item=place)] * 3 + [paragraph(text, own=f"pStyle=L{depth}")]))
        if rng.random() < 0.04:
            body.append(paragraph(item=place, section=tags("type=continuous")))
    return docx("".join(body), numbering=numbering, styles=styles)


@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed")
def test_numbers_equal_those_of_libreoffice(tmp_path):
    paths = [tmp_path / f"{seed}.docx" for seed in range(12)]
    for seed, path in enumerate(paths):
        path.write_bytes(generated(random.Random(seed)))
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "txt:Text (encoded):UTF8", "--outdir", tmp_path]
    subprocess.run([*command, *paths], check=True, capture_output=True, timeout=300)
    for path in paths:
        exported = path.with_suffix(".txt").read_text("utf-8-sig").splitlines()
        ours = read_one(path.name, path.read_bytes()).text.split("\n\n")
        assert ours == [line.strip() for line in exported if line.strip()], path.name
