import json
from datetime import date
from email.message import EmailMessage

import pytest
from asn1crypto import cms

from lexchunk import Config
from lexchunk.chunking import chunk_document
from lexchunk.readers import UnreadableError
from tests.readers.samples import docx, marked, outcomes, read, read_one, zipped
from tests.readers.word.building import paragraph

BODY = "The hearing on Peña’s motion is moved to 14 May. Please confirm that you will attend."
SEPARATOR = b"From ada@example.org Mon May  3 09:00:00 2021\n"


def signed(data):
    inner = {"content_type": "data", "content": data}
    content = {"version": "v1", "digest_algorithms": [], "encap_content_info": inner, "signer_infos": []}
    return cms.ContentInfo({"content_type": "signed_data", "content": content}).dump()


SIGNED = signed(b"Content-Type: text/plain\r\n\r\nWe accept.")
ENVELOPE = bytes.fromhex("300b06092a864886f70d010703")


def mail(body=BODY, subject="Hearing in Peña", **options):
    message = EmailMessage()
    message["From"], message["To"] = "Ada Núñez <ada@example.org>", '"Vale, Bo" <bo@example.org>, clerk@example.org'
    message["Subject"], message["Date"] = subject, "Mon, 03 May 2021 23:30:00 -0700"
    message.set_content(body, **options)
    return message


def with_attachments():
    message = mail()
    message.add_alternative(f"<html><body><p>{BODY}<img src=cid:logo></p></body></html>", subtype="html")
    message.get_payload()[1].add_related(b"\x89PNG", "image", "png", cid="<logo>")
    for name, data in [
        *(("order.docx", docx(paragraph("So ordered."))), ("../.order.docx", docx(paragraph("Vacated.")))),
        *(("scan.gif", b"GIF89a"), ("Pièces.zip", zipped({"a.txt": "One."}))),
    ]:
        message.add_attachment(data, "application", "octet-stream", filename=name)
    message.add_attachment("Sąd orzekł.", filename="note.txt", charset="iso-8859-2")
    message.add_attachment(mail("Forwarded."))
    for number, part in enumerate(filter(lambda part: part.get_content_maintype() == "multipart", message.walk())):
        part.set_boundary(f"boundary{number}")
    return message.as_bytes()


def test_headers_become_fields():
    document = read_one("notice.eml", mail().as_bytes())
    assert (document.doc_id, document.record, document.doc_type) == ("notice.eml", None, "correspondence")
    assert (document.title, document.date_filed) == ("Hearing in Peña", date(2021, 5, 3))
    assert document.parties == ("Ada Núñez", "Vale, Bo", "clerk@example.org")
    assert json.loads(document.metadata) == {
        "from": "ada@example.org",
        "to": ["bo@example.org", "clerk@example.org"],
        "date": "2021-05-03T23:30:00-07:00",
        "subject": "Hearing in Peña",
    }
    assert document.text.startswith("From: Ada Núñez <ada@example.org>\n")


@pytest.mark.parametrize("charset", ["utf-8", "cp1252", "utf-16"])
@pytest.mark.parametrize("transfer", ["base64", "quoted-printable"])
def test_the_body_is_decoded(charset, transfer):
    message = mail()
    message.set_content(BODY.encode(charset), "text", "plain", cte=transfer, params={"charset": charset})
    assert read_one("a.eml", message.as_bytes()).text.endswith(f"\n\n{BODY}")


def test_a_careless_message_is_read():
    data = (
        "From: Peña, José\r\nTo: A; B\r\nDate: soon\r\nContent-Type: text/plain; charset=us-ascii\r\n\r\n“Yes” to § 2."
    )
    document = read_one("a.eml", data.encode("cp1252"))
    assert (document.parties, document.date_filed) == (("Peña, José", "A", "B"), None)
    assert document.text.endswith("“Yes” to § 2.")


