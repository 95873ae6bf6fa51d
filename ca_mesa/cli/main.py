"""The entry point, and the one place where an error becomes a line on the terminal."""

import io
import sys
from typing import NoReturn

import click

from ca_mesa import __version__
from ca_mesa.cli.app import app
from ca_mesa.cli.compile import compile_all
from ca_mesa.cli.fit import fit
from ca_mesa.cli.game import game
from ca_mesa.cli.options import as_flag, protect_files
from ca_mesa.cli.results import export, replay, summary
from ca_mesa.cli.rooms import rooms
from ca_mesa.cli.run import learn, run, spread
from ca_mesa.cli.studies import reproduce, study
from ca_mesa.cli.sweep import sensitivity, sweep
from ca_mesa.domains import ParameterError
from ca_mesa.experiments import SweepError
from ca_mesa.tables import Doubt


@click.group(
    commands=[
        run,
        learn,
        spread,
        game,
        fit,
        app,
        rooms,
        sweep,
        sensitivity,
        summary,
        export,
        replay,
        reproduce,
        study,
        compile_all,
    ],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(__version__, prog_name="ca-mesa")
def cli() -> None:
    """How social learning makes herds and inequality."""


for _command in cli.commands.values():
    protect_files(_command)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):  # on Windows a pipe's own encoding lacks most letters
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(
                encoding=None if stream.isatty() else "utf-8", errors="backslashreplace"
            )
    try:
        sys.exit(cli.main(prog_name="ca-mesa", standalone_mode=False))
    except click.exceptions.NoArgsIsHelpError as bare:
        click.echo(bare.format_message())
    except click.ClickException as error:
        _fail(error.format_message(), error.exit_code)
    except Doubt as doubt:
        _fail(str(doubt.worded(as_flag)), 2)
    except ParameterError as error:
        _fail(str(error), 2)
    except (OSError, SweepError) as error:
        _fail(str(error), 1)
    except click.Abort:
        _fail("interrupted", 130)


def _fail(message: str, exit_code: int) -> NoReturn:
    click.echo(f"ca-mesa: {message}", err=True)
    sys.exit(exit_code)
