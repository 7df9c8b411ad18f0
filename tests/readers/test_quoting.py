"""In each body, the words `zero`, `one` and `two` stand in text of that depth."""

import re
from email.message import EmailMessage

import pytest

from lexchunk import Config
from lexchunk.chunking import chunk_document
from tests.readers.samples import read_one

DEPTHS = {"zero": 0, "one": 1, "two": 2}
OUTLOOK = "From: Bo Vale <bo@example.org>\nSent: Monday, May 3, 2021 9:00 AM\nTo: Ada\nSubject: Lease"
LONG = "The tenant must pay the whole of the rent on the first day of"
PLAIN = {
    "marks": "We deny zero\n> you owe one\n>> we paid two\n> not so one\nand that is zero",
    "spaced marks": "Zero.\n\n  > Rent one is due\n  > > Rent two is paid",
    "bottom-posted": "On 3 May 2021, Bo Vale wrote:\n> Is it one?\n\nIt is zero.",
    "outlook": f"We deny zero\n{OUTLOOK}\n\nYou owe one\n\n{OUTLOOK}\nWe paid two",
    "divider": f"Zero.\n\n-----Original Message-----\n{OUTLOOK}\n\nOne.\n\n________________\n{OUTLOOK}\n\nTwo.",
    "a colon": f"No: it is zero.\n{OUTLOOK}\n\nTo: be clear, one.\n\n{OUTLOOK}\n\nTwo.",
    "divider alone": "Zero.\n\n----- Original Message -----\nYou owe one.",
    "outlook with marks": f"See zero.\n\n-----Original Message-----\n{OUTLOOK}\n\n> Pay one\nno, zero\n> Pay one",
    "outlook in marks": "Zero\n> One.\n>\n> From: Ada\n> Sent: 2 May 2021\n> To: Bo\n>\n> Two.\nZero again",
    "bold labels": "Zero.\n\n*From:* Bo\n*Sent:* 3 May 2021 09:00\n*To:* Ada; Cy;\nDi\n*Subject:* Lease\n\nOne.",
    "german": "Zero.\n\nVon: Bo\nGesendet: Montag, 3. Mai 2021 09:00\nAn: Ada\nBetreff: Miete\n\nOne.",
    "french": "Zero.\n\nDe\xa0: Bo\nEnvoyé\xa0: lundi 3 mai 2021 09:00\nÀ\xa0: Ada\nObjet\xa0: Bail\n\nOne.",
    "chinese": "Zero.\n\n发件人：Bo\n发送时间：2021年5月3日 9:00\n收件人：Ada\n主题：租约\n\nOne.",
    "mac outlook": "Zero.\n\nFrom: Bo Vale\nDate: Monday, 3 May 2021 at 09:00\nTo: Ada\nSubject: Lease\n\nOne.",
    "notes": "Zero.\n\n\tTo: Ada\n\tcc:\n\tSubject: Lease\n\nOne.",
    "gmail forward": "Zero.\n\n-- Forwarded message --\nFrom: Bo <bo@example.org>\nDate: Mon, May 3, 2021\n"
    "Subject: Lease\nTo: Ada\n\nOne.\n\nOn Sun, May 2, 2021 at 9:00 AM Ada <\nada@example.org> wrote:\n\n> Two.",
    "thunderbird forward": "Zero.\n-- Forwarded Message --\nSubject: \tLease\nDate: \tMon, 3 May 2021 09:00\n"
    "From: \tBo <bo@example.org>\nTo: \tAda\n\nOne.",
    "mutt forward": "----- Forwarded message from Bo -----\n\nOne.\n\n----- End forwarded message -----\n\nZero.",
    "apple reply": "Zero.\n\n> On 3 May 2021, at 09:00, Bo <bo@example.org> wrote:\n>\n> One.\n>\n>> Two.",
    "apple forward": "Zero.\n\nBegin forwarded message:\n\n> From: Bo <bo@example.org>\n> Subject: Lease\n"
    "> Date: 3 May 2021 at 09:00\n>\n> One.",
    "no marks": "Zero.\n\nOn Monday, May 3, 2021, 09:00:00 AM EDT, B. Vale <bo@example.org> wrote:\n\nOne.\n\n"
    "Le 2 mai 2021 à 09:00, Ada a écrit :\nTwo.",
    "a recipient's name": "Zero.\n\nOn 3 May 2021, Bo Vale wrote:\n\nOne.",
    "a list": "See zero.[1]\n\n> Ada,\n>\n> 1. Is it one?\n>\n> 2\n>\n> Regards\n\nZero.",
    "no date": "Zero.\n\nBo Vale <bo@example.org> wrote:\n\nOne.",
    "no time": "Zero.\n\nFrom: Bo Vale\nDate: 3 May 2021\nTo: Ada\nSubject: Lease\nQuestion: is it one?",
    "a request": "Send this zero to Bo Vale <bo@example.org>:\n\nZero.",
    "no verb": "Zero.\n\n2021-05-03 9:00 GMT+02:00 B. Vale <bo@example.org>:\n\nOne.",
    "wrapped again": f"> {LONG} each month,\none\n> and so on.",
    "a short answer": f"> {LONG} month one\nzero\n> Next one.",
    "a letter is no mail": "Zero.\n\nOn 3 March 2020, the judge wrote:\n\nZero.",
    "a journey": "Zero.\n\nFrom: London\nTo: Paris\nDate: 4 May 2021 10:00\n\nZero.",
    "an absence": "From: 3 May 2021 09:00\nTo: 4 May 2021 17:00\nSubject: Leave\n\nZero.",
    "a comparison": "It is zero if the sum is\n> $10,000 zero, or the term is\n>= 5 years zero.",
    "an escaped From": "It is zero.\n>From zero on, write.\nZero.",
    "a quoted sum": "You said:\n> $10,000 one\nNo, zero.",
}
HTML_HEADERS = "<b>From:</b> Bo Vale<br><b>Sent:</b> 03 May 2021 09:00<br><b>To:</b> Ada<br><b>Subject:</b> Lease"
HTML = {
    "gmail": '<div>Zero</div><div class="gmail_quote"><div>On Mon, 3 May 2021 at 09:00, Bo wrote:<br></div>'
    "<blockquote>pay one<blockquote>paid two</blockquote></blockquote><div>never zero</div></div>",
    "gmail forward": '<div class="gmail_quote"><div>-- Forwarded message --<br>From: Bo &lt;bo@example.org&gt;'
    "<br>Date: 3 May 2021<br>Subject: Lease</div><div>One</div></div><div>Zero</div>",
    "an indent": '<p>Zero</p><blockquote style="margin:0 0 0 40px;border:none;padding:0px">Zero</blockquote>',
    "nothing else": "<body><blockquote type=cite><h1>Terms</h1><p>One.</p></blockquote></body>",
    "outlook": f"<p>We deny zero</p><hr><div>{HTML_HEADERS}</div><p>you owe one</p><p>{HTML_HEADERS}<br>two</p>",
    "one paragraph": f"<p>We deny zero<br>{HTML_HEADERS}<br>you owe one</p>",
    "headers in a table": "<p>Zero.</p><table><tr><th>Subject:<td>Lease<tr><th>Date:<td>3 May 2021 09:00"
    "<tr><th>From:<td>Bo &lt;bo@example.org&gt;</table><p>One.</p>",
    "in a cell": "<table><tr><td>Zero<blockquote>pay one</blockquote>no, zero<td>Zero<tr><td>A<td>B</table>",
    "marks": "<div>Zero<br>&gt; pay one<br>&gt;&gt; paid two<br>never zero</div>",
    "apple": "<div>Zero.<blockquote type=cite><div>On 3 May 2021, at 09:00, Bo &lt;bo@example.org&gt; wrote:</div><br>"
    "<div>One.</div></blockquote></div>",
}


