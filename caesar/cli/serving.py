"""`caesar app`."""

import errno
import os
import re
import socket
from typing import Annotated

import typer

from caesar.cli import common, teaching
from caesar.errors import InputError


def app(
    port: Annotated[int, typer.Option(min=1, max=65535, help="The port to serve on.")] = 8501,
    host: Annotated[
        str, typer.Option(help="The address to serve on. 0.0.0.0 lets other machines in.")
    ] = "127.0.0.1",
    reader: Annotated[
        list[str] | None,
        typer.Option(help="A checkpoint or hf:NAME, to offer on every page. May be repeated."),
    ] = None,
    device: common.DeviceOption = "auto",
    vectors: common.VectorsOption = None,
    base_path: Annotated[
        str, typer.Option(help="Serve under this path, as in /caesar, behind a proxy.")
    ] = "",
    framed: Annotated[
        bool,
        typer.Option(
            "--framed",
            envvar="CAESAR_FRAMED",
            help="Work inside another site's frame. The app must then be reached by HTTPS.",
        ),
    ] = False,
    expire_hours: Annotated[
        float | None,
        typer.Option(help="Delete a visitor's stored work this long after they last change it."),
    ] = None,
    hide_answers: teaching.HideAnswersOption = False,
    snapshots: teaching.SnapshotsOption = None,
) -> None:
    """Serve the app."""
    if vectors and not reader:
        raise InputError(
            "--vectors is for a checkpoint trained with that table. Add --reader PATH."
        )
    _check_address(host, port)
    if not re.fullmatch(r"(/?[\w-][\w.-]*(/[\w-][\w.-]*)*)?/?", base_path, re.ASCII):
        raise InputError(f"{base_path!r} is not a path to serve under. Give one like /caesar.")
    from caesar.server import expiry
    from caesar.ui import readers, server
    from caesar.ui.walkthrough import classroom

    if expire_hours is not None:
        os.environ[expiry.VARIABLE] = f"{expire_hours:g}"
    expiry.hours()  # a bad one is refused before the readers load
    classroom.set_up(not hide_answers, snapshots)
    common.tell(readers.offer(reader or [], device, vectors))
    server.serve(host, port, base_path.strip("/"), framed)


def _check_address(host: str, port: int) -> None:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        socket.create_server((host, port), family=family).close()
    except (OSError, TypeError) as error:
        cause = getattr(error, "errno", None)
        if cause in (errno.EADDRINUSE, errno.EACCES):
            state = "in use" if cause == errno.EADDRINUSE else "reserved"
            raise InputError(f"Port {port} is {state}. Choose another with --port.") from error
        raise InputError(
            f"{host!r} is not an address of this machine. Use --host 127.0.0.1, or 0.0.0.0 to let "
            "other machines in."
        ) from error
