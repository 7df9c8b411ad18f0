"""The front of a document: its caption, its fields, and whose opinion follows."""
