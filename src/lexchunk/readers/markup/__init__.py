"""HTML, XML and Markdown, laid out as text with the structure that they declare."""

from lexchunk.config import Config
from lexchunk.readers.content import Content, is_markup, is_submission
from lexchunk.readers.markup.gpo_text import with_gpo_tags
from lexchunk.readers.raw import storable


def read_field(text: str, config: Config) -> Content:
    """Text that nothing names as markup or prose."""
    return read_markup(text, config) if is_markup(text) else with_gpo_tags(Content(storable(text)))


def read_markup(text: str, config: Config, *, must_be_xml: bool = False) -> Content:
    # Plain text has no need to load lxml and the vocabularies.
    from lexchunk.readers.markup.edgar import lay_out_submission
    from lexchunk.readers.markup.parsers import lay_out

    text = storable(text)
    if is_submission(text):
        return lay_out_submission(text, config)
    return with_gpo_tags(lay_out(text, config, must_be_xml=must_be_xml))


def read_markdown(text: str, config: Config) -> Content:
    from lexchunk.readers.markup.markdown import lay_out_markdown  # Only Markdown needs its parser.

    return lay_out_markdown(storable(text), config)
