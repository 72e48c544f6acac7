"""People as raters: blind sheets, agreement, the human baseline and new labels."""
