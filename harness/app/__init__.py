"""The Streamlit leaderboard. Its pages draw, and compute nothing."""
