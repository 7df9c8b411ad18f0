"""DOCX (ECMA-376), read as Word shows it with its tracked changes accepted: first into blocks, then into text."""
