"""A challenge's entry point, which `harness leaderboard --challenge DIR` runs."""

import streamlit as st

from harness.app.challenge_pages import main
from harness.app.challenge_routes import ROUTES

app = st.App(main, routes=ROUTES)
