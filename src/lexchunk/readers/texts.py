"""Files of text: plain, Markdown, HTML and XML."""

from lexchunk.config import Config
from lexchunk.model.source import SourceDocument
from lexchunk.readers import markup
from lexchunk.readers.decoding import decode_file


def read_text(data: bytes, doc_id: str, config: Config) -> SourceDocument:
    text, encoding = decode_file(data, config.encoding)
    return markup.read_field(text, config).document(doc_id, encoding)


def read_markdown(data: bytes, doc_id: str, config: Config) -> SourceDocument:
    text, encoding = decode_file(data, config.encoding)
    return markup.read_markdown(text, config).document(doc_id, encoding)


def read_html(data: bytes, doc_id: str, config: Config, *, must_be_xml: bool = False) -> SourceDocument:
    text, encoding = decode_file(data, config.encoding, markup=True)
    return markup.read_markup(text, config, must_be_xml=must_be_xml).document(doc_id, encoding)


def read_xml(data: bytes, doc_id: str, config: Config) -> SourceDocument:
    return read_html(data, doc_id, config, must_be_xml=True)
