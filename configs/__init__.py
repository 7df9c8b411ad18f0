"""Presets for kinds of legal document, one TOML file each."""
