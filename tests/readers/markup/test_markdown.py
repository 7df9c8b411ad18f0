import pytest

from tests.readers.markup.reading import chunked, outline
from tests.readers.samples import marked, read_one


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("Fees\n====\n\nThe *fee* is\n`$5` \\* 2 &amp; more.", "{H Fees}|The fee is $5 * 2 & more."),
        ("See [the rules](https://example.test/a).![seal](data:image/png;base64,AAAA)", "See the rules."),
        ("See [the rules][r].<!-- draft -->\n\n[r]: https://example.test/a", "See the rules."),
        ("Within ~~sixty~~ ninety days.", "Within {struck sixty} ninety days."),
        ("1. Pay.\n1. Ship.\n   - soon", "{# 1.} Pay.|{# 2.} Ship.|soon"),
        ("**Terms**\n\n4) Pay.\n7) Ship.", "Terms|{# 4)} Pay.|{# 7)} Ship."),
        ("It says:\n\n> 1. Pay.", "It says:|{Q 1. Pay.}"),
        ("| A | B |\n|---|--:|\n| 1 | $5 |", "{table A\tB\n1\t$5}"),
        ("Pay $5[^7] now.\n\n[^7]: Or later.\n\n    Not never.", "Pay $5[7] now.|{N 7 Or later.|Not never.}"),
        ("Pay[^b] now[^a].\n\n[^a]: Second.\n[^b]: First.", "Pay[1] now[2].|{N 2 Second.}|{N 1 First.}"),
        ("Some 10<sup>6</sup> litres<br>a day.", "Some 10⁶ litres a day."),
        ("**<Company Name>** pays <amount> on <Address>.", "<Company Name> pays <amount> on <Address>."),
        ("+++\nlayout = 'a'\n+++\n# Fees", "{H Fees}"),
        ("---\n\nThe fee: $5.\n\n---\n\nIt is due.", "The fee: $5.|It is due."),
        ("# Fees\r\n\r\nThey are due.\r\n", "{H Fees}|They are due."),
    ],
)
def test_markdown_is_read_as_it_is_shown(source, text):
    assert outline(read_one("a.md", source)) == text


def test_front_matter_gives_the_title():
    document = read_one("a.md", '---\nlayout: page\ntitle: "Shop Lease: 2024"\n---\nThe rent is due.')
    assert (document.title, document.text) == ("Shop Lease: 2024", "The rent is due.")


def test_a_file_with_no_markdown_in_it_keeps_its_offsets_and_pages():
    source = "The motion is\ndenied.\n\n\f1. So ordered.\n"
    assert (read_one("a.md", source).text, chunked(source, "a.md").pages[-1].page) == (source, 2)


def test_a_bold_line_is_left_to_the_outline():
    document = read_one("a.md", "**2. Repairs**\n\nThe roof is kept dry.")
    assert [look.bold for look in document.looks] == [True, False]
    assert not marked(document, "heading")


def test_nesting_is_bounded():
    assert read_one("a.md", "> " * 50 + "Deep.").text == "Deep."
    assert read_one("a.md", "> " * 5000 + "Deep.").reason == "too_deep"