def test_each_attachment_is_a_document_and_fails_alone():
    message, *others = read("notice.eml", with_attachments())
    assert message.text.count("The hearing") == 1
    assert marked(message, "paragraph")[-1] == (0, BODY)
    assert [name.removeprefix("notice.eml/") for name in outcomes(others)] == [
        *("order.docx", "order (2).docx", "unsupported_format", "Pièces.zip/a.txt", "note.txt", "attachment.eml")
    ]
    assert (others[1].text, others[2].record, others[4].text.strip()) == ("Vacated.", "scan.gif", "Sąd orzekł.")


@pytest.mark.parametrize("name", ['="Pièce.txt"', '="=?iso-8859-1?q?Pi=E8ce.txt?="', "*=utf-8''Pi%C3%A8ce.txt"])
def test_every_spelling_of_an_attachments_name(name):
    assert outcomes(read("a.eml", f"Content-Disposition: attachment;\n filename{name}\n\nOne."))[1] == "a.eml/Pièce.txt"


def test_a_large_picture_in_the_body_is_a_document():
    message = mail('<p>See <img src="cid:logo"><img src="cid:scan"></p>', subtype="html")
    for name, size in (("logo", 100), ("scan", 200_000)):
        message.add_related(b"GIF89a" + bytes(size), "image", "gif", cid=f"<{name}>", params={"name": f"{name}.gif"})
    assert [item.record for item in read("a.eml", message.as_bytes())] == [None, "scan.gif"]


def test_a_new_name_is_no_other_attachments():
    message = mail()
    for name in ("a.txt", "a.txt", "a (2).txt", "a.txt"):
        message.add_attachment("One.", filename=name)
    names = [name.removeprefix("m.eml/") for name in outcomes(read("m.eml", message.as_bytes()))[1:]]
    assert names == ["a.txt", "a (3).txt", "a (2).txt", "a (4).txt"]


def test_a_signed_attachment_is_opened_and_an_encrypted_one_fails_alone():
    message = mail()
    for name, data in [("deed.txt.p7m", signed(b"Signed.")), ("smime.p7m", SIGNED), ("secret.p7m", ENVELOPE)]:
        message.add_attachment(data, "application", "pkcs7-mime", filename=name)
    body, deed, inner, secret = read("a.eml", message.as_bytes())
    assert body.text.endswith(BODY)
    assert (deed.doc_id, deed.text, inner.text) == ("a.eml/deed.txt.p7m/deed.txt", "Signed.", "We accept.")
    assert secret.reason == "encrypted"


@pytest.mark.parametrize(
    ("value", "parties"),
    [
        ("a@x.org; b@y.org;", ("a@x.org", "b@y.org")),
        ("a@x.org,, b@y.org,", ("a@x.org", "b@y.org")),
        ('"Lee; Ann" <a@x.org>; Cy Dunn; Vale, Bo <b@y.org>', ("Lee; Ann", "Cy Dunn", "Vale, Bo")),
        ("Counsel: a@x.org, b@y.org;", ("a@x.org", "b@y.org")),
    ],
)
def test_lists_of_people(value, parties):
    document = read_one("a.eml", f"To: {value}\nIn-Reply-To: <1@x.org>\n\nOne.")
    assert document.parties == parties
    assert json.loads(document.metadata) == {"to": ["a@x.org", "b@y.org"], "in_reply_to": "<1@x.org>"}


def test_quote_marks_and_soft_breaks_are_in_no_sentence():
    quoted = "You wrote:\n\n> The tenant must give notice in writing before the end of\n> the term of the lease.\n"
    chunks = chunk_document(read_one("a.eml", mail(quoted).as_bytes()), Config()).chunks
    assert any("before the end of the term" in chunk.text for chunk in chunks)
    flowed = mail("Indemni \nfication applies.\n", params={"format": "flowed", "delsp": "yes"})
    assert read_one("a.eml", flowed.as_bytes()).text.endswith("Indemnification applies.")


def test_a_message_in_a_mailbox_keeps_its_id():
    first, second = mail("One.\n\nFrom now on, write.\n>From here.").as_bytes(), mail("Two.").as_bytes()
    both = read("box.mbox", SEPARATOR + first + b"\n" + SEPARATOR + second)
    assert both[0].text.endswith("One.\n\nFrom now on, write.\nFrom here.")
    assert outcomes(read("box.mbox", SEPARATOR + b"Status: RO\n" + second)) == [both[1].doc_id]
    assert both[0].doc_id != both[1].doc_id


