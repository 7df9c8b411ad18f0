"""The Government Publishing Office's plain text, which spells out a few tags: in bills, laws and the Register."""

import re

from lexchunk.model.source import Mark
from lexchunk.readers.content import Content

_HEADER = re.compile(r"From the (?:U\.S\. Government P\w++ Office|Federal Register Online)")
_HEADER_REACH = 500
_TAG = re.compile(
    r"""<(?: (?P<struck> DELETED>.*?(?:</DELETED>|\Z) )
           | (?P<side_note> <NOTE:[^<>]{0,600}+>> )
           | (?P<markup> (?:DOC|all|bullet|R0\d|/?ADDED)> ) )
      | \[\[Page\ (?:\d++\ STAT\.\ )?(?P<page>\w{1,8})\]\]""",
    re.VERBOSE | re.DOTALL,
)


def with_gpo_tags(content: Content) -> Content:
    """`<DELETED>` is round struck words, `<<NOTE: …>>` is a marginal note, and `[[Page 642]]` starts a page."""
    if content.marks or not _HEADER.search(content.text, 0, _HEADER_REACH):
        return content
    marks = (
        Mark("page", *tag.span(), tag["page"]) if tag["page"] else Mark("removed", *tag.span(), tag.lastgroup)
        for tag in _TAG.finditer(content.text)
    )
    return content._replace(marks=tuple(marks))
