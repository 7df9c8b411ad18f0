"""Shortens a part's XML before it is parsed. Most of it is the same few properties, written again for each run."""

import re
from functools import cache

from lexchunk.readers.word.elements import KEY, W

# A paragraph, run or cell; its properties, unless they hold a tracked change or a section's; and a run's only text.
_FOLDABLE = re.compile(
    rb"""<w:(p|r|tc) (?: \ w[\w:]++="\w*+" )*+ >
         (?: \s*+ ( <w:\1Pr> (?: <(?!/?w:\1Pr|w:sectPr) [^<]*+ | \s++ )*+ </w:\1Pr> ) )?
         (?: \s*+ <w:t(?:\ xml:space="preserve")?> ( [^<]*+ </w:t> ) \s*+ </w:r> )?""",
    re.VERBOSE,
)
# In a comment, an instruction, a DTD or a CDATA section, what looks like a tag is none. The first two can go.
_NOT_A_TAG = re.compile(rb"<[!?](?!xml )")
_REMARK = re.compile(rb"<(?:!--.*?(?:-->|\Z)|\?(?!xml ).*?(?:\?>|\Z))", re.DOTALL)


def folded(data: bytes, first_key: int) -> bytes | None:
    """The part with each set of properties moved to a last child of the root, and a `KEY` for it on its users.

    A run that is only text becomes that text: `<w:r><w:rPr><w:b/></w:rPr><w:t>Rent</w:t></w:r>` gives
    `<w:t KEY="7">Rent</w:t>`. None if the part can't be shortened.
    """
    if b"</w:p>" not in data:
        return None
    if _NOT_A_TAG.search(data) and _NOT_A_TAG.search(data := _REMARK.sub(b"", data)):
        return None
    keys: dict[bytes, int] = {}

    @cache
    def opening(name: bytes, properties: bytes | None, is_text: bool) -> bytes:
        if not properties and not is_text:
            return b"<w:%s>" % name
        key = keys.setdefault(properties or b"<w:rPr/>", first_key + len(keys))
        return b'<w:%s %s="%d">' % (b"t" if is_text else name, KEY, key)

    content, closing, root_name = data.rpartition(b"</")
    pieces = _FOLDABLE.split(content)
    pieces[1::4] = map(opening, pieces[1::4], pieces[2::4], map(bool, pieces[3::4]))
    del pieces[2::4]
    pieces += (b'<properties xmlns:w="%s">' % W.strip("{}").encode(), *keys, b"</properties>", closing, root_name)
    return b"".join(filter(None, pieces))