def chunks_of(body, subject="Re: Lease", **options):
    message = EmailMessage()
    message["From"], message["To"], message["Subject"] = "Ada <ada@example.org>", "Bo Vale <bo@example.org>", subject
    message.set_content(body, **options)
    return chunk_document(read_one("a.eml", message.as_bytes()), Config()).chunks


def check_depths(body, **options):
    counts = re.compile(r"\b(?:zero|one|two)\b", re.IGNORECASE)
    chunks = chunks_of(body, **options)
    found = [(word.lower(), chunk.quote_depth) for chunk in chunks for word in counts.findall(chunk.text)]
    assert found == [(word.lower(), DEPTHS[word.lower()]) for word in counts.findall(body)]
    assert not any(chunk.section_path or chunk.footnote_label for chunk in chunks)


@pytest.mark.parametrize("name", PLAIN)
def test_plain_text(name):
    check_depths(PLAIN[name])


@pytest.mark.parametrize("name", HTML)
def test_html(name):
    check_depths(HTML[name], subtype="html")


def test_flowed_lines_are_joined_only_within_a_quotation():
    body = "> Pay one \n> now \nnever zero \nat all.\n"
    check_depths(body, params={"format": "flowed"})
    assert [chunk.text for chunk in chunks_of(body, params={"format": "flowed"})[1:]] == [
        *("Pay one now", "never zero at all.")
    ]


def test_thresholds_in_a_first_message_are_no_quotation():
    (_, chunk) = chunks_of("The discounts are:\n\n> 5 years, 10%\n> 10 years, 20%", subject="Discounts")
    assert (chunk.quote_depth, chunk.text.count(">")) == (0, 2)


def test_headers_keep_to_themselves_and_an_attribution_goes_with_its_quotation():
    chunks = chunks_of(
        f"agreed.\n\nOn 3 May 2021, Bo Vale wrote:\n> Sign it.\n>\n> {OUTLOOK}".replace("\nS", "\n> S").replace(
            "\nTo", "\n> To"
        )
        + "\n> here it is."
    )
    assert [(chunk.quote_depth, chunk.text[-32:]) for chunk in chunks] == [
        (0, "@example.org> Subject: Re: Lease"),
        (0, "agreed."),
        (1, "ay 2021, Bo Vale wrote: Sign it."),
        (2, "1 9:00 AM To: Ada Subject: Lease"),
        (2, "here it is."),
    ]


def test_a_sign_off_is_no_heading():
    body = "The deed is enclosed for you to sign.\n\nBest Regards\n\nAda Lovell\n\nThis message may be privileged."
    assert chunks_of(body)[-1].section_path == ()
    assert "Best Regards" in " ".join(chunk.text for chunk in chunks_of(body))
