"""Lines grouped into paragraphs, list items and rows."""
