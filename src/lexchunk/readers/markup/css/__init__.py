"""As much of CSS as decides what a browser shows: which words, with what numbers, and how they look."""
