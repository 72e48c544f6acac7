"""Results laid out for readers: as grids of text, and as CSV, Markdown, LaTeX and HTML."""
