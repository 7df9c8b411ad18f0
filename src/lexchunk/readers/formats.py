"""What a file is, from its name and its first bytes. Where the two disagree, the bytes win."""

from __future__ import annotations

import re

from lexchunk.readers.raw import UnreadableError

HEAD_BYTES = 1 << 16

COMPRESSIONS = {"gz": "gzip", "gzip": "gzip", "bz2": "bzip2", "xz": "xz", "zst": "zstd", "zstd": "zstd"}
_TAR_SHORTHANDS = {"tgz": "gzip", "tbz": "bzip2", "tbz2": "bzip2", "txz": "xz", "tzst": "zstd"}

_WHOLE_FILES = {
    **dict.fromkeys(("txt", "text"), "text"),
    **dict.fromkeys(("md", "markdown"), "markdown"),
    **dict.fromkeys(("html", "htm", "xhtml"), "html"),
    **dict.fromkeys(("docx", "docm", "dotx"), "docx"),
    "xml": "xml",
    "pdf": "pdf",
}
_COLLECTIONS = {
    **dict.fromkeys(("jsonl", "ndjson", "jsonlines"), "jsonl"),
    **dict.fromkeys(("parquet", "pq"), "parquet"),
    **dict.fromkeys(("tsv", "tab"), "tsv"),
    **dict.fromkeys(("tar", *_TAR_SHORTHANDS), "tar"),
    "json": "json",
    "csv": "csv",
    "zip": "zip",
}
_FORMATS = _WHOLE_FILES | _COLLECTIONS

_SAVE_AS_DOCUMENT = "save it as DOCX, PDF or text"
_WORD = ("a Word 97-2003 document (.doc)", _SAVE_AS_DOCUMENT)
_WORDPERFECT = ("a WordPerfect document (.wpd)", _SAVE_AS_DOCUMENT)
_RTF = ("a Rich Text document (.rtf)", _SAVE_AS_DOCUMENT)
_IMAGE = ("an image", "run OCR on it first")
_OTHER_ARCHIVE = ("a 7z or RAR archive", "repack it as zip or tar")
_REFUSED_NAMES = {
    **dict.fromkeys(("doc", "dot"), _WORD),
    **dict.fromkeys(("wpd", "wp", "wp5", "wp6"), _WORDPERFECT),
    **dict.fromkeys(("xls", "xlsx", "xlsm", "xlsb", "ods", "numbers"), ("a spreadsheet", "save it as CSV")),
    **dict.fromkeys(("ppt", "pptx", "odp"), ("a presentation", "save it as PDF")),
    **dict.fromkeys(("odt", "pages", "epub"), ("an OpenDocument, Pages or EPUB document", _SAVE_AS_DOCUMENT)),
    **dict.fromkeys(("msg", "eml", "pst", "mht", "mhtml"), ("mail or a web archive", "save it as HTML, PDF or text")),
    **dict.fromkeys(("png", "jpg", "jpeg", "gif", "tif", "tiff", "bmp", "webp", "heic", "svg"), _IMAGE),
    **dict.fromkeys(("mp3", "mp4", "wav", "m4a", "mov"), ("a recording", "transcribe it first")),
    **dict.fromkeys(("css", "js"), ("a web page's style sheet or script", "leave it out of the input")),
    **dict.fromkeys(("7z", "rar"), _OTHER_ARCHIVE),
    "rtf": _RTF,
}
_REFUSED_STARTS = {
    b"\xd0\xcf\x11\xe0": ("a Word 97-2003 (.doc) or password-protected Office file", _SAVE_AS_DOCUMENT),
    b"\xffWPC": _WORDPERFECT,
    b"{\\rtf": _RTF,
    **dict.fromkeys((b"\x89PNG", b"\xff\xd8\xff", b"GIF87a", b"GIF89a", b"II*\0", b"MM\0*"), _IMAGE),
    **dict.fromkeys((b"7z\xbc\xaf", b"Rar!\x1a"), _OTHER_ARCHIVE),
}
_SIGNATURE = re.compile(
    rb"""
      (?P<gzip> \x1f\x8b )
    | (?P<bzip2> BZh[1-9] (?: 1AY&SY | \x17rE8P\x90 ) )
    | (?P<xz> \xfd7zXZ\x00 )
    | (?P<zstd> \x28\xb5\x2f\xfd | [\x50-\x5f]\x2a\x4d\x18 )
    | (?P<zip> PK (?: \x03\x04 | \x05\x06 ) )
    | (?P<parquet> PAR1 [\x00-\x1f] )
    | (?P<pdf> \s{0,64} %PDF-\d )
    | (?P<tar> .{257} ustar (?: \x00 | \x20\x20\x00 ) )
    """,
    re.VERBOSE | re.DOTALL,
)
_STARTS_AS_JSON = re.compile(rb'(?:\xef\xbb\xbf)?\s*+(?:\[\s*+)?\{\s*+"[^"\n]*+"\s*+:')
_STARTS_AS_HTML = re.compile(rb"(?:\xef\xbb\xbf)?\s*+<(?:!doctype html|html)", re.IGNORECASE)

_SYSTEM_NAMES = frozenset(
    {"thumbs.db", "ehthumbs.db", "desktop.ini", "__macosx", "$recycle.bin", "system volume information", "icon\r"}
    | {"_success", "_metadata", "_common_metadata", "_temporary", "_delta_log", "__pycache__"}
)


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
    return _extensions(name)[0] not in _COLLECTIONS


def named_format(name: str) -> str | None:
    return _FORMATS.get(_extensions(name)[0])


def named_compression(name: str) -> str | None:
    return _extensions(name)[1]


def signature(head: bytes) -> str | None:
    """The compression or binary format that a file's first bytes announce."""
    match = _SIGNATURE.match(head)
    return match.lastgroup if match else None


def identify(name: str, head: bytes) -> str:
    """The format of a file that is not, or no longer, compressed. Raises for one that we don't read."""
    extension, signed = _extensions(name)[0], signature(head)
    named = _FORMATS.get(extension)
    refusal = _REFUSED_NAMES.get(extension)
    if signed == "zip" and (named == "docx" or refusal is _WORD):
        return "docx"
    # Court sites serve PDFs and web pages under any name; a spreadsheet, though, is a zip.
    if signed and not (refusal and signed == "zip"):
        return signed
    if (refusal is _WORD or refusal is _WORDPERFECT) and _STARTS_AS_HTML.match(head):
        return "html"
    refusal = refusal or next((why for start, why in _REFUSED_STARTS.items() if head.startswith(start)), None)
    if refusal:
        raise UnreadableError("unsupported_format", f"this is {refusal[0]}, which lexchunk doesn't read: {refusal[1]}")
    return named or ("json" if _STARTS_AS_JSON.match(head) else "text")


def _extensions(name: str) -> tuple[str, str | None]:
    """The extension that names the format, and the compression: `("csv", "bzip2")` for `opinions.CSV.bz2`."""
    extensions = name.rpartition("/")[2].lower().split(".")[1:]
    compression = None
    while extensions and extensions[-1] in COMPRESSIONS:
        compression = COMPRESSIONS[extensions.pop()]
    extension = extensions[-1] if extensions else ""
    return extension, compression or _TAR_SHORTHANDS.get(extension)
