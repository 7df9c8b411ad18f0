"""HTML, XML and DOCX, laid out as text with the structure that they declare."""
