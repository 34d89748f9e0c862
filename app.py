"""The app, for `streamlit run app.py` and `caesar app`."""

import streamlit as st

from caesar.server import expiry
from caesar.ui import shell, upload_limit, visitor

app = st.App(
    shell.run, routes=visitor.ROUTES, middleware=upload_limit.MIDDLEWARE, lifespan=expiry.sweeping
)
