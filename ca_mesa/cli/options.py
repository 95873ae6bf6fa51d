"""Command-line options that follow from a model's declared parameters."""

import functools
import os
import re
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

import click

from ca_mesa.networks.options import Reading
from ca_mesa.parameters import Declaration, declarations


def option_for(declared: Declaration, flag: str = "", name: str = "") -> click.Option:
    """Its value stays text, for the model itself to accept or refuse."""
    return click.Option(
        [flag or flag_of(declared.name), name or declared.name],
        metavar="VALUE",
        help=f"{declared.help}. It is {declared.domain}."
        + ("" if declared.default is None else f"  [default: {declared.default}]"),
    )


def flag_of(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def parameter_options(cls: Any) -> Callable[[click.Command], click.Command]:
    """One option per declared parameter."""

    def add_to(command: click.Command) -> click.Command:
        command.params[:0] = map(option_for, declarations(cls).values())
        return command

    return add_to


def parsed(cls: Any, texts: Mapping[str, str | None]) -> dict[str, Any]:
    declared = declarations(cls)
    return {name: declared[name].domain.parse(t) for name, t in texts.items() if t is not None}


def parsed_with_reading(cls: Any, texts: Mapping[str, str | None]) -> dict[str, Any]:
    """The same for a command that also has the options of ``Reading``, for its network's file."""
    reading = parsed(Reading, {name: texts[name] for name in declarations(Reading)})
    given = parsed(cls, {n: text for n, text in texts.items() if n not in declarations(Reading)})
    if reading and "." not in given.get("network", ""):
        flag = flag_of(next(iter(reading)))
        raise click.UsageError(f"{flag} says how to read a file, so give one as --network")
    return given | {"network": {"file": given["network"], **reading}} if reading else given


def as_flag(option: str, value: str) -> str:
    """An option and its value, as they are typed in any shell."""
    quoted = value if re.fullmatch(r"[\w.,+-]+", value) else f'"{value}"'
    return f"{flag_of(option)} {quoted}"


def listed(_: click.Context, __: click.Parameter, given: tuple[str, ...]) -> list[str]:
    """For an option that may be repeated, or hold several items with commas."""
    return [item.strip() for text in given for item in text.split(",")]


def work_options(command: Callable[..., None]) -> Callable[..., None]:
    """Where results go, and what does the work."""
    folder = Folder()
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


class Folder(click.Path):
    """A shell leaves the ~ of ``--out=~/results`` as it is, and Windows always does."""

    def __init__(self, exists: bool = False) -> None:
        super().__init__(exists=exists, file_okay=False, path_type=Path)

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if value == "":
            self.fail("must name a folder", param, ctx)
        return super().convert(os.path.expanduser(value), param, ctx)


class OutputFile(click.Path):
    """A file that can be written, checked before the work starts."""

    def __init__(self, *suffixes: str) -> None:
        super().__init__(dir_okay=False, writable=True, path_type=Path)
        self.suffixes = suffixes

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        path = Path(os.path.expanduser(value))
        if path.suffix.lower() not in self.suffixes:
            self.fail(f"{value} must end in {' or '.join(self.suffixes)}", param, ctx)
        if not path.parent.is_dir():
            self.fail(f"the folder {path.parent} does not exist", param, ctx)
        return super().convert(path, param, ctx)


TABLE = OutputFile(".csv", ".parquet")
PICTURE = OutputFile(".png", ".svg", ".pdf")


def protect_files(command: click.Command) -> None:
    """Make a command refuse an ``OutputFile`` that any of its other arguments names too."""
    if (work := command.callback) is None:
        return

    @functools.wraps(work)
    def guarded(**arguments: Any) -> Any:
        protect_inputs()
        return work(**arguments)

    command.callback = guarded


def protect_inputs(*inputs: Path) -> None:
    """Refuse to write over the arguments' files, or over ``inputs`` that only a file names."""
    context = click.get_current_context()
    taken = [(path, "is also an input") for path in inputs]
    outputs = []
    for param in context.command.params:
        for path in _paths_in(context.params.get(param.name or "")):
            if isinstance(param.type, OutputFile):
                outputs.append((param, path))
            elif os.path.exists(path):
                taken.append((path, f"is also given as {param.get_error_hint(context)}"))
    for param, path in outputs:
        for other, role in taken:
            if _same_file(path, other):
                reason = f"{path} {role}, and would be written over; choose another name"
                raise click.BadParameter(reason, context, param)
        taken.append((path, f"is also given as {param.get_error_hint(context)}"))


def _paths_in(value: Any) -> Iterable[Path]:
    items = value if isinstance(value, tuple | list) else [value]
    return [Path(os.path.expanduser(item)) for item in items if isinstance(item, str | Path)]


def _same_file(one: Path, other: Path) -> bool:
    if one.exists() and other.exists():
        return one.samefile(other)
    if one.exists() or other.exists():
        return False
    return str(one.resolve()).casefold() == str(other.resolve()).casefold()  # as on Windows
