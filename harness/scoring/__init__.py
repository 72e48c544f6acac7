"""Metrics, intervals, paired tests and ranks: arrays in, numbers out."""
