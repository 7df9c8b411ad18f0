"""The formats, and which one a file is in, from its name and its first bytes. Where the two disagree, the bytes win."""

import re
from collections.abc import Collection
from functools import cache
from pkgutil import resolve_name
from typing import Any, NamedTuple

from lexchunk.readers.raw import UnreadableError

HEAD_BYTES = 1 << 16


class FileFormat(NamedTuple):
    """A format has one of three readers, named as `module:function` under `lexchunk.readers` and imported when used."""

    extensions: str
    document: str | None = None
    """`(data, doc_id, config) -> SourceDocument`, for a file that is one document."""
    records: str | None = None
    """`(OpenFile) -> RawRecords and Failures`, for a table or list of records."""
    members: str | None = None
    """`(OpenFile) -> Members`, for a file that holds several documents or other files."""
    magic: bytes | None = None
    """A pattern for the first bytes, which decides the format whatever the file's name."""


# A server's headers open a mail that has no extension, as in a Maildir. `From:` alone opens many a memorandum.
_MAIL_HEADERS = rb"(?:Return-Path: <|Delivered-To: \S+@|Received: (?:from|by) \S+\.|Message-I[Dd]: <)"
_WORD_XML = rb"(?:\xef\xbb\xbf)?(?:\s*+<\?[^>]*+>){0,3}\s*+"

FORMATS = {
    "text": FileFormat("txt text", document="texts:read_text"),
    "markdown": FileFormat("md markdown", document="texts:read_markdown"),
    "html": FileFormat("html htm xhtml", document="texts:read_html"),
    "xml": FileFormat("xml", document="texts:read_xml"),
    "fedreg": FileFormat(
        "", members="markup.federal_register:split_issue", magic=rb"[^<]{0,9}(?:<[?!][^<]*+)*+<FEDREG[\s>]"
    ),
    "docx": FileFormat("docx docm dotx", document="word.document:read_docx"),
    "jsonl": FileFormat("jsonl ndjson jsonlines", records="jsonl:read_json_file"),
    "json": FileFormat("json", records="jsonl:read_json_file"),
    "csv": FileFormat("csv tsv tab", records="delimited:read_delimited"),
    "flat_docx": FileFormat("", document="word.document:read_flat_docx", magic=_WORD_XML + rb"<pkg:package"),
    "wordml": FileFormat("", document="office:read_wordml", magic=_WORD_XML + rb"<w:wordDocument"),
    "rtf": FileFormat("rtf", document="office:read_rtf", magic=rb"(?:\xef\xbb\xbf)?\s{0,64}\{\\rtf"),
    "doc": FileFormat("doc dot", document="office:read_doc", magic=rb"\xd0\xcf\x11\xe0"),
    "wpd": FileFormat("wpd wp wp5 wp6", document="office:read_wpd", magic=rb"\xffWPC"),
    "odt": FileFormat("odt ott", document="office:read_odt", magic=rb"PK.{28}mimetypeapplication/vnd[.a-z]{20}text"),
    "eml": FileFormat("eml", members="mail.members:message_members", magic=_MAIL_HEADERS),
    "mbox": FileFormat(
        "mbox mbx", members="mail.members:mailbox_members", magic=rb"From \S+ +\w{3} \w{3} +\d+ \d\d:\d\d"
    ),
    "msg": FileFormat("msg", members="mail.members:outlook_members"),
    "p7m": FileFormat("p7m", members="mail.members:signed_members"),
    "message": FileFormat("", document="mail.message:read_message"),
    "mhtml": FileFormat("mht mhtml", document="mail.message:read_web_archive"),
    "zip": FileFormat("zip", members="archives:zip_members", magic=rb"PK(?:\x03\x04|\x05\x06)"),
    "parquet": FileFormat("parquet pq", records="parquet:read_parquet", magic=rb"PAR1[\x00-\x1f]"),
    "pdf": FileFormat("pdf", document="pdf:read_pdf", magic=rb"\s{0,64}%PDF-\d"),
    "image": FileFormat(
        "tif tiff png jpg jpeg", document="images:read_image", magic=rb"II[*+]\0|MM\0[*+]|\x89PNG|\xff\xd8\xff"
    ),
    "tar": FileFormat("tar tgz tbz tbz2 txz tzst", members="archives:tar_members", magic=rb".{257}ustar(?:\0|  \0)"),
}
_NAMED = {extension: name for name, format in FORMATS.items() for extension in format.extensions.split()}

