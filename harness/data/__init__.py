"""Task files to splits: pinned downloads, readers, splitting and text."""
