"""The groups of settings that together make `Config`."""