COMPRESSIONS = {"gz": "gzip", "gzip": "gzip", "bz2": "bzip2", "xz": "xz", "zst": "zstd", "zstd": "zstd"}
_TAR_SHORTHANDS = {"tgz": "gzip", "tbz": "bzip2", "tbz2": "bzip2", "txz": "xz", "tzst": "zstd"}
_MAGIC = {
    "gzip": rb"\x1f\x8b",
    "bzip2": rb"BZh[1-9](?:1AY&SY|\x17rE8P\x90)",
    "xz": rb"\xfd7zXZ\x00",
    "zstd": rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18",
} | {name: format.magic for name, format in FORMATS.items() if format.magic}
_SIGNATURE = re.compile(b"|".join(b"(?P<%s>%s)" % (name.encode(), magic) for name, magic in _MAGIC.items()), re.DOTALL)

_SAVE_AS_DOCUMENT = "save it as DOCX, PDF or text"
_SPREADSHEET = (
    "a spreadsheet",
    "to chunk it as it is printed, save it as PDF; if each row is a document, save it as CSV and name the column "
    "that holds the text with --text-field",
)
_LOAD_FILE = (
    "a production's load file (Concordance or Opticon)",
    "it only lists documents, so give the folder of their natives, text or images; to keep its fields, export it as "
    "CSV for --metadata",
)
_PRESENTATION = ("a presentation", "save it as PDF")
_IMAGE = ("an image that is no TIFF, PNG or JPEG", "save it as one of those, and use --ocr")
_OTHER_ARCHIVE = ("a 7z or RAR archive", "repack it as zip or tar")
_MAIL_STORE = ("an Outlook data file", "export its messages as .msg, .eml or .mbox, as `readpst` does")
_REFUSED_NAMES = {
    **dict.fromkeys(("xls", "xlsx", "xlsm", "xlsb", "ods", "numbers"), _SPREADSHEET),
    **dict.fromkeys(("ppt", "pptx", "odp"), _PRESENTATION),
    **dict.fromkeys(("pages", "epub"), ("a Pages or EPUB document", _SAVE_AS_DOCUMENT)),
    **dict.fromkeys(("pst", "ost", "olm"), _MAIL_STORE),
    **dict.fromkeys(("opt", "lfp"), _LOAD_FILE),
    **dict.fromkeys(("gif", "bmp", "webp", "heic", "svg"), _IMAGE),
    **dict.fromkeys(("mp3", "mp4", "wav", "m4a", "mov"), ("a recording", "transcribe it first")),
    **dict.fromkeys(("css", "js"), ("a web page's style sheet or script", "leave it out of the input")),
    **dict.fromkeys(("7z", "rar"), _OTHER_ARCHIVE),
}
_REFUSED_STARTS = {
    rb"GIF8[79]a": _IMAGE,
    rb"7z\xbc\xaf|Rar!\x1a": _OTHER_ARCHIVE,
    rb"!BDN": _MAIL_STORE,
    rb"\x78\x9f\x3e\x22": ("Outlook's winmail.dat", "unpack it with `tnef`, or save the message from Outlook as .msg"),
    # `þBEGBATESþ¶þ`, in UTF-8, UTF-16 or cp1252, with a pilcrow or 0x14 between the fields.
    rb"[^\n]{0,4}\xfe[^\n]{1,200}?\xfe\0?[\x14\xb6]\0?\xfe": _LOAD_FILE,
    rb"[^\n]{0,3}\xc3\xbe[^\n]{1,99}?\xbe(?:\x14|\xc2\xb6)\xc3": _LOAD_FILE,
}
_REFUSED_PACKAGES = {"xl/workbook.xml": _SPREADSHEET, "ppt/presentation.xml": _PRESENTATION}
_OUTLOOK_STREAM = "__substg1.0_".encode("utf-16-le")
_STARTS_AS_JSON = re.compile(rb'(?:\xef\xbb\xbf)?\s*+(?:\[\s*+)?\{\s*+"[^"\n]*+"\s*+:')
_STARTS_AS_MAIL = re.compile(rb"(?:\xef\xbb\xbf)?\s*+[\w-]++:")
_STARTS_AS_HTML = re.compile(rb"(?:\xef\xbb\xbf)?\s*+<(?:!doctype html|html)", re.IGNORECASE)

