"""The model families, one to a file, behind one protocol."""
