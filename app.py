"""The app, for `streamlit run app.py` and `caesar app`."""

import streamlit as st

from caesar.server import batching, expiry
from caesar.ui import shell, upload_limit, visitor

batching.share_the_cores()
app = st.App(
    shell.run, routes=visitor.ROUTES, middleware=upload_limit.MIDDLEWARE, lifespan=expiry.sweeping
)
