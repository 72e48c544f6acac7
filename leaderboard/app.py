"""The leaderboard's entry point: `streamlit run leaderboard/app.py`, or `harness leaderboard`."""

from harness.app.main import main

main()
