"""Figures about chunks: for the library, `report.json` and `report.html`."""
