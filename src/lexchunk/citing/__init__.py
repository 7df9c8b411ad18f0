"""How a document and its chunks are cited, and the fields that filters match."""
