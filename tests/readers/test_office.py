import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from lexchunk import Config
from lexchunk.documents import read_documents
from lexchunk.readers import has_libreoffice
from tests.readers.samples import marked, read_one, zipped

needs_libreoffice = pytest.mark.skipif(not has_libreoffice(), reason="LibreOffice is not installed")
RTF = rb"{\rtf1\ansi The caf\'e9 pays $4,500{\super\chftn{\footnote\chftn  By cheque.}} in {\strike ten}five days.\par}"
DOC = b"\xd0\xcf\x11\xe0" + "WordDocument".encode("utf-16-le")


def odt(body, manifest="", styles="", **files):
    def spaces(*names):
        return " ".join(f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in names)

    kind = "application/vnd.oasis.opendocument.text"
    entries = "".join(
        f'<manifest:file-entry manifest:full-path="{path}" manifest:media-type="{media}"/>'
        for path, media in (("/", kind), ("content.xml", "text/xml"))
    )
    content = f"""<office:document-content {spaces("office", "text", "drawing", "style")}
        xmlns:xlink="http://www.w3.org/1999/xlink">
        <office:automatic-styles>{styles}</office:automatic-styles>
        <office:body><office:text>{body}</office:text></office:body></office:document-content>"""
    listing = f"<manifest:manifest {spaces('manifest')}>{entries}{manifest}</manifest:manifest>"
    return zipped({"mimetype": kind, "META-INF/manifest.xml": listing, "content.xml": content, **files})


@needs_libreoffice
def test_files_are_converted_side_by_side():
    with ThreadPoolExecutor(2) as pool:
        rich, opened = pool.map(read_one, ("a.doc", "a.odt"), (RTF, odt("<text:p>So ordered.</text:p>")))
    assert rich.text == "The café pays $4,500[1] in tenfive days.\n\n1 By cheque."
    assert (marked(rich, "removed"), opened.text) == ([("struck", "ten")], "So ordered.")


@needs_libreoffice
def test_word_2003_xml():
    body = "<w:body><w:p><w:r><w:t>So ordered.</w:t></w:r></w:p></w:body>"
    root = f'<w:wordDocument xmlns:w="http://schemas.microsoft.com/office/word/2003/wordml">{body}</w:wordDocument>'
    assert read_one("a.doc", f'<?xml version="1.0"?>{root}').text == "So ordered."


@needs_libreoffice
def test_a_damaged_file_is_not_taken_for_text():
    assert read_one("a.doc", DOC + b"Some words. " * 100).reason == "corrupt"


@needs_libreoffice
@pytest.mark.parametrize(("name", "words"), [("opinion_doc.doc", "Dickson"), ("opinion_wpd.wpd", "SHEPARD")])
def test_real_opinions(shared, name, words):
    (document,) = read_documents(shared / "data/formats" / name, Config())
    assert words in document.text


@needs_libreoffice
def test_nothing_that_a_file_links_to_is_fetched(tmp_path):
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def parse_request(self):
            asked.append(self.raw_requestline)
            self.close_connection = True

    (tmp_path / "other.txt").write_text("Not part of the document.")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/a.png"
        sections = "".join(
            f'<text:section text:name="s{n}"><text:section-source xlink:href="{link}"/><text:p/></text:section>'
            for n, link in enumerate((url, (tmp_path / "other.txt").as_uri()))
        )
        picture = f'<drawing:frame><drawing:image xlink:href="{url}"/></drawing:frame>'
        rich = rb'{\rtf1 Text.{\field{\*\fldinst INCLUDEPICTURE "%s" \\d}{\fldrslt}}\par}' % url.encode()
        background = (
            f'<style:paragraph-properties><style:background-image xlink:href="{url}"/></style:paragraph-properties>'
        )
        styles = f'<style:style style:name="P" style:family="paragraph">{background}</style:style>'
        opened = odt(f'<text:p text:style-name="P">Text.{picture}</text:p>{sections}', styles=styles)
        texts = [read_one("a.odt", opened).text, read_one("a.rtf", rich).text]
        server.shutdown()
    assert (texts, asked) == (["Text.", "Text."], [])


