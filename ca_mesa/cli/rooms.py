"""``ca-mesa rooms``: list, export and delete the rooms that the app has stored."""

import contextlib
import time
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ca_mesa.cli.options import TABLE, protect_inputs

if TYPE_CHECKING:
    from ca_mesa.rooms.store import Store


@click.group()
def rooms() -> None:
    """List, export and delete the app's rooms. CA_MESA_ROOMS names their file."""


@rooms.command("list")
def list_rooms() -> None:
    """Each room's code, and the teacher's link to put after the app's address."""
    with _store() as store:
        for entry in store.entries():
            opened = time.strftime("%Y-%m-%d %H:%M", time.localtime(entry.opened))
            click.echo(f"{entry.code}  {opened}  /rooms/{entry.code}#{entry.key}  {entry.title}")
        click.echo(f"Rooms in {store.path}: {len(store.entries())}", err=True)


@rooms.command()
@click.argument("codes", nargs=-1, required=True)
@click.option("--out", type=TABLE, required=True, help="The table's file.")
def export(codes: tuple[str, ...], out: Path) -> None:
    """Save one table of these rooms, with a row for each seat and round."""
    import pandas as pd

    from ca_mesa.rooms.table import room_table
    from ca_mesa.tables import save_table

    with _store() as store:
        protect_inputs(store.path)
        distinct = dict.fromkeys(store.entry(code).code for code in codes)
        table = pd.concat([room_table(store.load(code)) for code in distinct], ignore_index=True)
    save_table(table, out)
    click.echo(f"{len(table):,} rows are in {out}")


@rooms.command()
@click.argument("code")
@click.confirmation_option(prompt="Erase this room and its data for good?")
def delete(code: str) -> None:
    """Erase a room and its data."""
    with _store() as store:
        store.delete(code)


@contextlib.contextmanager
def _store() -> Iterator["Store"]:
    from ca_mesa.rooms.limits import RoomError
    from ca_mesa.rooms.store import Store, usual_path

    if not usual_path().exists():
        raise click.ClickException(f"no room has been opened yet: {usual_path()} does not exist")
    try:
        with Store() as store:
            yield store
    except RoomError as error:
        raise click.ClickException(str(error)) from None
