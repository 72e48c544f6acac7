"""Submissions: the format, its scores, and the board."""
