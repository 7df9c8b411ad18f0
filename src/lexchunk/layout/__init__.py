"""What a page shows beside its prose: furniture, footnotes, headings, the caption."""
