"""The charts of the app and of `harness plot`, drawn with Altair.

Names are only ever data in them, never part of an expression.
"""
