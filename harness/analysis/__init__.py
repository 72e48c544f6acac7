"""Explaining scores and datasets: measures, slices, mistakes and audits."""
