"""What a chunk's words point to: sections, definitions, notes and authorities."""
