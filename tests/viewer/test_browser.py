"""Both pages in headless Chromium, opened from files as a user opens them."""

import json
import shlex
import shutil
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import replace

import pytest

import lexchunk
from lexchunk.model.rows import Failure
from lexchunk.pipelines.cli import main
from lexchunk.report.render import build_report, render_html
from lexchunk.tables.scan import digest_of
from lexchunk.viewer.browser import render_document
from tests.readers import test_images as images
from tests.readers.pdf.building import block, line, pdf
from tests.readers.samples import zipped
from tests.readers.test_mail import mail
from tests.readers.test_outlook import MSG
from tests.report.rows import tables
from tests.viewer.samples import FILLER, HOSTILE, LEASE, MARKUP, hostile, opinion

pytestmark = pytest.mark.servers

OFFLINE_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND",
]


@pytest.fixture(scope="module")
def browser():
    api = pytest.importorskip("playwright.sync_api")
    if not (program := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("chromium is not installed")
    with api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=OFFLINE_FLAGS)


@pytest.fixture
def opened(browser, tmp_path):
    """Opens some HTML, and fails the test if the page logs, throws or fetches anything."""

    @contextmanager
    def open_page(html, fragment="", width=1200):
        path = tmp_path / "page.html"
        path.write_text(html, encoding="utf-8")
        requests, complaints = [], []
        with browser.new_page(viewport={"width": width, "height": 700}) as page:
            page.on("request", lambda request: requests.append(request.url))
            page.on("console", lambda message: complaints.append(message.text))
            page.on("pageerror", lambda error: complaints.append(str(error)))
            page.goto(path.as_uri() + fragment)
            yield page
        assert complaints == []
        assert {url for url in requests if not url.startswith("data:")} == {path.as_uri()}

    return open_page


def report_on(document, failure):
    digest = digest_of(tables([document], [failure]))
    return render_html(digest, build_report(digest, {"window": 8}, {"run": 2, "changes": {"added": 1234}}))


def is_in_view(locator):
    box = locator.bounding_box()
    return box["y"] > 0 and box["y"] + box["height"] <= 700


def selected(page):
    return page.locator("article.selected").get_attribute("id")


def test_clicking_a_chunk_finds_its_source_and_back(opened):
    with opened(render_document(opinion())) as page:
        last = page.locator("#source").get_by_text(FILLER[-1])
        assert not is_in_view(last)
        page.locator("article").last.click()
        assert is_in_view(last)
        assert page.locator("#source .selected u").all_inner_texts() == [FILLER[-1]]

        page.locator("#source").get_by_text("lord sued").click()
        assert selected(page) == "chunk-2"
        assert is_in_view(page.locator("#chunk-2"))
        pieces = page.locator("#source .selected u").all_inner_texts()
        assert pieces == ["It leased a ﬂoor.", "The land-", "lord sued, and won"]


def test_an_overlap_leads_to_each_of_its_chunks(opened):
    with opened(render_document(opinion())) as page:
        for expected in ("chunk-1", "chunk-2", "chunk-1"):
            page.locator("#source .shared").click(position={"x": 20 * int(expected[-1]), "y": 5})
            assert selected(page) == expected


def test_links_keys_and_the_next_issue_button(opened):
    with opened(render_document(opinion()), "#chunk-40") as page:
        assert selected(page) == "chunk-40"
        assert is_in_view(page.locator("#source .selected u"))
        page.keyboard.press("j")
        assert selected(page) == "chunk-41"
        page.get_by_text("Next issue").click()
        assert selected(page) == "chunk-53"
        assert is_in_view(page.locator("#chunk-53"))


def test_the_issue_buttons_keep_the_focus_and_count(opened):
    with opened(render_document(opinion())) as page:
        page.locator("#next").focus()
        for number, count in ((2, "1 of 3"), (28, "2 of 3"), (53, "3 of 3"), (2, "1 of 3")):
            page.keyboard.press("Enter")
            assert (selected(page), page.locator("#counter").inner_text()) == (f"chunk-{number}", count)
            assert is_in_view(page.locator("article.selected"))
        page.keyboard.press("Shift+Tab")
        page.keyboard.press("Enter")
        assert selected(page) == "chunk-53"
        page.keyboard.press("p")
        assert selected(page) == "chunk-28"
        assert page.locator("kbd").all_inner_texts() == ["j", "k", "n", "p", "s"]


def test_a_step_starts_from_the_chunk_that_has_the_focus(opened):
    with opened(render_document(opinion()), "#chunk-5") as page:
        page.keyboard.press("Tab")
        page.keyboard.press("Tab")
        page.keyboard.press("j")
        assert selected(page) == "chunk-8"


