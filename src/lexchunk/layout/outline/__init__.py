"""Headings and numbered provisions, and how they nest."""
