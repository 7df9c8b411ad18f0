"""Transcripts: who speaks when, and the word index at the end."""
