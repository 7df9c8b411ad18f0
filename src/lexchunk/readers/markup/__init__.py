"""HTML, XML and DOCX, laid out as text with the structure that they declare."""

from lexchunk.config import Config
from lexchunk.readers.content import Content, is_markup
from lexchunk.readers.raw import storable


def read_field(text: str, config: Config) -> Content:
    """Text that nothing names as markup or prose."""
    return read_markup(text, config) if is_markup(text) else Content(storable(text))


def read_markup(text: str, config: Config, *, must_be_xml: bool = False) -> Content:
    from lexchunk.readers.markup.parsers import lay_out  # Plain text has no need to load lxml.

    return lay_out(storable(text), config, must_be_xml=must_be_xml)
