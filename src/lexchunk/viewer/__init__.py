"""Showing documents and chunks to people, in a terminal or a browser."""
