"""Finding chunks by their words, and the part of each that is worth showing."""