def test_the_url_names_the_selected_chunk_by_its_id(opened):
    document = opinion()
    with opened(render_document(document, start_at=9), f"#{document.chunks[39].chunk_id}") as page:
        assert selected(page) == "chunk-40"
        page.keyboard.press("k")
        assert page.evaluate("location.href").endswith(f"#{document.chunks[38].chunk_id}")
        page.reload()
        assert selected(page) == "chunk-39"
    with opened(render_document(document, start_at=9)) as page:
        assert selected(page) == "chunk-9"


def test_the_outline_leads_to_a_section_and_follows_the_selection(opened):
    with opened(render_document(opinion())) as page:
        page.locator("#outline").get_by_text("[50]").click()
        assert page.locator("article.selected b").inner_text() == "¶ 50"
        assert is_in_view(page.locator("#source .selected u"))
        page.locator("#chunk-1").click()
        assert page.locator("#outline .selected").inner_text() == "I. FACTS"
        assert is_in_view(page.locator("#outline .selected"))


def test_an_unknown_or_stale_address_gives_the_pages_own_chunk(opened, tmp_path):
    with opened(render_document(opinion(), start_at=9), "#another-documents-chunk") as page:
        assert selected(page) == "chunk-9"
        (tmp_path / "page.html").write_text(render_document(opinion(), start_at=20), encoding="utf-8")
        page.reload()
        assert selected(page) == "chunk-20"


def test_the_source_can_be_worked_by_keyboard(opened):
    with opened(render_document(opinion(), start_at=1)) as page:
        source = page.locator("#source")
        page.keyboard.press("s")
        assert source.evaluate("pane => pane.matches(':focus') && getComputedStyle(pane).outlineStyle") == "solid"
        source.evaluate("pane => pane.scrollTop = pane.scrollHeight")
        page.keyboard.press("Enter")
        assert int(selected(page).removeprefix("chunk-")) > 20
        assert is_in_view(page.locator("#source .selected u")) and is_in_view(page.locator("article:focus"))
        page.keyboard.type("ss")
        assert page.locator("article:focus").get_attribute("id") == selected(page)


def test_stepping_back_shows_a_tall_chunks_top(opened):
    document = opinion()
    chunks = [replace(row, text="It runs on. " * 900) if at == 9 else row for at, row in enumerate(document.chunks)]
    with opened(render_document(replace(document, chunks=tuple(chunks))), "#chunk-11") as page:
        page.keyboard.press("k")
        assert (
            0 < page.locator("#chunk-10 .about").bounding_box()["y"] - page.locator("#chunks").bounding_box()["y"] < 40
        )


def test_the_source_is_legible_and_line_numbers_have_no_tag(opened):
    document = opinion()
    removed = tuple(replace(removal, reason="line_number") for removal in document.removed)
    with opened(render_document(replace(document, removed=removed)), width=800) as page:
        assert page.locator(".sheet").evaluate("sheet => parseFloat(getComputedStyle(sheet).fontSize)") >= 12
        assert (page.locator(".sheet .removed").count(), page.locator("[data-reason]").count()) == (3, 0)


def test_a_link_is_followed_and_back_returns(opened):
    with opened(render_document(lexchunk.chunk_text(LEASE))) as page:
        card = page.locator("article", has_text="$900")
        assert card.locator("cite").inner_text() == "Lease Agreement § 2"
        for words, target in (("Premises", "means the ground floor"), ("3", "Nothing is due")):
            card.locator("a[href]", has_text=words).click()
            assert target in page.locator("article.selected").inner_text()
            page.go_back()
            page.wait_for_selector("article.selected:has-text('$900')")


def parcel(name):
    return f"Parcel {name} was sold at auction in the spring, and its buyer took it with all the faults of {name}."


def darkest(page):
    """Of the pixels of the page's picture that lie under the selected chunk's box: 0 is black."""
    return page.evaluate(
        """async () => {
          const box = document.querySelector(".box"), image = box.parentElement.querySelector("img");
          await image.decode();
          const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
          context.drawImage(image, 0, 0, image.width, image.height);
          const { data } = context.getImageData(box.offsetLeft, box.offsetTop, box.offsetWidth, box.offsetHeight);
          return data.reduce((a, b) => Math.min(a, b));
        }"""
    )


