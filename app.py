"""The app, for `streamlit run app.py` and `caesar app`."""

import streamlit as st

from caesar.ui import shell, visitor

app = st.App(shell.run, routes=visitor.ROUTES)
