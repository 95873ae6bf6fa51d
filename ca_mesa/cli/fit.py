"""``ca-mesa fit``: fit learning rules to people's choices."""

from pathlib import Path
from typing import Any

import click

from ca_mesa.cli.options import OutputFile, listed
from ca_mesa.domains import refuse
from ca_mesa.tables import number_in, save_table


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--subject", metavar="COLUMN", help="Who chose. Default: subject, id, player ...")
@click.option("--period", metavar="COLUMN", help="When. Default: period, round or trial.")
@click.option("--choice", metavar="COLUMN", help="The action. Default: choice or action.")
@click.option("--payoff", metavar="COLUMN", help="What it paid. Default: payoff or reward.")
@click.option("--opponent", metavar="COLUMN", help="The other's action, for foregone payoffs.")
@click.option("--session", metavar="COLUMN", help="Learning starts afresh in each of these.")
@click.option("--game", help="A game's name, table or file, which gives actions and payoffs.")
@click.option("--actions", multiple=True, callback=listed, help="Default: those in the file.")
@click.option("--values", multiple=True, callback=listed, help="Such as win=2,tie=1,lose=0.")
@click.option("--rules", multiple=True, callback=listed, help="Default: all but the foregone.")
@click.option("--csv", type=OutputFile(".csv"), help="Save the estimates with each model's fit.")
def fit(file: Path, values: list[str], csv: Path | None, **options: Any) -> None:
    """Fit reinforcement, Roth-Erev and EWA to a table with a row per choice."""
    numbers = {}
    for word, _, text in (item.partition("=") for item in values):
        if (number := number_in(text)) is None:
            raise refuse("values", ",".join(values), "must be like win=2,tie=1,lose=0")
        numbers[word.strip()] = number

    from ca_mesa.fitting import fits

    result = fits.fit(file, values=numbers, **options)
    click.echo(result)
    if csv:
        save_table(result.models.merge(result.estimates, how="left"), csv)