@pytest.mark.parametrize(
    ("name", "data"), [("a", RTF), ("a.txt", DOC), ("a.WPD", b"\xffWPC" + bytes(12)), ("a.odt", odt(""))], ids=range(4)
)
def test_without_libreoffice_the_refusal_says_to_install_it(name, data, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    failure = read_one(name, data)
    assert (failure.reason, failure.doc_id) == ("unsupported_format", name)
    assert "install LibreOffice" in failure.message


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-in is a shell script")
def test_a_conversion_that_hangs_is_ended_with_its_children(monkeypatch, tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    (tmp_path / "soffice").write_text(f"#!/bin/sh\nsleep 600 > '{pipe}' &\nwait\n")
    (tmp_path / "soffice").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    with open(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        assert read_one("a.rtf", RTF, document_timeout=1).reason == "timeout"
        os.set_blocking(reader.fileno(), True)
        assert reader.read() == b""  # It would wait while the child held the pipe open.


@pytest.mark.parametrize(
    ("name", "data", "reason"),
    [
        ("a.rtf", RTF[:-20], "truncated"),
        ("a.odt", odt("")[:-20], "truncated"),
        ("a.odt", odt("", "<manifest:encryption-data/>"), "encrypted"),
        ("a.odt", odt("", large="a" * 1_100_000), "too_large"),
        ("a.docx", b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "encrypted"),
        ("a.wpd", b"\xffWPC" + bytes(8) + b"\1\2", "encrypted"),
        ("a.wpd", b"\xffWPC" + bytes(6) + b"\2" + bytes(9) + b"\0\1\0\0", "truncated"),
    ],
    ids=range(7),
)
def test_refusals_that_need_no_conversion(name, data, reason):
    assert read_one(name, data, max_document_mb=1).reason == reason


def rtf_field(code, result):
    return rf"{{\field{{\*\fldinst {{\rtlch\af0 {code}}}}}{{\fldrslt {result}}}}}"


LETTER = (
    r"{\rtf1\ansi{\colortbl;\red0\green0\blue0;\red255\green255\blue255;}{\*\bkmkstart rent}Rent.{\*\bkmkend rent}\par "
    + rtf_field(r'DATE \\@ "d MMMM yyyy"', "4 March 2019")
    + rf", {rtf_field('FILENAME', 'lease.rtf')}, clause {rtf_field('REF rent', '9')}.\par "
    + r"To {\highlight1 Ada} and {\cf1\chcbpat1 Bo}{\cf2  Cy}.{\*\atnauthor A}\chatn{\*\annotation Too low.}\par}"
)


@needs_libreoffice
def test_rich_text_keeps_its_stored_fields_and_its_secrets():
    document = read_one("a.rtf", LETTER)
    assert document.text == "Rent.\n\n4 March 2019, lease.rtf, clause 9.\n\nTo █ and █ Cy.\n\nToo low."
    assert marked(document, "removed") == [("hidden", "Cy"), ("comment", "Too low.")]
    assert marked(document, "link") == [("rent", "9")]


@needs_libreoffice
def test_a_word_97_file_keeps_its_stored_fields(tmp_path):
    (tmp_path / "a.rtf").write_text(LETTER)
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    subprocess.run(["soffice", profile, "--headless", "--convert-to", "doc", "a.rtf"], cwd=tmp_path, check=True)
    text = read_one("b.doc", (tmp_path / "a.doc").read_bytes()).text
    assert ", a.rtf, " in text
    assert "To █ and █" in text


@needs_libreoffice
def test_word_2003_xml_keeps_its_stored_fields_and_its_secrets():
    field = '<w:fldSimple w:instr=" DATE "><w:r><w:t>4 March 2019</w:t></w:r></w:fldSimple>'
    secret = '<w:r><w:rPr><w:highlight w:val="black"/></w:rPr><w:t>Ada</w:t></w:r>'
    root = (
        '<w:wordDocument xmlns:w="http://schemas.microsoft.com/office/word/2003/wordml"><w:body><w:p>{}</w:p></w:body>'
    )
    assert (
        read_one("a.doc", f'<?xml version="1.0"?>{root.format(field + secret)}</w:wordDocument>').text
        == "4 March 2019█"
    )


@needs_libreoffice
def test_an_opendocument_file_is_read_as_it_last_showed():
    styles = """<style:style style:name="Navy" style:family="section" xmlns:fo="{0}">
        <style:section-properties fo:background-color="#000080"/></style:style>
        <style:style style:name="White" style:family="text" xmlns:fo="{0}">
        <style:text-properties fo:color="#ffffff"/></style:style>"""
    body = """<text:p><text:date>4 March 2019</text:date>, <text:file-name>lease.odt</text:file-name></text:p>
        <text:section text:name="a" text:display="condition" text:condition="ooow:x==1" text:is-hidden="true">
        <text:p>Fallback.</text:p></text:section>
        <text:section text:name="b" text:display="condition" text:condition="ooow:x==2">
        <text:p>Kept.</text:p></text:section>
        <text:section text:name="c" text:style-name="Navy"><text:p><text:span text:style-name="White">Seen.</text:span>
        </text:p></text:section>"""
    document = read_one(
        "a.odt", odt(body, styles=styles.format("urn:oasis:names:tc:opendocument:xmlns:xsl-fo-compatible:1.0"))
    )
    assert (document.text, marked(document, "removed")) == ("4 March 2019, lease.odt\n\nKept.\n\nSeen.", [])
