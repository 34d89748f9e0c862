"""Starting the app's server from Python."""

import runpy
import sys

from caesar.paths import ROOT


def serve(host: str, port: int, base_path: str = "", framed: bool = False) -> None:
    """Run until interrupted. Streamlit finds the theme and its other settings beside `app.py`."""
    flags = {
        "server.address": host,
        "server.port": port,
        # Without this, Streamlit asks another host for this machine's address, only to print it.
        "browser.serverAddress": "localhost" if host in ("0.0.0.0", "::") else host,
    }
    if base_path:
        flags["server.baseUrlPath"] = base_path
    if framed:
        flags |= {"server.xsrfCookieSameSite": "none", "server.xsrfCookiePartitioned": "true"}
    sys.argv[1:] = ["run", str(ROOT / "app.py"), *(f"--{k}={v}" for k, v in flags.items())]
    runpy.run_module("streamlit", run_name="__main__")
