"""Evaluating a model: plan the trainings, run them, and keep what is finished."""
