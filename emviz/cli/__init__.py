"""The command line. A flag has the name of its keyword in Python."""

import io
import sys
import warnings
from collections.abc import Sequence
from typing import NoReturn

import click

from .commands import commands
from .flags import with_switches_spelled


def main(arguments: Sequence[str] | None = None) -> None:
    """Run a command. An error that the user caused is one line, and exit status 2."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Windows writes to a file or a pipe in a code page without δ, and not every terminal has it.
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: click.echo(f"emviz: {message}", err=True)
            commands.main(
                with_switches_spelled(sys.argv[1:] if arguments is None else arguments),
                "emviz",
                standalone_mode=False,
            )
    except click.ClickException as error:
        _fail(f"{error.format_message()} See --help.", 2)
    except (ValueError, OSError) as error:
        _fail(str(error), 2)
    except MemoryError:
        _fail("out of memory; take a sample of the rows, or choose a smaller k or size", 2)
    except click.Abort:
        _fail("interrupted", 130)


def _fail(message: str, status: int) -> NoReturn:
    click.echo(f"emviz: {' '.join(message.split())}", err=True)
    sys.exit(status)
