"""WordprocessingML for tests. Properties are written `b`, `sz=24` or `ind=left:720`."""

from tests.readers.samples import docx, read_one


def tags(properties):
    written = ""
    for item in properties.split():
        name, _, value = item.partition("=")
        attribute, _, value = value.rpartition(":")
        written += f'<w:{name} w:{attribute or "val"}="{value}"/>' if value else f"<w:{name}/>"
    return written


def run(content, properties=""):
    content = content if content.startswith("<") else f'<w:t xml:space="preserve">{content}</w:t>'
    return f"<w:r><w:rPr>{tags(properties)}</w:rPr>{content}</w:r>"


def paragraph(*contents, own="", item=None, mark="", section=None):
    """`item` is a list's id and a depth."""
    properties = tags(own) + (f"<w:numPr>{tags(f'ilvl={item[1]} numId={item[0]}')}</w:numPr>" if item else "")
    properties += f"<w:rPr>{tags(mark)}</w:rPr>" + ("" if section is None else f"<w:sectPr>{section}</w:sectPr>")
    runs = "".join(content if content.startswith("<") else run(content) for content in contents)
    return f"<w:p><w:pPr>{properties}</w:pPr>{runs}</w:p>"


def style(style_id, own="", paragraph="", run="", kind="paragraph"):
    inner = f"{tags(own)}<w:pPr>{paragraph}</w:pPr><w:rPr>{tags(run)}</w:rPr>"
    return f'<w:style w:type="{kind}" w:styleId="{style_id}">{inner}</w:style>'


def level(depth, format, template, own="", start=1):
    properties = tags(f"start={start} numFmt={format} {own}")
    return f'<w:lvl w:ilvl="{depth}">{properties}<w:lvlText w:val="{template}"/></w:lvl>'


def definition(number, *levels):
    return f'<w:abstractNum w:abstractNumId="{number}">{"".join(levels)}</w:abstractNum>'


def instance(number, definition, overrides=()):
    """`overrides` has, by depth, a number to start at or a whole level."""
    written = {at: new if isinstance(new, str) else tags(f"startOverride={new}") for at, new in dict(overrides).items()}
    inner = "".join(f'<w:lvlOverride w:ilvl="{depth}">{new}</w:lvlOverride>' for depth, new in written.items())
    return f'<w:num w:numId="{number}">{tags(f"abstractNumId={definition}")}{inner}</w:num>'


def field(code, result=None, form=""):
    def step(kind, inner=""):
        return run(f'<w:fldChar w:fldCharType="{kind}">{inner}</w:fldChar>')

    code = code if code.startswith("<") else run(f"<w:instrText>{code}</w:instrText>")
    stored = "" if result is None else step("separate") + (result if result.startswith("<") else run(result))
    return step("begin", f"<w:ffData>{form}</w:ffData>") + code + stored + step("end")


def cell(content, own=""):
    return f"<w:tc><w:tcPr>{tags(own)}</w:tcPr>{content if content.startswith('<') else paragraph(content)}</w:tc>"


def row(*cells, own=""):
    inner = "".join(content if content.startswith("<w:tc>") else cell(content) for content in cells)
    return f"<w:tr><w:trPr>{tags(own)}</w:trPr>{inner}</w:tr>"


def table(*rows, own=""):
    return f"<w:tbl><w:tblPr>{tags(own)}</w:tblPr>{''.join(rows)}</w:tbl>"


def read(*blocks, **parts):
    return read_one("a.docx", docx("".join(blocks), **parts))


def lines(*blocks, **parts):
    return read(*blocks, **parts).text.split("\n\n")


OUTLINE = definition(1, level(0, "decimal", "%1."), level(1, "decimal", "%1.%2"), level(2, "lowerLetter", "(%3)"))
NUMBERING = OUTLINE + instance(1, 1)
