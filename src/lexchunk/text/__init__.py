"""Small questions about characters, words and lines, which know nothing of pages or documents."""