_SYSTEM_NAMES = frozenset(
    {"thumbs.db", "ehthumbs.db", "desktop.ini", "__macosx", "$recycle.bin", "system volume information", "icon\r"}
    | {"_success", "_metadata", "_common_metadata", "_temporary", "_delta_log", "__pycache__"}
)


@cache
def load(reader: str | None) -> Any:
    return resolve_name(f"lexchunk.readers.{reader}")


def skip_reason(name: str) -> str | None:
    """`hidden` or `system` if the file at this relative path is nobody's document."""
    for piece in name.split("/"):
        if piece.startswith(".") and piece not in (".", ".."):
            return "hidden"
        # Word keeps a lock file, `~$brief.docx`, beside each open document.
        if piece.lower() in _SYSTEM_NAMES or piece.startswith(("~$", "_committed_", "_started_")):
            return "system"
    return None


def is_whole_file(name: str) -> bool:
    """The file is one document, whose id is its name."""
    return FORMATS[named_format(name) or "text"].document is not None


def named_format(name: str) -> str | None:
    return _NAMED.get(_extensions(name)[0])


def named_compression(name: str) -> str | None:
    return _extensions(name)[1]


def signature(head: bytes) -> str | None:
    """The compression or binary format that a file's first bytes announce."""
    match = _SIGNATURE.match(head)
    return match.lastgroup if match else None


def identify(name: str, head: bytes) -> str:
    """The format of a file that is not, or no longer, compressed. Raises for one that we don't read."""
    extension, signed = _extensions(name)[0], signature(head)
    named = _NAMED.get(extension)
    refusal = _REFUSED_NAMES.get(extension)
    if signed == "zip" and named in ("docx", "doc", "odt"):
        return "odt" if named == "odt" else "docx"
    if signed == "doc" and (named == "msg" or (named != "doc" and not refusal and _OUTLOOK_STREAM in head)):
        return "msg"
    if named == "msg" and not signed:  # Other mail programs use the name for MIME.
        named = "eml" if _STARTS_AS_MAIL.match(head) else "msg"
    # Court sites serve PDFs and web pages under any name; a spreadsheet, though, is a zip or is packed as a .doc is.
    if signed and not (refusal and signed in ("zip", "doc")):
        return signed
    if named in ("rtf", "doc", "wpd"):
        if _STARTS_AS_HTML.match(head):
            return "html"
        if b"MIME-Version:" in head[:1000]:
            return "mhtml"
        message = (
            f"the file is named as .{extension} but is empty or in another format: open it, and {_SAVE_AS_DOCUMENT}"
        )
        raise UnreadableError("unsupported_format", message)
    if refusal := refusal or next((why for start, why in _REFUSED_STARTS.items() if re.match(start, head)), None):
        raise _refused(*refusal)
    return named or ("json" if _STARTS_AS_JSON.match(head) else "text")


def zip_format(names: Collection[str]) -> str:
    """The format of a zip with these members, which may be an Office file under another name."""
    if "[Content_Types].xml" not in names:
        return "zip"
    if refusal := next((why for name, why in _REFUSED_PACKAGES.items() if name in names), None):
        raise _refused(*refusal)
    return "docx" if "word/document.xml" in names else "zip"


def _refused(kind: str, advice: str) -> UnreadableError:
    return UnreadableError("unsupported_format", f"this is {kind}, which lexchunk doesn't read: {advice}")


def _extensions(name: str) -> tuple[str, str | None]:
    """The extension that names the format, and the compression: `("csv", "bzip2")` for `opinions.CSV.bz2`."""
    extensions = name.rpartition("/")[2].lower().split(".")[1:]
    compression = None
    while extensions and extensions[-1] in COMPRESSIONS:
        compression = COMPRESSIONS[extensions.pop()]
    extension = extensions[-1] if extensions else ""
    return extension, compression or _TAR_SHORTHANDS.get(extension)
