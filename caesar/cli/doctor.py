"""`caesar doctor`."""

from typing import Annotated

import typer

from caesar.cli import common


def doctor(
    reader: Annotated[
        list[str] | None,
        typer.Option(help="Check this reader, not all the shipped ones. May be repeated."),
    ] = None,
    device: common.DeviceOption = "auto",
) -> None:
    """Check that each reader works on this machine's device. Paste this into a bug report."""
    from caesar.reader import checkpoint, checkup
    from caesar.system import devices

    for name, version in checkup.versions().items():
        print(f"{name:14} {version}")
    chosen, names = devices.choose(device), reader or checkpoint.shipped()
    print(f"\nDevice: {chosen}.", *checkup.reasons(device, chosen))
    width, faults = max(map(len, ["Reader", *names])), 0
    print(f"\n{'Reader':{width}}  {'ms':>7}  {'CPU ms':>7}  {'Off by':>7}  Result")
    for name in names:
        found = checkup.check(name, chosen)
        figures = " " * 25
        if found.difference is not None:
            figures = f"{found.milliseconds:7.1f}  {found.cpu_milliseconds:7.1f}"
            figures += f"  {found.difference:7.0e}"
        result = f"FAILED: {found.fault}" if found.fault else "ok"
        print(f"{name:{width}}  {figures}  {result}", flush=True)
        faults += bool(found.fault)
    if faults:
        raise typer.Exit(1)
