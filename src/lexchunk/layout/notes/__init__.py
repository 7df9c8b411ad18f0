"""Footnotes and endnotes, and the markers that refer to them."""
