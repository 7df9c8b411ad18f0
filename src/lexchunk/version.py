"""The release. Raise it with any change that alters rows: outputs written by another release are chunked again."""

__version__ = "0.5.1"
