"""Starts the `caesar` command, so that no Ctrl+C, closed pipe or full disk ends in a traceback."""

import errno
import io
import sys
from typing import Any, TextIO

_INTERRUPTED = 130


class _Pipe(io.FileIO):
    """When it cannot be written to, the command goes on and saves its work."""

    fault: OSError | None = None
    """Other than that its reader has gone, as `head` does."""

    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except OSError as error:
            if error.errno not in (errno.EPIPE, errno.EINVAL):  # the second is Windows's
                _Pipe.fault = error
            return len(data)


def _tolerant(stream: TextIO) -> TextIO:
    if stream is None or stream.isatty():
        return stream
    pipe = io.BufferedWriter(_Pipe(stream.fileno(), "w", closefd=False))
    return io.TextIOWrapper(pipe, "utf-8", line_buffering=True)


def _was_interrupted(error: BaseException | None) -> bool:
    """A library that is interrupted as it loads may raise an error of its own instead."""
    return error is not None and (
        isinstance(error, KeyboardInterrupt)
        or _was_interrupted(error.__cause__ or error.__context__)
    )


def main() -> None:
    try:
        sys.stdout, sys.stderr = _tolerant(sys.stdout), _tolerant(sys.stderr)
        from caesar import cli

        cli.main()
    except (KeyboardInterrupt, Exception) as error:
        if not _was_interrupted(error):
            raise
        sys.exit(_INTERRUPTED)
    finally:
        if sys.stdout:
            sys.stdout.flush()
        if fault := _Pipe.fault:
            print(f"Error: Cannot write the output: {fault.strerror}.", file=sys.stderr)
            sys.exit(2)


if __name__ == "__main__":
    main()
