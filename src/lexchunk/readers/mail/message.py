"""A message as a document: the headers that a mail program shows, then its body."""

import email.utils
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from email.message import Message

from lexchunk.config import Config
from lexchunk.model.source import Mark, SourceDocument
from lexchunk.readers.content import Content
from lexchunk.readers.mail.bodies import joined, shown_parts, with_writers
from lexchunk.readers.mail.parts import attachments, decoded, file_name, header, is_body, parse_mail, text_of
from lexchunk.readers.markup import read_markup

_PEOPLE = ("from", "to", "cc", "bcc")
_BETWEEN_SEMICOLONS = re.compile(r'(?:"[^"]*+"|[^;])++')
# Pythons with this flag give no address at all for a list with one fault in it, unless they are told not to be strict.
_LENIENT = {"strict": False} if getattr(email.utils, "supports_strict_parsing", False) else {}
_REPLY = re.compile(r"(?:re|aw|sv|antw|rif|r|odp|vs|fwd?|wg|tr|rv) ?:", re.IGNORECASE)
_MOST_PEOPLE = 20


def read_message(data: bytes, doc_id: str, config: Config) -> SourceDocument:
    message = parse_mail(data, config)
    people = {name: [one for value in message.get_all(name, []) for one in _people(value)] for name in _PEOPLE}
    parties = tuple(dict.fromkeys(name or address for key in _PEOPLE for name, address in people[key]))
    subject, sent, replies_to = (header(message, name) for name in ("subject", "date", "in-reply-to"))
    shown = {key: "; ".join(f"{name} <{at}>".strip() if at else name for name, at in people[key]) for key in _PEOPLE}
    attached = "; ".join(filter(None, map(file_name, attachments(message))))
    bodies, is_reply = list(shown_parts(message, config)), bool(replies_to or _REPLY.match(subject))
    whole = joined(
        [
            _headers(shown | {"date": sent, "subject": subject, "attachments": attached}),
            *(with_writers(body, parties[:_MOST_PEOPLE] * is_reply, is_reply=is_reply) for body, _ in bodies),
        ]
    )
    when = None
    with suppress(ValueError, OverflowError):
        when = email.utils.parsedate_to_datetime(sent)
    addresses = {name: [address for _, address in people[name] if address] for name in _PEOPLE}
    metadata = addresses | {
        "from": next(iter(addresses["from"]), None),
        "date": when and when.isoformat(),
        "subject": subject,
        "message_id": header(message, "message-id"),
        "in_reply_to": replies_to,
    }
    return whole.document(
        doc_id,
        bodies[-1][1] if bodies else None,
        metadata=json.dumps({name: value for name, value in metadata.items() if value}, ensure_ascii=False),
        date_filed=when.date() if when else None,
        doc_type="correspondence",
        title=subject or None,
        parties=parties,
    )


def read_web_archive(data: bytes, doc_id: str, config: Config) -> SourceDocument:
    """MHTML: a page with its pictures and styles, packed as a mail is."""
    page = next(filter(is_body, parse_mail(data, config).walk()), Message())
    text, encoding = text_of(page, config, is_html=True)
    return read_markup(text, config).document(doc_id, encoding)


def _headers(values: dict[str, str]) -> Content:
    text = "\n".join(f"{name.capitalize()}: {value}" for name, value in values.items() if value)
    lines = (Mark("paragraph", *line.span()) for line in re.finditer(".+", text))
    return Content(text, (Mark("message", 0, len(text), "headers"), *lines))


def _people(value: str) -> Iterator[tuple[str, str]]:
    """Each name and address. Outlook parts them by semicolons, and its exports may have names alone."""
    for piece in _BETWEEN_SEMICOLONS.findall(value):
        found = []
        with suppress(RecursionError):
            found = email.utils.getaddresses([piece], **_LENIENT) if "@" in piece else []
        if not any("@" in address for _, address in found):
            yield from [(name, "")] if (name := decoded(piece).strip('"')) else []
            continue
        surname = ""  # `Vale, Bo <bo@example.org>` is parsed as two.
        for name, address in found:
            if "@" in address:
                yield from [(surname, "")] if surname and not name else []
                yield decoded(f"{surname}, {name}" if surname and name else name), address
                surname = ""
            else:
                surname = decoded(f"{surname} {name or address}")
        yield from [(surname, "")] if surname else []
