import json
from datetime import UTC, datetime

import pytest
from compressed_rtf import compress

from lexchunk.readers import UnreadableError
from tests.readers.outlook import attached_file, attached_message, compound_file, message
from tests.readers.samples import docx, outcomes, read, read_one
from tests.readers.test_mail import BODY, SIGNED, mail
from tests.readers.word.building import paragraph

PAGE = f'<p>{BODY}<img src="cid:logo"></p><blockquote>May we move it?</blockquote>'
ORDER = docx(paragraph("So ordered."))
FIELDS = {
    0x001A: "IPM.Note",
    0x0037: "Hearing in Peña",
    0x0C1A: "Ada Núñez",
    0x0C1F: "/O=FIRM/CN=ADA",
    0x5D01: "ada@example.org",
    0x0039: datetime(2021, 5, 4, 6, 30, tzinfo=UTC),
    0x1000: BODY,
}
RECIPIENTS = [
    {0x0C15: 1, 0x3001: "Vale, Bo", 0x39FE: "bo@example.org"},
    {0x0C15: 1, 0x3001: "'clerk@example.org'", 0x3003: "clerk@example.org"},
]
RECEIVED = FIELDS | {0x007D: "Date: Mon, 03 May 2021 23:30:00 -0700\r\n", 0x1013: PAGE.encode("cp1252"), 0x3FDE: 1252}
ATTACHED = [attached_file("order.docx", ORDER), attached_file("logo.png", b"\x89PNG", {0x3712: "logo"})]
MSG = compound_file(message(RECEIVED, RECIPIENTS, ATTACHED))


def test_a_msg_and_an_eml_of_one_message_are_the_same():
    eml = mail()
    eml.add_alternative(PAGE, subtype="html")
    eml.add_attachment(ORDER, "application", "octet-stream", filename="order.docx")
    for ours, theirs in zip(read("a.msg", MSG), read("a.eml", eml.as_bytes()), strict=True):
        for field in ("text", "marks", "metadata", "parties", "title", "date_filed"):
            assert getattr(ours, field) == getattr(theirs, field)


def test_a_message_that_was_sent_has_its_people_from_its_properties():
    copied = [{0x0C15: 2, 0x3001: "Cy Dunn", 0x3003: "/O=FIRM/CN=CY"}, {0x0C15: 3, 0x3003: "di@example.org"}]
    document = read_one("a.msg", compound_file(message(FIELDS | {0x1042: "<1@example.org>"}, copied)))
    assert document.parties == ("Ada Núñez", "Cy Dunn", "di@example.org")
    metadata = json.loads(document.metadata)
    assert (metadata["bcc"], metadata["in_reply_to"]) == (["di@example.org"], "<1@example.org>")
    assert metadata["date"] == "2021-05-04T06:30:00+00:00"


def test_an_attached_message_is_a_document_and_a_body_may_be_rich_text():
    inner = attached_message("Re: Fees", {0x1009: compress(rb"{\rtf1\ansi The fee is \'a35.\par}")})
    _, attached = read("a.msg", compound_file(message(FIELDS, (), [inner])))
    assert (attached.doc_id, attached.text) == ("a.msg/Re: Fees.eml", "The fee is £5.")


def test_a_signed_message_is_opened():
    signed = message(FIELDS | {0x001A: "IPM.Note.SMIME", 0x1000: ""}, (), [attached_file("smime.p7m", SIGNED)])
    assert read_one("a.msg", compound_file(signed)).text.endswith("\n\nWe accept.")


def test_the_bytes_decide_the_format():
    assert outcomes(read("item", MSG)) == ["item", "item/order.docx"]
    assert read_one("a.msg", mail().as_bytes()).title == "Hearing in Peña"


@pytest.mark.parametrize("size", [0, 100, 600, len(MSG) // 2, len(MSG) - 600])
def test_a_file_that_is_cut_short_is_refused(size):
    with pytest.raises(UnreadableError, match="the Outlook file is"):
        read("a.msg", MSG[:size])


def test_real_files(shared):
    paths = sorted((shared / "data/outlook").glob("*.msg"))
    plain, with_attachment = (read(path.name, path.read_bytes()) for path in paths)
    assert plain[0].title and plain[0].parties and "\n\n" in plain[0].text
    assert plain[0].date_filed is None
    assert outcomes(with_attachment)[1:] == ["needs_ocr"]