def test_a_chunk_is_shown_on_its_printed_page(opened, tmp_path):
    words = ["Alder", "Birch", "Cedar", "Damson", "Elm", "Fir"]
    pages = [
        [
            *block(parcel(word), 500),
            *block(f"The {word} deed is lost, and no copy of it can be found by the clerk of the town of {word}.", 300),
        ]
        for word in words
    ]
    (tmp_path / "a.zip").write_bytes(zipped({"a.pdf": pdf(*pages[:1], [], *pages[1:])}))
    assert main(["show", str(tmp_path / "a.zip"), "--html", str(tmp_path / "view.html"), "--pages", "4"]) == 0
    with opened((tmp_path / "view.html").read_text(encoding="utf-8")) as page:
        assert "7 pages (no text read on 2)" in page.locator("header").inner_text()
        assert page.locator("figure").count() == 4
        page.locator("article", has_text="Parcel Birch").click()
        box, notice = page.locator("[data-page='3'] .box"), page.locator(".absent.selected")
        assert is_in_view(box) and darkest(page) < 120
        place, height = box.bounding_box(), page.locator("[data-page='3']").bounding_box()["height"]
        page.locator("[data-page='3']").click(position={"x": place["width"] / 2, "y": height * (1 - 303 / 792)})
        assert "The Birch deed" in page.locator("article.selected").inner_text()
        page.locator("article", has_text="Parcel Fir").click()
        assert is_in_view(notice) and "--pages 7" in notice.inner_text()
        page.keyboard.press("t")
        assert is_in_view(page.locator(".sheet .selected u").first) and not notice.is_visible()


@images.needs_tesseract
def test_from_a_firms_folder_to_a_passage_on_its_page(opened, tmp_path, monkeypatch, capsys):
    order = pdf([*block(parcel("Alder")), line("So ordered.", 600)])
    files = {
        "notice.msg": MSG,
        "notice.eml": mail().as_bytes(),
        "fax.tif": images.saved("TIFF", *map(images.scan, images.LINES), images.scan("")),
        "photo.jpg": images.saved("JPEG", images.scan("The keys were handed over on Monday morning.")),
        "screen.png": images.saved("PNG", images.scan("The deposit was returned in full on Friday.")),
        **{f"order {number}.pdf": order for number in range(3)},
        "cut.msg": MSG[:700],
        "load.dat": "þBEGBATESþ\x14þENDBATESþ\r\n".encode(),
    }
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in").mkdir()
    for name, data in files.items():
        (tmp_path / "in" / name).write_bytes(data)
    subprocess.run([sys.executable, "-m", "lexchunk", "run", "in", "--output", "out", "--ocr"], check=True)
    assert sorted(lexchunk.read_table("out", "errors")["reason"].to_pylist()) == ["corrupt", "unsupported_format"]
    assert len(lexchunk.read_table("out", "documents")) == 9

    with opened((tmp_path / "out/report.html").read_text(encoding="utf-8")) as report:
        command = report.locator("code", has_text="--doc=fax.tif").first.text_content()
    assert main(shlex.split(command)[1:]) == 0
    with opened((tmp_path / "view.html").read_text(encoding="utf-8")) as page:
        page.locator("article", has_text="keep the roof").click()
        assert is_in_view(page.locator("[data-page='2'] .box")) and darkest(page) < 120

    assert main(["search", "out", "auction", "--json"]) == 0
    assert [hit["copies"] for hit in json.loads(capsys.readouterr().out)] == [3]


def test_on_a_phone_nothing_covers_a_heading_and_labels_stay_legible(opened):
    with opened(report_on(opinion(), Failure("a.pdf", None, None, "needs_ocr", "No text.")), width=390) as page:
        for link in page.locator("nav a").all():
            link.click()
            heading, menu = page.locator(f"{link.get_attribute('href')} h2"), page.locator("nav").bounding_box()
            assert is_in_view(heading) and heading.bounding_box()["y"] >= menu["y"] + menu["height"]
        assert min(label.bounding_box()["height"] for label in page.locator("svg text").all()) >= 11
        assert page.evaluate("document.documentElement.scrollWidth") == 390
    with opened(render_document(opinion()), width=390) as page:
        assert page.evaluate("document.documentElement.scrollWidth") == 390
        assert min(page.locator(pane).bounding_box()["height"] for pane in ("#source", "#chunks")) > 150


def test_the_report_opens_up(opened):
    with opened(report_on(opinion(), Failure("scan.pdf", None, None, "needs_ocr", "It has no text."))) as page:
        assert page.locator(".verdict").inner_text() == (
            "1 file or record failed · 3 issues found in 63 chunks (0 critical, 1 high, 2 medium)"
        )
        assert page.locator("svg").count() == 2
        for link in page.locator("nav a").all():
            link.click()
            assert is_in_view(page.locator(f"{link.get_attribute('href')} h2"))
        assert not page.get_by_text("I. FACTS").is_visible()
        while page.locator("details:not([open])").count():
            page.locator("details:not([open]) summary").first.click()
        for text in ("I. FACTS", "No. #-#", "The landlord sued", "It has no text.", "1,234", "95.2%"):
            assert page.get_by_text(text).first.is_visible()


def test_markup_in_a_document_is_only_shown(opened):
    for html in (render_document(hostile()), report_on(hostile(), Failure(*[HOSTILE] * 5))):
        with opened(html) as page:
            assert page.locator("img, #planted").count() == 0
            assert page.title() != "run"
            assert MARKUP in page.locator("main").inner_text()
