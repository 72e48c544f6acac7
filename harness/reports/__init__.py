"""Results laid out for readers: as plain text, CSV, Markdown, LaTeX and HTML."""
