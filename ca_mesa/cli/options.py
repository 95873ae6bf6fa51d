"""Command-line options that follow from a model's declared parameters."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import click

from ca_mesa.parameters import declarations


def parameter_options(cls: Any) -> Callable[[click.Command], click.Command]:
    """One option per parameter. Values stay text, for the model itself to accept or refuse."""

    def add_to(command: click.Command) -> click.Command:
        command.params[:0] = [
            click.Option(
                [f"--{name.replace('_', '-')}", name],
                metavar="VALUE",
                help=f"{declared.help}. It is {declared.domain}."
                + ("" if declared.default is None else f"  [default: {declared.default}]"),
            )
            for name, declared in declarations(cls).items()
        ]
        return command

    return add_to


def parsed(cls: Any, texts: Mapping[str, str | None]) -> dict[str, Any]:
    declared = declarations(cls)
    return {name: declared[name].domain.parse(t) for name, t in texts.items() if t is not None}


def listed(_: click.Context, __: click.Parameter, given: tuple[str, ...]) -> list[str]:
    """For an option that may be repeated, or hold several items with commas."""
    return [item.strip() for text in given for item in text.split(",")]


def work_options(command: Callable[..., None]) -> Callable[..., None]:
    """Where results go, and what does the work."""
    folder = click.Path(file_okay=False, path_type=Path)
    for option in (
        click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask scheduler."),
        click.option("--workers", type=int, help="How many processes. Default: one per core."),
        click.option("--out", type=folder, required=True, help="A new folder, or one to resume."),
    ):
        command = option(command)
    return command


def echo_notes(network: Any) -> None:
    """Say how a user's network was read."""
    if not isinstance(network, str):
        click.echo(network.description, err=True)


class OutputFile(click.Path):
    """A file that can be written, checked before the work starts."""

    def __init__(self, *suffixes: str) -> None:
        super().__init__(dir_okay=False, writable=True, path_type=Path)
        self.suffixes = suffixes

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        path = Path(value)
        if path.suffix.lower() not in self.suffixes:
            self.fail(f"{value} must end in {' or '.join(self.suffixes)}", param, ctx)
        if not path.parent.is_dir():
            self.fail(f"the folder {path.parent} does not exist", param, ctx)
        return super().convert(value, param, ctx)


TABLE = OutputFile(".csv", ".parquet")
PICTURE = OutputFile(".png", ".svg", ".pdf")