@pytest.mark.parametrize(
    "line",
    [
        b"From - Mon May 03 09:00:00 2021\r\n",
        b"From 17@xxx Mon May 03 09:00:00 +0000 2021\n",
        b'From "Ada N"@example.org Mon, 3 May 2021 09:00:00 GMT\n',
        b"From MAILER-DAEMON 2021-05-03 09:00:00\n",
    ],
)
def test_every_spelling_of_a_mailboxs_separator(line):
    one = b"Message-ID:\n <%d@x.org>\n\nFrom Monday we open at 9:00\nNote: bring it.\n\n"
    first, second = read("a.mbox", line + one % 1 + line + one % 2)
    assert first.text == second.text == "From Monday we open at 9:00\nNote: bring it."
    assert first.doc_id != second.doc_id


def test_mail_is_known_without_an_extension_but_a_memorandum_is_no_mail():
    assert read_one("1620.M2", b"Return-Path: <ada@example.org>\n" + mail().as_bytes()).title == "Hearing in Peña"
    assert read_one("Inbox", SEPARATOR + mail().as_bytes()).title == "Hearing in Peña"
    assert read_one("a.eml", SEPARATOR + mail().as_bytes()).doc_id == "a.eml"
    assert read_one("memo.txt", "From: Ada\nTo: Bo\n\nText.").metadata is None


def test_a_web_archive_is_its_page_also_inside_a_docx():
    page = mail("<html><p>Fee of €5.</p></html>", subtype="html", cte="quoted-printable").as_bytes()
    assert read_one("a.mht", page).text == "Fee of €5."
    assert read_one("a.docx", docx('<w:altChunk r:id="0"/>', files={"aFChunk:a.mht": page})).text == "Fee of €5."


def nested(depth):
    opening = (b"Content-Type: multipart/mixed; boundary=b%d\n\n--b%d\n" % (n, n) for n in range(depth))
    return b"".join([*opening, b"\nText.", *(b"\n--b%d--" % n for n in reversed(range(depth)))])


@pytest.mark.parametrize(
    ("name", "data", "reason"),
    [
        ("a.eml", with_attachments()[:-200], "truncated"),
        ("a.eml", b"Content-Type: application/pkcs7-mime\n\n" + ENVELOPE, "encrypted"),
        ("a.eml", b"Content-Type: application/pkcs7-mime\n\n" + SIGNED[:-9], "corrupt"),
        ("a.eml", nested(60), "too_deep"),
        ("a.eml", nested(1100), "too_deep"),
        ("a.eml", b"Subject: a\n\n" + b"a" * 1_100_000, "too_large"),
        ("a.mbox", b"Dear Sir", "corrupt"),
        ("a.mbox", SEPARATOR + mail().as_bytes() + SEPARATOR + mail().as_bytes()[:-9], "truncated"),
        ("a.mbox", SEPARATOR + mail().as_bytes() + SEPARATOR + b"Subject: a\n", "truncated"),
        ("a.mbox", SEPARATOR + with_attachments().rpartition(b"--boundary0--")[0], "truncated"),
        ("a.mbox", SEPARATOR + mail().as_bytes() + SEPARATOR, "truncated"),
        ("a.mbox", SEPARATOR + b"Content-Length: 900\n\nOne.\n", "truncated"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals(name, data, reason):
    with pytest.raises(UnreadableError) as caught:
        read(name, data, max_document_mb=1)
    assert caught.value.reason == reason


def test_limits_fail_one_message_alone():
    large = SEPARATOR + b"Subject: a\n\n" + b"Line.\n" * 200_000
    assert outcomes(read("a.mbox", large + SEPARATOR + mail().as_bytes(), max_document_mb=1))[0] == "too_large"
    forwarded = b"Content-Type: message/rfc822\n\n" * 6 + b"Subject: a\n\nText."
    assert outcomes(read("a.eml", forwarded))[-1] == "too_deep"
